// Usage: bun bench/client.ts [DATA]
// Measures, on the real client and a mock API, the bytes that agents add to a request and the time to the first one.
import { join } from 'node:path';
import type { Agent } from '../lib/agent/record.ts';
import { DEFAULT_DATA } from '../scripts/train/data.ts';
import { ask } from '../test/support/client.ts';
import { TERRAFORM_PROMPT } from '../test/support/fleet.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { readFleet, writeFleet } from './fleet.ts';
import { percent, printTable } from './table.ts';
import { median } from './timing.ts';

const ROUNDS = 31;
const [data = DEFAULT_DATA] = process.argv.slice(2);
const files = readFleet(join(data, 'agents'));
const sandboxes = Array.from({ length: 4 }, () => new Sandbox());
const [bare, native, copied, imported] = sandboxes as [Sandbox, Sandbox, Sandbox, Sandbox];

async function startUp(): Promise<void> {
  const cases = {
    '300 agents, without Agent Registry': native,
    '300 copied': copied,
    'No agents, without Agent Registry': bare,
    '3,000 imported': imported,
  };
  const runs = Object.entries(cases).map(([label, sandbox]) => ({ label, sandbox, times: [] as number[][] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { sandbox, times } of runs) {
      const began = performance.now();
      const { first } = await ask(sandbox, TERRAFORM_PROMPT);
      times.push([first.at - began, performance.now() - began]);
    }
  }
  const ms = (run: number, until: number): number => median(runs[run]?.times.map((time) => time[until] ?? 0) ?? []);
  const cell = (run: number, until: number): string =>
    `${ms(run, until).toFixed(0)} ms${run % 2 ? ` (+${percent(ms(run, until) / ms(run - 1, until) - 1)}%)` : ''}`;
  printTable(
    'Start-up of `claude -p`',
    ['', 'Until the first request', 'Until it exits'],
    runs.map(({ label }, run) => [label, cell(run, 0), cell(run, 1)]),
  );
}

async function context(): Promise<void> {
  const request = async (sandbox: Sandbox): Promise<string> => (await ask(sandbox, TERRAFORM_PROMPT)).first.raw;
  const base = Buffer.byteLength(await request(bare));
  const added = (raw: string): number => Buffer.byteLength(raw) - base;
  const listing = added(await request(native));
  const withCatalogue = await request(copied);
  const stats = await copied.json('stats');
  const { agents }: { agents: Agent[] } = await copied.json('list');
  const ids = agents.filter((agent) => !agent.manual_only).map(({ id }) => id);
  await copied.json('config set catalog_budget 0');
  const row = (label: string, bytes: number): (string | number)[] => [label, bytes, `${percent(bytes / listing)}%`];
  printTable(
    'Bytes that 300 agents add to a request',
    ['', 'Bytes', 'Of the listing'],
    [
      row("Claude Code's own listing", listing),
      row('Our skill, catalogue and suggestion', added(withCatalogue)),
      row('The same, with the catalogue off', added(await request(copied))),
      row('Saved, as measured', listing - added(withCatalogue)),
      row('Saved, as `stats` estimates', stats.net_saving.bytes),
    ],
  );
  console.log(
    `\n${ids.filter((id) => withCatalogue.includes(id)).length} of ${ids.length} names are in the request; ${agents.length - ids.length} more are manual-only.`,
  );
}

try {
  for (const sandbox of [native, copied]) writeFleet(files, 300, sandbox.at('~/.claude/agents'));
  writeFleet(files, 3000, imported.at('../collection'));
  for (const sandbox of [copied, imported]) await sandbox.install('--yes');
  await imported.json('init --yes --from ../collection');
  await startUp();
  await context();
} finally {
  for (const sandbox of sandboxes) sandbox.dispose();
}
