// Usage: bun bench/history.ts [MEGABYTES]
// Reads a made-up history of conversations, with very long lines, into the record of use.
import fs from 'node:fs';
import { join } from 'node:path';
import { readUse } from '../lib/store/use/record.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../test/support/fleet.ts';
import { transcript } from '../test/support/history.ts';
import { ROOT, Sandbox } from '../test/support/sandbox.ts';
import { printTable } from './table.ts';
import { type Job, median, peakMemory, race } from './timing.ts';

const MB = 2 ** 20;
const NAMES = 300;
const USE = '~/.claude/agent-registry/state/v1/use';
const text = (bytes: number): string => 'A line of "code" or of a log,\n'.repeat(bytes / 32);

/** A third of the bytes are in lines of 2 to 200 MB, of which some must be parsed. Returns how many skills were called. */
function writeHistory(w: Sandbox, megabytes: number): number {
  let [calls, bytes] = [0, 0];
  const long = transcript(w).row('user', [{ type: 'tool_result', content: text((megabytes / 5) * MB) }]);
  for (let size = 2; fs.statSync(long.path).size < (megabytes / 3) * MB; size = (size % 7) + 2)
    long.row('assistant', [{ type: 'text', text: text(size * MB) }]).skill(`skill-${calls++ % NAMES}`);
  for (let at = 0; bytes < ((megabytes * 2) / 3) * MB; at++) {
    const log = transcript(w, { daysAgo: at % 30 });
    for (let turn = 0; turn < 50; turn++) {
      log
        .row('assistant', [{ type: 'text', text: text(2000) }])
        .row('user', [{ type: 'tool_result', content: text(6000) }]);
      if (turn % 10 === 0) log.skill(`skill-${calls++ % NAMES}`);
    }
    bytes += fs.statSync(log.path).size;
  }
  return calls;
}

const megabytes = Number(process.argv[2] ?? 1024);
const w = new Sandbox();
try {
  addSpecialists(w);
  await w.json('init --all --yes');
  const calls = writeHistory(w, megabytes);
  const forget = (): void => fs.rmSync(w.at(USE), { recursive: true, force: true });
  const update: Job = {
    command: [process.execPath, join(ROOT, 'lib/store/use/update-main.ts'), w.project],
    expect: /^$/,
  };
  const first = { ...update, before: forget };
  const plain = { command: ['grep', '-rc', 'Skill', w.at('~/.claude/projects')], expect: /:5/ };
  const empty = { command: [process.execPath, '--eval', '0'], expect: /^$/ };
  const times = race(w, { plain, first, again: update, empty }, 3);
  const memory = peakMemory(w, first, 3);

  const use = readUse(w.context());
  const counted = Array.from({ length: NAMES }, (_, at) => use('skill', `skill-${at}`).uses).reduce((a, b) => a + b);
  if (counted !== calls) throw new Error(`${calls} calls were written, and ${counted} counted`);
  const context = w.context();
  const lookUps = Array.from({ length: 99 }, () => {
    const began = performance.now();
    readUse(context)('skill', 'skill-1');
    return performance.now() - began;
  });

  // Each run of the hook meets a reader that has the whole history before it, or none.
  const stdin = (): string =>
    JSON.stringify({ prompt: TERRAFORM_PROMPT, cwd: w.project, session_id: crypto.randomUUID() });
  const hook: Job = {
    command: [process.execPath, join(ROOT, 'hooks/user_prompt_search.js')],
    stdin,
    expect: /terraform/,
  };
  const ratios: number[] = [];
  for (let round = 0; round < 9; round++) {
    forget();
    const idle = race(w, { hook }, 5).hook;
    const reader = Bun.spawn(update.command, { cwd: w.project, env: w.env });
    await Bun.sleep(300);
    ratios.push(race(w, { hook }, 5).hook / idle);
    reader.kill();
    await reader.exited;
  }

  printTable(
    `${megabytes} MB of transcripts, with ${calls} calls`,
    ['', 'Measured'],
    [
      [
        'First reading, against `grep` over the same files',
        `${(times.first / 1000).toFixed(1)} s; ${(times.first / times.plain).toFixed(1)}×`,
      ],
      ['Its peak memory', `${memory.toFixed(0)} MB`],
      ['An update with nothing new, against an empty script', `${(times.again / times.empty).toFixed(1)}×`],
      ['The prompt hook during the first reading, against idle', `${median(ratios).toFixed(2)}×`],
      ['Opening the record for a prompt', `${median(lookUps).toFixed(2)} ms`],
    ],
  );
} finally {
  w.dispose();
}
