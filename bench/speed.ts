// Usage: bun bench/speed.ts [DATA] [SIZE…]
// Times the hook and the commands as whole processes, on real agents, beside an empty script and the peers.
import fs from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_DATA } from '../scripts/train/data.ts';
import { TERRAFORM_PROMPT as TASK } from '../test/support/fleet.ts';
import { ROOT, Sandbox } from '../test/support/sandbox.ts';
import { type AgentFile, readFleet, writeFleet } from './fleet.ts';
import { printTable } from './table.ts';
import { type Job, peakMemory, race } from './timing.ts';

const CHATTER = 'yes, go with the second one, then commit and push it to my branch';
const PASTE = `${TASK}\n\n${'2026-01-01 12:00:00 INFO request served in 12 ms\n'.repeat(80_000)}`;
/** Orama is timed on the smaller fleets only, which keeps the run short. */
const MOST_FOR_ORAMA = 1000;

const bun = (path: string, ...args: string[]): string[] => [process.execPath, join(ROOT, path), ...args];
const cli = (expect: RegExp, ...args: string[]): Job => ({ command: bun('bin/cli.js', ...args), expect });

type Column = Record<string, string>;

function timeBuilds(w: Sandbox, size: number): Column {
  const peer = (name: string): Job => ({
    command: bun('bench/peers/build.ts', name, w.at('~/.claude/agents'), w.at(`../${name}.json`)),
    expect: /Indexed/,
  });
  const dropIndex = (): void => fs.rmSync(w.at('~/.claude/agent-registry/cache/v1/views'), { recursive: true });
  const ms = race(
    w,
    {
      full: { ...cli(/Indexed/, 'rebuild'), before: dropIndex },
      unchanged: cli(/Up to date/, 'rebuild'),
      minisearch: peer('minisearch'),
      check: cli(/errors/, 'check', '--json'),
      catalog: cli(/./, 'catalog', '--dry-run'),
    },
    size > 1000 ? 3 : 7,
  );
  if (size <= MOST_FOR_ORAMA) race(w, { orama: peer('orama') }, 1);
  const each = (time: number): string => `${(time / size).toFixed(2)} ms`;
  return {
    'Full build ÷ MiniSearch': `${(ms.full / ms.minisearch).toFixed(2)} (${(ms.full / 1000).toFixed(1)} s)`,
    'Full build, per agent': each(ms.full),
    '`rebuild` unchanged ÷ full build': (ms.unchanged / ms.full).toFixed(3),
    '`check`, per agent': each(ms.check),
    '`catalog`, per agent': each(ms.catalog),
  };
}

function timeQueries(w: Sandbox, size: number, id: string): Column {
  const input = (prompt: string) => (): string =>
    JSON.stringify({ prompt, cwd: w.project, session_id: crypto.randomUUID() });
  const hook = (prompt: string, expect: RegExp): Job => ({
    command: bun('hooks/user_prompt_search.js'),
    stdin: input(prompt),
    expect,
  });
  const empty: Job = {
    command: [process.execPath, w.write('../empty.js', 'await Bun.stdin.text();')],
    stdin: input(TASK),
    expect: /^$/,
  };
  const speaking = hook(TASK, /terraform/i);
  const launched = { ...speaking, command: w.hookCommand('user_prompt_search') };
  const memory = (job: Job): string => `${(peakMemory(w, job) / peakMemory(w, empty)).toFixed(2)}×`;
  const ms = race(
    w,
    {
      empty,
      'Hook, suggesting': speaking,
      'Hook, silent': hook(CHATTER, /^$/),
      'Hook, through its shell launcher': launched,
      'Hook, 4 MB prompt': hook(PASTE, /terraform/i),
      '`search`': { command: bun('bin/search.js', TASK, '--json'), expect: /terraform/i },
      '`get`': { command: bun('bin/get.js', id), expect: /name/ },
    },
    101,
  );
  const names = size <= MOST_FOR_ORAMA ? { MiniSearch: 'minisearch', Orama: 'orama' } : { MiniSearch: 'minisearch' };
  const peers = Object.entries(names).map(([label, name]): [string, Job] => [
    `${label}, from a saved index`,
    { command: bun(`bench/peers/${name}-query.ts`, w.at(`../${name}.json`)), stdin: input(TASK), expect: /terraform/i },
  ]);
  const slow = race(w, { empty, ...Object.fromEntries(peers) }, 5);
  const ratios = ({ empty: base = 1, ...rest }: Record<string, number>): Column =>
    Object.fromEntries(
      Object.entries(rest).map(([name, time]) => [name, `${(time / base).toFixed(time / base < 10 ? 2 : 0)}×`]),
    );
  return {
    'Empty script': `${ms.empty.toFixed(1)} ms`,
    ...ratios(ms),
    ...ratios(slow),
    'Hook, peak memory': memory(speaking),
    'Hook, peak memory through its launcher': memory(launched),
  };
}

async function measure(files: AgentFile[], size: number): Promise<Column> {
  const w = new Sandbox();
  try {
    writeFleet(files, size, w.at('~/.claude/agents'));
    w.link('~/.claude/agent-registry/runtime/bun', process.execPath);
    race(w, { init: cli(/Registered/, 'init', '--all', '--yes') }, 1);
    const builds = timeBuilds(w, size);
    return { ...timeQueries(w, size, (await w.ids())[size >> 1] ?? ''), ...builds };
  } finally {
    w.dispose();
  }
}

const [data = DEFAULT_DATA, ...given] = process.argv.slice(2);
const sizes = given.length > 0 ? given.map(Number) : [300, 1000, 10_000];
// The agent that the task needs is in every fleet.
const isNeeded = ({ key }: AgentFile): number => Number(key.endsWith('/terraform-engineer.md'));
const files = readFleet(join(data, 'agents')).sort((a, b) => isNeeded(b) - isNeeded(a));
const columns: Column[] = [];
for (const size of sizes) columns.push(await measure(files, size));
const rows = Object.keys(columns[0] ?? {}).map((row) => [row, ...columns.map((column) => column[row] ?? '–')]);
printTable('Speed', ['Agents', ...sizes.map(String)], rows);
