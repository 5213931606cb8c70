import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { LockBusy, withLockAt } from '../../platform/lock.ts';
import { cachePath } from '../../platform/paths.ts';
import { spawnDetached } from '../../platform/spawn.ts';

/** Long enough to outlast another hook that is only testing the lock. */
export const PROBE_MS = 20;

/** Held by the one background process, from before it asks for the writers' lock. */
export const rebuildLock = (context: Context): string => cachePath(context, 'rebuild.lock');

export function isRebuilding(context: Context): boolean {
  try {
    return withLockAt(rebuildLock(context), PROBE_MS, () => false);
  } catch (error) {
    return error instanceof LockBusy;
  }
}

export function rebuildInBackground(context: Context): void {
  spawnDetached(context, [join(context.packageRoot, 'lib/store/refresh-main.ts'), context.project ?? '']);
}
