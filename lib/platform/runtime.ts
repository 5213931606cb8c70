import fs from 'node:fs';
import { dirname, sep } from 'node:path';
import { type Context, realOrSelf } from './context.ts';
import { runtimeIn } from './find-bun.js';
import { homeDir } from './paths.ts';

/** The Bun that the hooks start. It is in the home, so it outlives the skill folder and serves every install. */
export function runtimePath(context: Context): string {
  return runtimeIn(homeDir(context));
}

/**
 * Makes a Bun the one that the hooks use, whatever their PATH. One inside a node_modules could be deleted at any time,
 * so it is copied, as is any on Windows, where a link takes special rights. Returns whether a private copy was made.
 */
export function recordRuntime(context: Context, bun: string): boolean {
  const [path, real] = [runtimePath(context), realOrSelf(bun)];
  if (realOrSelf(path) === real) return false;
  const staged = `${path}.${process.pid}`;
  const isCopied = process.platform === 'win32' || real.split(sep).includes('node_modules');
  fs.mkdirSync(dirname(path), { recursive: true });
  try {
    if (isCopied) copyProgram(real, staged);
    else {
      // Link to its name on PATH, such as Homebrew's, which still works after Bun is upgraded.
      const named = Bun.which('bun', { PATH: context.env.PATH });
      fs.symlinkSync(named && realOrSelf(named) === real ? named : bun, staged);
    }
    fs.renameSync(staged, path);
  } finally {
    fs.rmSync(staged, { force: true });
  }
  return isCopied;
}

/** A hard link spares 100 MB, but cannot cross file systems. */
function copyProgram(from: string, to: string): void {
  try {
    fs.linkSync(from, to);
  } catch {
    fs.copyFileSync(from, to);
  }
}
