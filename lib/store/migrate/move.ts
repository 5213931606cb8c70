import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { confine, isWithin } from '../../platform/boundary.ts';
import type { Context } from '../../platform/context.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { flush, readIfFile, removeFile } from '../../platform/files.ts';
import { claudeAgentsDir } from '../../sources/claude.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { Transaction } from '../transaction.ts';

export interface Failure {
  entry: ManifestEntry;
  path: string;
  cause: string;
}

/** Where a moved agent came from, and goes back to. */
export function originOf(entry: ManifestEntry, home: Home, context: Context): string {
  const folder = (home.scope === 'user' && entry.original?.folder) || claudeAgentsDir(context, home.scope);
  return join(folder, entry.key);
}

/** Notes what a restore will need. `folder` is the source's, when that is not Claude Code's agents folder. */
export function beginMove(entry: ManifestEntry, home: Home, path: string, folder?: string): void {
  const stats = fs.statSync(path);
  entry.original = {
    hash: entry.hash,
    permissions: stats.mode & 0o7777,
    // Git keeps no times, so in a committed manifest one would only be noise.
    modified_ms: home.scope === 'user' ? stats.mtimeMs : undefined,
    link: fs.lstatSync(path).isSymbolicLink() ? fs.readlinkSync(path) : undefined,
    folder,
  };
  entry.pending = 'move';
}

function removeVerified(origin: string, copy: string, homeDir: string, flushed: Set<string>): void {
  const kept = readIfFile(copy);
  if (!kept || fs.lstatSync(copy).isSymbolicLink()) throw new RegistryError('its copy in the registry is missing');
  if (!fs.lstatSync(origin, { throwIfNoEntry: false })) return;
  if (!fs.lstatSync(origin).isSymbolicLink() && fs.realpathSync(origin) === fs.realpathSync(copy)) {
    throw new RegistryError("it is the registry's own copy");
  }
  for (let path = copy; isWithin(path, homeDir) && !flushed.has(path); path = dirname(path)) {
    flush(path);
    flushed.add(path);
  }
  if (!readIfFile(origin)?.equals(kept)) throw new RegistryError('it changed while it was being moved');
  removeFile(origin);
}

/** Removes the original of each pending move, once its copy is on the disk and reads back the same. */
export function finishMoves(home: Home, transaction: Transaction, onFile?: () => void): Failure[] {
  const failures: Failure[] = [];
  const flushed = new Set<string>();
  for (const entry of home.live().filter(({ pending }) => pending === 'move')) {
    const path = originOf(entry, home, transaction.context);
    try {
      removeVerified(confine(path, home.boundary), home.at('agents', entry.path), home.dir, flushed);
      entry.mode = 'move';
    } catch (error) {
      // An unlink can fail and yet take effect. What counts is whether the original is still there.
      if (fs.existsSync(path)) entry.original = undefined;
      else entry.mode = 'move';
      failures.push({ entry, path, cause: `it was not moved: ${causeOf(error)}` });
    }
    entry.pending = undefined;
    onFile?.();
  }
  return failures;
}
