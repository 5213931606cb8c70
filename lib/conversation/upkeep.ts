// What is done once as a conversation starts, beside the client's own start-up.

import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { cachePath, statePath } from '../platform/paths.ts';
import { DAY_MS } from '../platform/time.ts';
import { updateUseInBackground } from '../store/use/background.ts';
import { updateUse } from '../store/use/update.ts';
import { rootOf, stacksPath } from './project-stack.ts';
import { conversationPath } from './state.ts';

/** As long as clients keep a conversation to resume, by default. */
const KEEP_MS = 30 * DAY_MS;
/** Enough to read the last conversation, so that what it used counts in this one. */
const READING_MS = 50;

/** For files with descriptions in them. Conversations write without a lock, so each stages under a name of its own. */
export function writePrivately(path: string, data: Uint8Array | string): void {
  const staged = `${path}.${process.pid}`;
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(staged, data, { mode: 0o600 });
  fs.renameSync(staged, path);
}

/** The suggestions are no longer in the context, so they may be made again. */
export function forgetSuggestions(context: Context, conversation: string): void {
  fs.rmSync(conversationPath(context, conversation, 'heard'), { force: true });
}

const modified = (path: string): number => statOrMissing(path)?.mtimeMs ?? 0;

/** Looks once a day, as there may be thousands. */
function removeOld(context: Context): void {
  const [now, stamp] = [context.now().getTime(), statePath(context, 'conversations.tidied')];
  const folders = [statePath(context, 'conversations'), cachePath(context, 'listings'), cachePath(context, 'plans')];
  if (now - modified(stamp) < DAY_MS) return;
  for (const folder of folders.filter((path) => fs.existsSync(path))) {
    fs.writeFileSync(stamp, '');
    for (const path of fs.readdirSync(folder).map((name) => join(folder, name))) {
      if (now - modified(path) > KEEP_MS) fs.rmSync(path, { force: true });
    }
  }
}

function isStackCurrent(context: Context): boolean {
  const [saved, root] = [modified(stacksPath(context)), rootOf(context)];
  const changed = Math.max(modified(root), modified(join(root, '.git/index')));
  return saved > changed && context.now().getTime() - saved < DAY_MS;
}

/** Reads the latest use and the project's stack, and removes old state. None of it is worth failing for. */
export async function catchUp(context: Context): Promise<void> {
  const steps = [
    () => updateUse(context, { withinMs: READING_MS }).isComplete || updateUseInBackground(context),
    async () => isStackCurrent(context) || (await import('./read-stack.ts')).refreshStack(context),
    () => removeOld(context),
  ];
  for (const step of steps) {
    try {
      await step();
    } catch (error) {
      if (context.env.AGENT_REGISTRY_DEBUG) console.error(error);
    }
  }
}
