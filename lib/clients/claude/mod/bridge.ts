import { configDir } from '../../../platform/config-dir.ts';
import { incomplete } from '../../../platform/shell.ts';
import type { Engine } from './api.ts';
import type { Answered, Questions } from './protocol.ts';

/** The process ends before the optimising compiler could pay off, and its threads would slow the client. */
const QUICK_START = { BUN_JSC_useDFGJIT: '0' };
const PATIENCE_MS = 5000;
const LOST = 'Bun did not answer, so descriptions are not hidden. "agent-registry doctor" says why.';

/** A process that has answered once and is kept for the next question, which is then spared its start. */
let waiting: unknown;
let project: string | undefined;
let failedAt = 0;

/** Throws if the process has ended. */
async function exchange($: Engine, token: unknown, text: string): Promise<string> {
  await $.process.send({ token, text });
  let line = '';
  while (!line.endsWith('\n')) {
    const piece = await $.process.read({ token });
    if (piece.exit) throw new Error('no answer');
    if (piece.stream === 'stdout') line += piece.text;
  }
  return line;
}

/** Tries the waiting process, then the home's Bun, an administrator's, the one on PATH, and Bun's own install. */
async function put($: Engine, text: string, keep?: boolean): Promise<string> {
  const root = $.plugin.root;
  const [CLAUDE_CONFIG_DIR, HOME, USERPROFILE] = waiting
    ? []
    : await Promise.all([$.env.get('CLAUDE_CONFIG_DIR'), $.env.get('HOME'), $.env.get('USERPROFILE')]);
  const home = `${configDir({ CLAUDE_CONFIG_DIR, HOME, USERPROFILE })}/agent-registry`;
  const kept = waiting;
  waiting = undefined;
  for (const bun of kept ? [''] : [`${home}/runtime/bun`, `${root}/runtime/bun`, 'bun', `${HOME}/.bun/bin/bun`]) {
    try {
      const argv = [bun, '--no-install', '--no-env-file', `${root}/hooks/mod_bridge.js`];
      const token = kept ?? (await $.process.open({ argv, cwd: root, env: QUICK_START })).token;
      const line = await exchange($, token, text);
      if (keep && !waiting) waiting = token;
      else finish($, token);
      return line;
    } catch {}
  }
  return kept ? put($, text, keep) : '';
}

function finish($: Engine, token: unknown): void {
  $.process
    .end({ token })
    .then(() => $.process.read({ token }))
    .catch(() => {});
}

/** Puts a question to Bun, which makes every decision. Undefined if it is missing or hangs. */
export async function ask<Name extends keyof Questions>(
  $: Engine,
  question: Name,
  fields: Questions[Name][0],
  keep?: boolean,
): Promise<Answered<Name> | undefined> {
  // One wait is enough for a prompt.
  if (Date.now() - failedAt < PATIENCE_MS) return undefined;
  // `/cd` moves the root, but not the folder that the hooks are given.
  project ??= await $.session.root();
  const text = `${JSON.stringify({ question, project_dir: project, session_id: await $.session.id(), ...fields })}\n`;
  let timer: { cancel(): void } | undefined;
  const late = new Promise<undefined>((resolve) => {
    timer = $.clock.after(PATIENCE_MS, () => resolve(undefined));
  });
  const line = await Promise.race([put($, text, keep), late]);
  timer?.cancel();
  if (!line) failedAt = Date.now();
  // With no Bun at all, `doctor` could not run either.
  const answer = line ? JSON.parse(line) : { fault: line === '' ? incomplete($.plugin.root) : LOST };
  for (const said of answer.lines ?? (answer.fault ? [answer.fault] : [])) $.ui.log(said);
  if (answer.path) await $.env.set('PATH', `${await $.env.get('PATH')}${answer.path}`);
  return 'fault' in answer ? undefined : answer;
}
