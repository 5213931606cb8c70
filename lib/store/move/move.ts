import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import { host } from '../../clients/host.ts';
import { confine, destinationOf, isInWorkingTree, isWithin } from '../../platform/boundary.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { flush, readIfFile, removeFile } from '../../platform/files.ts';
import { followPortable, homeDir } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { Transaction } from '../transaction.ts';

export interface Failure {
  entry: ManifestEntry;
  path: string;
  cause: string;
}

/** Where a moved agent came from, and goes back to. */
export function originOf(entry: ManifestEntry, home: Home): string {
  const { folder, portable_folder } = (home.scope === 'user' && entry.original) || {};
  const { context, scope } = home;
  return join(folder ? followPortable(folder, portable_folder, context) : host.agentsFolder(context, scope), entry.key);
}

/**
 * Refuses a place in a project where an agent may not be removed or made. A project can hold any link and any entry, so
 * on its word alone a file goes only into the real `.claude/agents`.
 */
export function checkOrigin(entry: ManifestEntry, home: Home): void {
  const { boundary: project } = home;
  if (!project) return;
  const path = originOf(entry, home);
  const folder = destinationOf(confine(dirname(path), project));
  if (!MARKDOWN.test(entry.key)) throw new RegistryError('it is not a Markdown file, so it is no agent');
  if (!isInWorkingTree(folder, project)) throw new RegistryError("a link leads it into git's own folder");
  if (entry.received && folder !== join(destinationOf(join(project, '.claude')), 'agents', dirname(entry.key)))
    throw new RegistryError(`a link leads it to ${folder}; to have it there, copy ${home.fileOf(entry)} yourself`);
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
  entry.received = undefined;
  entry.pending = 'move';
}

function removeVerified(origin: string, copy: string, root: string, flushed: Set<string>): void {
  const kept = readIfFile(copy);
  if (!kept || fs.lstatSync(copy).isSymbolicLink()) throw new RegistryError('its copy in the registry is missing');
  if (!fs.lstatSync(origin, { throwIfNoEntry: false })) return;
  if (!fs.lstatSync(origin).isSymbolicLink() && fs.realpathSync(origin) === fs.realpathSync(copy)) {
    throw new RegistryError("it is the registry's own copy");
  }
  for (let path = copy; isWithin(path, root) && !flushed.has(path); path = dirname(path)) {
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
  if (!transaction.mayWrite(home)) return failures;
  for (const entry of home.live().filter(({ pending }) => pending === 'move')) {
    const path = originOf(entry, home);
    try {
      checkOrigin(entry, home);
      removeVerified(path, home.local('agents', entry.path), homeDir(home.context), flushed);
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
