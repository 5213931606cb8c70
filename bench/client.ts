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

const ROUNDS = 61;
const [data = DEFAULT_DATA] = process.argv.slice(2);
const files = readFleet(join(data, 'agents'));
const sandboxes = Array.from({ length: 5 }, () => new Sandbox());
const [bare, native, floor, copied, imported] = sandboxes as [Sandbox, Sandbox, Sandbox, Sandbox, Sandbox];

/** The least that hiding can cost: a mod of one line, and no hooks. */
function installBareMod(sandbox: Sandbox): void {
  const skill = '~/.claude/skills/hide';
  sandbox.write(`${skill}/SKILL.md`, '---\nname: hide\ndescription: Hides agents\n---\n');
  sandbox.write(`${skill}/.claude-plugin/plugin.json`, { name: 'hide' });
  sandbox.write(`${skill}/hooks/hooks.json`, { modules: ['./register.js'], hooks: {} });
  sandbox.write(
    `${skill}/hooks/register.js`,
    "export function register(on) { on('agent.offer', ($, e, next) => e.source === 'built-in' ? next(e) : { isOffered: false }); }",
  );
}

async function startUp(): Promise<void> {
  const cases: { label: string; sandbox: Sandbox; against?: Sandbox }[] = [
    { label: '300 agents, without Agent Registry', sandbox: native },
    { label: '300 hidden by a one-line mod, with no hooks', sandbox: floor, against: native },
    { label: '300 copied', sandbox: copied, against: native },
    { label: 'No agents, without Agent Registry', sandbox: bare },
    { label: '3,000 imported', sandbox: imported, against: bare },
  ];
  const times = new Map(cases.map(({ sandbox }) => [sandbox, [] as number[][]]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [sandbox, runs] of times) {
      const began = performance.now();
      const { first } = await ask(sandbox, TERRAFORM_PROMPT);
      runs.push([first.at - began, performance.now() - began]);
    }
  }
  const ms = (sandbox: Sandbox, until: number): number =>
    median(times.get(sandbox)?.map((run) => run[until] ?? 0) ?? []);
  const cell = (sandbox: Sandbox, until: number, against?: Sandbox): string =>
    `${ms(sandbox, until).toFixed(0)} ms${against ? ` (+${percent(ms(sandbox, until) / ms(against, until) - 1)}%)` : ''}`;
  printTable(
    'Start-up of `claude -p`',
    ['', 'Until the first request', 'Until it exits'],
    cases.map(({ label, sandbox, against }) => [label, cell(sandbox, 0, against), cell(sandbox, 1, against)]),
  );
}

async function context(): Promise<void> {
  const request = async (sandbox: Sandbox): Promise<string> => (await ask(sandbox, TERRAFORM_PROMPT)).first.raw;
  const base = Buffer.byteLength(await request(bare));
  const added = (raw: string): number => Buffer.byteLength(raw) - base;
  const listing = added(await request(native));
  if (added(await request(floor)) > listing / 10) throw new Error('The one-line mod did not hide the agents');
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
  for (const sandbox of [native, floor, copied]) writeFleet(files, 300, sandbox.at('~/.claude/agents'));
  installBareMod(floor);
  writeFleet(files, 3000, imported.at('../collection'));
  for (const sandbox of [copied, imported]) await sandbox.install('--yes');
  await imported.json('init --yes --from ../collection');
  await startUp();
  await context();
} finally {
  for (const sandbox of sandboxes) sandbox.dispose();
}
