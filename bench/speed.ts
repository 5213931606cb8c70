// Usage: bun bench/speed.ts DATA [SIZE…]
// Times the hooks and the commands as whole processes, on real agents, beside an empty script and the peers.
import fs from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../lib/platform/limits.ts';
import { dataFolder } from '../scripts/data-folder.ts';
import { TERRAFORM_PROMPT as TASK } from '../test/support/fleet.ts';
import { ROOT, Sandbox } from '../test/support/sandbox.ts';
import { type AgentFile, readFleet, writeFleet, writeSkills } from './fleet.ts';
import { printTable } from './table.ts';
import { type Job, peakMemory, race } from './timing.ts';

const CHATTER = 'yes, go with the second one, then commit and push it to my branch';
const PASTE = `${TASK}\n\n${'2026-01-01 12:00:00 INFO request served in 12 ms\n'.repeat(80_000)}`;
const TURN = `${JSON.stringify({ message: { role: 'user', content: CHATTER }, input: { file_path: '/app/main.tf' } })}\n`;
const SKILLS = 100;
/** Orama is timed on the smaller fleets only, which keeps the run short. */
const MOST_FOR_ORAMA = 1000;
const MEMORY_CAP_KB = 3 * 1024 * 1024;
const HOME = '~/.claude/agent-registry';

const bun = (path: string, ...args: string[]): string[] => [process.execPath, join(ROOT, path), ...args];
const cli = (expect: RegExp, ...args: string[]): Job => ({ command: bun('bin/cli.js', ...args), expect });
const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
const SEARCH: Job = { command: bun('bin/search.js', TASK, '--json'), expect: /terraform/i };

type Column = Record<string, string>;

const firstInit = (w: Sandbox): Job => ({
  ...cli(/Registered/, 'init', '--all', '--yes'),
  before: () => fs.rmSync(w.at(HOME), { recursive: true, force: true }),
});

/** Puts a new word in one agent's file, and searches for it. Only an index that has the edit finds the agent. */
function searchAfterEdit(w: Sandbox, { key, text }: AgentFile): Job {
  const path = w.at(`~/.claude/agents/${key}`);
  return {
    command: bun('bin/search.js', 'harpsichord clavichord', '--json'),
    before: () => w.write(path, text.replace(/^description: *(["']|[>|]-?\n *)?/m, '$&Harpsichord clavichord. ')),
    expect: /Harpsichord clavichord/,
  };
}

function timeBuilds(w: Sandbox, size: number, edited: AgentFile): Column {
  const peer = (name: string): Job => ({
    command: bun('bench/peers/build.ts', name, w.at('~/.claude/agents'), w.at(`../${name}.json`)),
    expect: /Indexed/,
  });
  const init = firstInit(w);
  const undoEdit = (): void => void w.write(`~/.claude/agents/${edited.key}`, edited.text);
  const edit = searchAfterEdit(w, edited);
  const memory = { ours: peakMemory(w, init, 1), minisearch: peakMemory(w, peer('minisearch'), 1) };
  const ms = race(
    w,
    { init, edit, full: { ...cli(/Indexed/, 'rebuild', '--force'), before: undoEdit }, minisearch: peer('minisearch') },
    size > 1000 ? 3 : 5,
  );
  if (size <= MOST_FOR_ORAMA) race(w, { orama: peer('orama') }, 1);
  return {
    'First `init`': seconds(ms.init),
    'Look-up after one edit ÷ first `init`': `${(ms.edit / ms.init).toFixed(3)} (${seconds(ms.edit)})`,
    'Full build ÷ MiniSearch': `${(ms.full / ms.minisearch).toFixed(2)} (${seconds(ms.full)})`,
    'First `init`, peak memory': `${memory.ours.toFixed(0)} MB`,
    "MiniSearch's build, peak memory": `${memory.minisearch.toFixed(0)} MB`,
  };
}

function timeQueries(w: Sandbox, size: number, id: string): Column {
  const input = (fields: object) => (): string =>
    JSON.stringify({ ...fields, cwd: w.project, session_id: crypto.randomUUID() });
  const hook = (prompt: string, expect: RegExp): Job => ({
    command: bun('hooks/user_prompt_search.js'),
    stdin: input({ prompt }),
    expect,
  });
  const stdin = input({ prompt: TASK });
  const empty: Job = {
    command: [process.execPath, w.write('../empty.js', 'await Bun.stdin.text();')],
    stdin,
    expect: /^$/,
  };
  const speaking = hook(TASK, /terraform/i);
  // There it also reads the transcript, and checks that no file has changed.
  const transcript_path = w.write('../transcript.jsonl', TURN.repeat(2000));
  const inClient: Job = {
    ...speaking,
    command: w.hookCommand('user_prompt_search'),
    stdin: () => JSON.stringify({ prompt: TASK, transcript_path, cwd: w.project, session_id: 'one' }),
    env: { CLAUDECODE: '1', AGENT_REGISTRY_TURN: 'one 0' },
  };
  const start: Job = {
    command: bun('hooks/mod_bridge.js'),
    stdin: input({ question: 'start', project_dir: w.project }),
    expect: /hasTool/,
  };
  const ratios = (jobs: Record<string, Job>, rounds: number): Column => {
    const { empty: base = 1, ...rest } = race<string>(w, { empty, ...jobs }, rounds);
    const cells = Object.entries(rest).map(([name, ms]) => [name, `${(ms / base).toFixed(ms / base < 20 ? 2 : 0)}×`]);
    return { 'Empty script': `${base.toFixed(1)} ms`, ...Object.fromEntries(cells) };
  };
  const hooks = ratios(
    {
      'Prompt hook, suggesting': speaking,
      'Prompt hook, silent': hook(CHATTER, /^$/),
      'Prompt hook, suggesting inside the client': inClient,
    },
    201,
  );
  const commands = ratios(
    {
      'Prompt hook, 4 MB prompt': hook(PASTE, /terraform/i),
      '`search`': SEARCH,
      '`get`': { command: bun('bin/get.js', id), expect: /name/ },
    },
    41,
  );
  const names = size <= MOST_FOR_ORAMA ? { MiniSearch: 'minisearch', Orama: 'orama' } : { MiniSearch: 'minisearch' };
  const peers = Object.entries(names).map(([label, name]): [string, Job] => [
    `${label}, from a saved index`,
    { command: bun(`bench/peers/${name}-query.ts`, w.at(`../${name}.json`)), stdin, expect: /terraform/i },
  ]);
  return {
    ...hooks,
    ...commands,
    ...ratios(Object.fromEntries(peers), 5),
    'Empty script': hooks['Empty script'] as string,
    'Prompt hook, peak memory': `${(peakMemory(w, speaking) / peakMemory(w, empty)).toFixed(2)}×`,
    // Last, as it reads the record of use, which then silences a suggestion that was never taken.
    "A conversation's start": ratios({ start }, 41).start as string,
  };
}

/** One run of each, with the process's address space capped. Then one agent more, which must be refused. */
function timeAtLimit(w: Sandbox, edited: AgentFile): Column {
  const capped = (job: Job): Job => ({
    ...job,
    command: ['sh', '-c', `ulimit -v ${MEMORY_CAP_KB} && exec "$@"`, 'sh', ...job.command],
  });
  const began = performance.now();
  const memory = peakMemory(w, capped(firstInit(w)), 1);
  const init = performance.now() - began;
  const { search, edit } = race(w, { search: capped(SEARCH), edit: capped(searchAfterEdit(w, edited)) }, 1);
  w.agent('one-too-many');
  const { command, before } = firstInit(w);
  const refused = { command: ['sh', '-c', '"$@" 2>&1; echo "status $?"', 'sh', ...command], before };
  const { refusal } = race(w, { refusal: { ...refused, expect: /limit.*\nstatus 1\n/ } }, 1);
  return {
    'First `init`': seconds(init),
    'First `init`, peak memory': `${memory.toFixed(0)} MB`,
    '`search`': seconds(search),
    'Look-up after one edit': seconds(edit),
    'Refusing one agent more': seconds(refusal),
  };
}

async function measure(files: AgentFile[], size: number): Promise<Column> {
  const w = new Sandbox();
  const edited = files[1] as AgentFile;
  try {
    writeFleet(files, size, w.at('~/.claude/agents'));
    writeSkills(files, SKILLS, w.at('~/.claude/skills'));
    if (size === LIMITS.agents) return timeAtLimit(w, edited);
    const builds = timeBuilds(w, size, edited);
    w.link(`${HOME}/runtime/bun`, process.execPath);
    return { ...timeQueries(w, size, (await w.ids())[size >> 1] ?? ''), ...builds };
  } finally {
    w.dispose();
  }
}

function print(title: string, sizes: number[], columns: Column[]): void {
  const rows = Object.keys(columns[0] ?? {}).map((row) => [row, ...columns.map((column) => column[row] ?? '–')]);
  if (rows.length > 0) printTable(title, ['Agents', ...sizes.map((size) => size.toLocaleString('en'))], rows);
}

const data = dataFolder(process.argv[2], 'agents', 'skills');
const given = process.argv.slice(3);
const all = given.length > 0 ? given.map(Number) : [300, 10_000, LIMITS.agents];
const sizes = all.filter((size) => size !== LIMITS.agents);
// The agent that the task needs is in every fleet.
const isNeeded = ({ key }: AgentFile): number => Number(key.endsWith('/terraform-engineer.md'));
const files = readFleet(join(data, 'agents')).sort((a, b) => isNeeded(b) - isNeeded(a));
const columns: Column[] = [];
for (const size of sizes) columns.push(await measure(files, size));
print('Speed', sizes, columns);
if (all.includes(LIMITS.agents)) print('At the limit', [LIMITS.agents], [await measure(files, LIMITS.agents)]);
