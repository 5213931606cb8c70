import fs from 'node:fs';
import { join } from 'node:path';
import { confine, isWithin } from '../platform/boundary.ts';
import { causeOf, errorCode, RegistryError } from '../platform/errors.ts';
import { type Fingerprint, type Stats, signatureOf } from '../platform/fingerprint.ts';
import { LIMITS, TOO_LARGE } from '../platform/limits.ts';
import { compareText } from '../platform/text.ts';
import type { AgentFormat } from './definition.ts';
import type { FileList, Reader, UpstreamFile } from './upstream.ts';

export interface WalkOptions {
  /** File names to take. */
  match: RegExp;
  format?: AgentFormat;
  /** Links that leave this folder are not followed. */
  boundary?: string;
  /** Folders allowed beyond the usual limit. */
  extraDepth?: number;
  /** Narrows the names of one folder to those worth visiting. */
  narrow?(names: string[], folder: string): string[];
}

export const IN_LINKED_FOLDER = 'it is in a linked folder, whose target a move would empty';
export const TOO_MANY_FILES = `it holds more than the limit of ${LIMITS.agents} agent files; choose a narrower folder`;
/** Entries of any kind, so that pointing at a whole disk ends quickly. */
const MAX_ENTRIES = LIMITS.agents * 4;

/** macOS writes a `._NAME` beside each file on some disks. */
export function isNeverRead(name: string): boolean {
  return name === 'node_modules' || name === '.git' || name.startsWith('._');
}

export function readBounded(path: string, size: number): Uint8Array {
  if (size > LIMITS.fileBytes) throw new RegistryError(TOO_LARGE);
  return fs.readFileSync(path);
}

export function readerOf(path: string, stats: Stats): Reader {
  const { size } = stats;
  const read: Reader = () => readBounded(path, size);
  read.signature = signatureOf(stats);
  read.changedMs = stats.ctimeMs;
  return read;
}

/** Lists the files below a folder in a stable order. Links are followed after real entries, and each target once. */
export function walk(root: string, options: WalkOptions, fingerprint: Fingerprint): FileList {
  const listing: FileList = { files: [], skipped: [] };
  const seen = new Map<string, UpstreamFile | undefined>();
  const links: { key: string; tied?: string }[] = [];
  let entries = 0;
  // Keys need no normalising, and `join` is slow.
  const prefix = join(root, '/');

  function visit(key: string, real: string, tied: string | undefined): void {
    const path = prefix + key;
    const stats = fingerprint.add(path) ?? fs.statSync(path);
    if (stats.isDirectory()) {
      if (!seen.has(real)) enter(key, real, tied);
    } else if (options.match.test(key.slice(key.lastIndexOf('/') + 1))) {
      if (!stats.isFile()) throw new RegistryError('it is not a regular file');
      const twin = seen.get(real);
      if (twin) throw new RegistryError(`it is a link to ${twin.path}, which is read under that name`);
      const read = readerOf(path, stats);
      const file: UpstreamFile = { key, path, format: options.format, permissions: stats.mode & 0o7777, tied, read };
      if (stats.nlink > 1) file.tied = 'it has other hard links, which a restore could not bring back';
      seen.set(real, file);
      listing.files.push(file);
    }
  }

  function enter(key: string, real: string, tied: string | undefined): void {
    if (key.split('/').length > LIMITS.folderDepth + (options.extraDepth ?? 0)) {
      throw new RegistryError(`it is deeper than the limit of ${LIMITS.folderDepth} folders`);
    }
    seen.set(real, undefined);
    const found = fs.readdirSync(join(root, key), { withFileTypes: true });
    const wanted =
      options.narrow &&
      new Set(
        options.narrow(
          found.map((entry) => entry.name),
          join(root, key),
        ),
      );
    for (const entry of found.sort((a, b) => compareText(a.name, b.name))) {
      if (++entries > MAX_ENTRIES || listing.files.length > LIMITS.agents) return;
      if (isNeverRead(entry.name) || wanted?.has(entry.name) === false) continue;
      const child = key ? `${key}/${entry.name}` : entry.name;
      if (entry.isSymbolicLink()) links.push({ key: child, tied });
      else if (entry.isDirectory() || options.match.test(entry.name)) {
        attempt(child, () => visit(child, `${real === '/' ? '' : real}/${entry.name}`, tied));
      }
    }
  }

  function follow(key: string, tied: string | undefined): void {
    const path = join(root, key);
    const stats = fingerprint.add(path);
    if (!stats) throw new RegistryError('it is a broken link');
    const real = fs.realpathSync(confine(path, options.boundary));
    // A link to a folder above the root is a loop, and would bring in that folder's whole tree.
    if (stats.isDirectory() && isWithin(realRoot, real)) return;
    const target = seen.get(real);
    if (target) target.tied = `the link ${path} points at it`;
    visit(key, real, stats.isDirectory() ? IN_LINKED_FOLDER : tied);
  }

  function attempt(key: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      const isGarbled = key.includes('\ufffd') && errorCode(error) === 'ENOENT';
      const cause = isGarbled ? 'its name is not valid UTF-8; rename it' : causeOf(error);
      listing.skipped.push({ key, path: join(root, key), cause });
    }
  }

  fingerprint.add(root);
  const realRoot = fs.realpathSync(confine(root, options.boundary));
  enter('', realRoot, fs.lstatSync(root).isSymbolicLink() ? IN_LINKED_FOLDER : undefined);
  for (const { key, tied } of links) attempt(key, () => follow(key, tied));
  if (entries > MAX_ENTRIES || listing.files.length > LIMITS.agents) {
    throw new RegistryError(TOO_MANY_FILES);
  }
  return listing;
}
