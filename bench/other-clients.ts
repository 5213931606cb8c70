// Usage: bun bench/other-clients.ts DATA [bytes | time]
// Measures, on the real OpenCode, pi and Codex and a mock API, what we save and what we add to a run.
import fs from 'node:fs';
import { join } from 'node:path';
import { parseAgent } from '../lib/clients/parse.ts';
import { usePath } from '../lib/store/use/record.ts';
import { dataFolder } from '../scripts/data-folder.ts';
import { addOpenCodeAgent, addSkill, installFor } from '../test/support/other-clients/home.ts';
import type { ClientName } from '../test/support/other-clients/programs.ts';
import { askClient, trustCodexHooks } from '../test/support/other-clients/run.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { writeSkills } from './client/skills.ts';
import { readFleet } from './fleet.ts';
import { percent, printTable } from './table.ts';
import { median } from './timing.ts';

interface Case {
  client: ClientName;
  skills: number;
  agents?: number;
}

const ROUNDS = Number(process.env.ROUNDS ?? 21);
const PROMPT = 'Repair the thatched roof with water reed';
const CASES: Case[] = [
  { client: 'opencode', skills: 150, agents: 100 },
  { client: 'opencode', skills: 1000, agents: 100 },
  { client: 'pi', skills: 150 },
  { client: 'pi', skills: 1000 },
  { client: 'codex', skills: 150 },
  { client: 'codex', skills: 1000 },
];

const data = dataFolder(process.argv[2], 'agents', 'skills');
const only = process.argv[3];
const fleet = readFleet(join(data, 'agents'));

const labelOf = ({ client, skills, agents }: Case): string =>
  `${client}, ${skills} skills${agents ? ` and ${agents} agents` : ''}`;

function fill(sandbox: Sandbox, { skills, agents = 0 }: Case): void {
  writeSkills(data, skills, 'folders', sandbox);
  fs.renameSync(sandbox.at('~/.claude'), sandbox.at('~/.agents'));
  for (const { key, text } of fleet.slice(0, agents)) {
    const parsed = parseAgent(Buffer.from(text), key);
    if (parsed.ok) addOpenCodeAgent(sandbox, parsed.agent.name, JSON.stringify(parsed.agent.description));
  }
}

/** Gives `measure` three homes with paths of one length: an empty one, and two full ones, without us and with us. */
async function inHomes<Row>(
  item: Case,
  measure: (empty: Sandbox, native: Sandbox, ours: Sandbox) => Promise<Row>,
): Promise<Row> {
  const [empty, native, ours] = [new Sandbox(), new Sandbox(), new Sandbox()];
  try {
    for (const sandbox of [native, ours]) fill(sandbox, item);
    await installFor(ours, item.client);
    if (item.client === 'codex') await trustCodexHooks(ours);
    return await measure(empty, native, ours);
  } finally {
    for (const sandbox of [empty, native, ours]) sandbox.dispose();
  }
}

/** What the items add to a first request whose prompt draws no suggestion. Our tool and our sentences count against us. */
const bytesOf = (item: Case) =>
  inHomes(item, async (...homes) => {
    const sizes = [];
    for (const home of homes) sizes.push(Buffer.byteLength((await askClient(item.client, home, 'hello')).first.raw));
    const [empty = 0, native = 0, ours = 0] = sizes;
    const saved = native - ours;
    return [labelOf(item), native - empty, ours - empty, percent(saved / (native - empty)), percent(saved / native)];
  });

/** Of the skills that Codex left out, how many a prompt made of their description gets suggested, and found. */
const droppedOf = (item: Case) =>
  inHomes(item, async (_, native, ours) => {
    const { raw } = (await askClient('codex', native, 'hello')).first;
    const { agents: skills } = await ours.json('list --kind skill');
    // Past the end of the data the skills repeat, and only one of such twins is ever suggested.
    const originals = (skills as { id: string; summary: string; path: string }[]).filter(({ id }) => !/-\d+$/.test(id));
    const dropped = originals.filter(({ id }) => !raw.includes(`- ${id}`));
    const tried = dropped.filter((_, at) => at % Math.ceil(dropped.length / 25) === 0);
    const counts = { suggested: 0, found: 0 };
    for (const { id, summary } of tried) {
      const path = ours.at(`~/.agents/skills/${id}`);
      const { first } = await askClient('codex', ours, `Help me with this: ${summary}`);
      if (first.messages.at(-1)?.includes(path)) counts.suggested++;
      if ((await ours.cli(['search', '--client', 'codex', summary])).out.includes(path)) counts.found++;
    }
    return [
      labelOf(item),
      item.skills - (raw.match(/\(file: r0\//g)?.length ?? 0),
      tried.length,
      counts.suggested,
      counts.found,
    ];
  });

/** The median of the ratios of whole runs, each pair taken one after the other, in alternating order. */
const timeOf = (item: Case) =>
  inHomes(item, async (_, native, ours) => {
    // The repeated skills are too alike for one to be suggested, so the prompt is for a skill that has no twin.
    for (const home of [native, ours])
      addSkill(home, '~/.agents/skills/thatching', 'thatching', 'Repairs a thatched roof with water reed.');
    await ours.json('rebuild');
    const row = [labelOf(item)];
    for (const resume of [false, true]) {
      const pairs: Map<Sandbox, number>[] = [];
      // The first round fills the caches of both.
      for (let round = 0; round <= ROUNDS; round++) {
        const pair = new Map<Sandbox, number>();
        for (const home of round % 2 ? [native, ours] : [ours, native]) {
          const { first, milliseconds } = await askClient(item.client, home, PROMPT, { resume });
          if (first.raw.includes('may fit') !== (home === ours)) throw new Error('A run did not go as scripted');
          pair.set(home, milliseconds);
          // A suggestion that is made again and again, and never taken, would fall silent.
          fs.rmSync(usePath(home.context(), 'inbox'), { recursive: true, force: true });
        }
        if (round > 0) pairs.push(pair);
      }
      const times = (home: Sandbox): number[] => pairs.map((pair) => pair.get(home) ?? Number.NaN);
      const ratio = median(times(ours).map((time, at) => time / (times(native)[at] ?? Number.NaN)));
      row.push(`${ratio.toFixed(2)}× (${median(times(ours)).toFixed(0)} / ${median(times(native)).toFixed(0)} ms)`);
    }
    return row;
  });

async function table(
  title: string,
  head: string[],
  cases: Case[],
  rowOf: (item: Case) => Promise<(string | number)[]>,
) {
  const rows = [];
  for (const item of cases.filter(({ client }) => client === (process.env.CLIENT ?? client)))
    rows.push(await rowOf(item));
  printTable(title, ['', ...head], rows);
}

if (only !== 'time') {
  const shortened = CASES.filter(({ client }) => client !== 'codex');
  await table('Bytes of the listings', ['Without us', 'With us', 'Saved, %', 'Of the request, %'], shortened, bytesOf);
  await table('Skills that Codex drops', ['Dropped', 'Tried', 'Suggested', 'Found'], CASES.slice(-1), droppedOf);
}
if (only !== 'bytes')
  await table('Whole runs of one request, against the client alone', ['First prompt', 'Resumed'], CASES, timeOf);
