import { statSync, writeFileSync } from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { rebuildInBackground } from './background.ts';
import { indexContext } from './index-context.ts';
import { indexPath } from './locations.ts';
import type { RegistryIndex } from './registry-index.ts';
import { isFresh } from './saved-fingerprint.ts';

/** Looking costs a `stat` for each file. Past this many, a prompt pays for that only once a minute. */
const MOST_AT_EVERY_PROMPT = 1000;
const PAUSE_MS = 60_000;

/** Has edited files picked up in the background, in time for the next prompt. */
export function rebuildIfChanged(index: RegistryIndex, where: Context): void {
  const context = indexContext(where);
  if (index.count('all') > MOST_AT_EVERY_PROMPT) {
    const stamp = `${indexPath(context, 'stamp.json')}.looked`;
    if (Date.now() - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0) < PAUSE_MS) return;
    try {
      writeFileSync(stamp, '');
    } catch {
      // This project has no index yet, or the home is read-only.
    }
  }
  if (!isFresh(context, { recordsOnly: true })) rebuildInBackground(context);
}
