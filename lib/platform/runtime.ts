import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { runtimePath } from '../setup/install/locations.ts';
import { isWithin } from './boundary.ts';
import { type Context, realOrSelf } from './context.ts';

/**
 * Makes the running Bun the one that the hooks use, whatever their PATH. One inside a node_modules could be
 * deleted at any time, so it is copied. Returns whether a private copy was made.
 */
export function recordRuntime(context: Context, bun: string): boolean {
  const path = runtimePath(context);
  if (realOrSelf(path) === realOrSelf(bun)) return false;
  const staged = `${path}.new`;
  const isBorrowed = realOrSelf(bun).includes('/node_modules/');
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.rmSync(staged, { force: true });
  if (isBorrowed) {
    try {
      fs.linkSync(realOrSelf(bun), staged);
    } catch {
      fs.copyFileSync(bun, staged);
    }
  } else {
    // Link to its name on PATH, such as Homebrew's, which still works after Bun is upgraded.
    const named = Bun.which('bun', { PATH: context.env.PATH });
    fs.symlinkSync(named && realOrSelf(named) === realOrSelf(bun) ? named : bun, staged);
  }
  fs.renameSync(staged, path);
  fs.rmSync(staged, { force: true });
  return isBorrowed;
}

/** After an update, the running Bun may be the one in release 0.1.0's plugin folder, which Claude Code will delete. */
export function keepPluginBun(context: Context): void {
  if (!isWithin(process.execPath, realOrSelf(join(context.config, 'plugins/cache')))) return;
  try {
    recordRuntime(context, process.execPath);
  } catch {
    // The home cannot be written. Once that Bun has gone, the hook names the command that fetches another.
  }
}
