import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parseAgent } from '../../clients/parse.ts';
import { confine } from '../../platform/boundary.ts';
import { errorCode, RegistryError } from '../../platform/errors.ts';
import { flush, readIfFile, removeFile, scratchBeside, stage } from '../../platform/files.ts';
import { contentHash, followPortable } from '../../platform/paths.ts';
import { compareText } from '../../platform/text.ts';
import { type Content, contentAt } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { newestFirst } from '../resolve/naming.ts';
import { checkOrigin, originOf } from './origin.ts';

/** The target of an agent that was a link. */
function linkOf({ original }: ManifestEntry, home: Home): string | undefined {
  return original?.link && followPortable(original.link, original.portable_link, home.context);
}

function isFreeOrDone(path: string, entry: ManifestEntry, home: Home): boolean {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return true;
  if (stats.isSymbolicLink()) return fs.readlinkSync(path) === linkOf(entry, home);
  return (
    stats.isFile() &&
    stats.size === home.contents.get(entry)?.bytes.length &&
    contentHash(fs.readFileSync(path)) === entry.hash
  );
}

/** Whether it is an untouched version of an agent, and a later version has its path or is about to. */
function isReplaced(entry: ManifestEntry, home: Home, claimed: Map<string, ManifestEntry>): boolean {
  const nameIn = (bytes: Uint8Array | undefined): string | undefined => {
    const result = bytes && parseAgent(bytes, entry.key, { known: true });
    return result?.ok ? result.agent.name : undefined;
  };
  const returning = claimed.get(originOf(entry, home));
  const later = returning ? home.contents.get(returning)?.bytes : readIfFile(originOf(entry, home));
  const name = nameIn(home.contents.get(entry)?.bytes);
  return entry.hash === entry.original?.hash && name !== undefined && name === nameIn(later);
}

/** The order in which to restore: of several versions from one path, the newest gets that path. */
export function restoreOrder({ entry: a }: { entry: ManifestEntry }, { entry: b }: { entry: ManifestEntry }): number {
  return compareText(a.key, b.key) || newestFirst(a, b);
}

/**
 * The key to restore an entry to: its own, or one beside it when another file has taken its place. Of two files with
 * one name Claude Code runs the last, so a replaced version becomes `x.earlier.md`, which sorts before `x.md`.
 */
export function restoreKey(entry: ManifestEntry, home: Home, claimed: Map<string, ManifestEntry>): string {
  checkOrigin(entry, home);
  for (let n = 0; ; n++) {
    const mark = n === 0 ? '' : `.${isReplaced(entry, home, claimed) ? 'earlier' : 'restored'}${n > 1 ? `-${n}` : ''}`;
    const key = entry.key.replace(/(\.agent)?(\.\w+)?$/, `${mark}$&`);
    const path = originOf({ ...entry, key }, home);
    if (claimed.has(path) || !isFreeOrDone(path, entry, home)) continue;
    claimed.set(path, entry);
    return key;
  }
}

/** A link comes back as a link while its target is there, unless the agent was edited in the registry meanwhile. */
function usableLink(entry: ManifestEntry, content: Content, path: string, home: Home): string | undefined {
  const [link, hash] = [linkOf(entry, home), entry.original?.hash];
  if (!link) return undefined;
  const target = resolve(fs.realpathSync(dirname(path)), link);
  if (!fs.existsSync(target)) return undefined;
  const bytes = readIfFile(confine(target, home.boundary));
  if (bytes?.equals(content.bytes)) return link;
  if (!bytes || entry.received || hash !== content.hash) return undefined;
  // The next sync puts a snapshot of the target over the version that was moved.
  home.keep(entry.path, content);
  return link;
}

function createFile(path: string, content: Content, { original, received }: ManifestEntry): void {
  stage(
    path,
    content.bytes,
    { permissions: (content.permissions ?? 0o600) & (received ? 0o666 : 0o777), durable: true },
    (staged) => {
      if (original) fs.chmodSync(staged, original.permissions & (received ? 0o666 : 0o777));
      if (original?.modified_ms) fs.utimesSync(staged, original.modified_ms / 1000, original.modified_ms / 1000);
      try {
        // Unlike a rename, this fails rather than replace a file that has just appeared.
        fs.linkSync(staged, path);
      } catch (error) {
        if (errorCode(error) === 'EEXIST' || fs.lstatSync(path, { throwIfNoEntry: false })) throw error;
        fs.renameSync(staged, path);
      }
    },
  );
}

/** Puts a moved agent's file at `key`, and keeps the agent registered. A run that dies here leaves it in both places. */
export function putBack(entry: ManifestEntry, key: string, home: Home): void {
  const path = originOf({ ...entry, key }, home);
  // One that has grown past the size limit is not in use, but it is still the user's.
  const content = home.contents.get(entry) ?? contentAt(home.fileOf(entry));
  if (!content) throw new RegistryError("the registry's copy cannot be read");
  fs.mkdirSync(dirname(path), { recursive: true });
  if (!isFreeOrDone(path, entry, home)) throw new RegistryError('another file has just taken its place');
  if (!fs.lstatSync(path, { throwIfNoEntry: false })) {
    const link = usableLink(entry, content, path, home);
    if (link) fs.symlinkSync(link, path);
    else createFile(path, content, entry);
  }
  removeFile(scratchBeside(path));
  flush(dirname(path));
  const mode = home.scope === 'user' && entry.original?.folder ? 'import' : 'copy';
  Object.assign(entry, { key, mode, original: undefined, received: undefined });
  if (entry.shared) home.keepLocally(entry);
}
