import { configDir } from '../../../platform/config-dir.ts';
import type { Engine } from './api.ts';
import type { Bridge } from './protocol.ts';

const TIMEOUT_MS = 120_000;

/** Where the client started. `/cd` moves its root, but not the folder that it gives the prompt hook. */
let project: string | undefined;

export async function configOf($: Engine): Promise<string> {
  return configDir({ CLAUDE_CONFIG_DIR: await $.env.get('CLAUDE_CONFIG_DIR'), HOME: await $.env.get('HOME') });
}

/** Puts a question to Bun. Undefined when Bun or the index is missing. */
export async function ask<Question extends keyof Bridge>(
  $: Engine,
  question: Question,
  fields: Bridge[Question][0],
): Promise<Bridge[Question][1] | undefined> {
  try {
    const hooks = `${$.plugin.root}/hooks`;
    const script = question === 'start' ? 'session_start.js' : 'mod_bridge.js';
    const argv = ['/bin/sh', '-c', '. "$0"', `${hooks}/run.sh`, `${hooks}/${script}`, '--for-mod'];
    project ??= await $.session.root();
    const stdin = JSON.stringify({
      question,
      ...fields,
      project_dir: project,
      session_id: await $.session.id(),
    });
    return JSON.parse((await $.process.run(argv, { stdin, timeoutMs: TIMEOUT_MS })).stdout);
  } catch {
    return undefined;
  }
}
