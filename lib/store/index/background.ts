import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { LockBusy, withLockAt } from '../../platform/lock.ts';
import { cachePath } from '../../platform/paths.ts';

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

/** Starts a process that outlives this one. It has none of our pipes, since the client waits for those to close. */
export function rebuildInBackground({ packageRoot, env, project }: Context): void {
  const script = join(packageRoot, 'lib/store/refresh-main.ts');
  // Hooks run with the just-in-time compiler off, which a long job cannot afford.
  const usual = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith('BUN_JSC_')));
  // In a project's folder Bun would obey that project's bunfig.toml.
  spawn(process.execPath, ['--no-env-file', script, project ?? ''], {
    cwd: packageRoot,
    env: usual,
    detached: true,
    stdio: 'ignore',
  })
    .on('error', () => {})
    .unref();
}
