// A move is recorded before the original is removed. If the run dies in between, the next sync finds the original in
// its place and makes the agent a copy again, so there is nothing to finish.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from '../../platform/boundary.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { flush, readIfFile, removeFile } from '../../platform/files.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { Transaction } from '../transaction.ts';
import { moveObjections } from './objections.ts';
import { checkOrigin } from './origin.ts';
import type { SurveyedFile } from './survey.ts';

export interface MoveReport {
  moved: string[];
  /** These were asked to move, and stay copies. */
  kept: { name: string; path: string; reason: string }[];
  failed: { path: string; cause: string }[];
}

/** Notes what a restore will need. */
function recordMove(entry: ManifestEntry, { parsed, source: { home, upstream } }: SurveyedFile): void {
  const { path } = parsed.file;
  const stats = fs.statSync(path);
  checkOrigin(entry, home);
  entry.mode = 'move';
  entry.original = {
    hash: entry.hash,
    permissions: stats.mode & 0o7777,
    // Git keeps no times, so in a committed manifest one would only be noise.
    modified_ms: home.scope === 'user' ? stats.mtimeMs : undefined,
    link: fs.lstatSync(path).isSymbolicLink() ? fs.readlinkSync(path) : undefined,
    folder: upstream.isImport ? upstream.root : undefined,
  };
}

/** Removes an original once its copy is on the disk and reads back the same. */
function removeVerified(origin: string, copy: string, root: string, flushed: Set<string>): void {
  const kept = readIfFile(copy);
  if (!kept || fs.lstatSync(copy).isSymbolicLink()) throw new RegistryError('its copy in the registry is missing');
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

/** Moves the originals of registered agents into their homes, but for those that must stay copies. */
export function moveAgents(
  transaction: Transaction,
  entries: Map<SurveyedFile, ManifestEntry>,
  force: boolean,
  onFile?: () => void,
): MoveReport {
  const objections = moveObjections(transaction, [...entries.keys()], force);
  const kept = [...objections].map(([{ name, parsed }, reason]) => ({ name, path: parsed.file.path, reason }));
  const moving = new Map([...entries].filter(([candidate]) => !objections.has(candidate)));
  const failed: MoveReport['failed'] = [];
  const attempt = (step: (entry: ManifestEntry, candidate: SurveyedFile) => void): void => {
    for (const [candidate, entry] of moving) {
      const { parsed, source } = candidate;
      try {
        step(entry, candidate);
      } catch (error) {
        failed.push({ path: parsed.file.path, cause: `it was not moved: ${causeOf(error)}` });
        // An unlink can fail and yet take effect. What counts is whether the original is still there.
        if (!fs.existsSync(parsed.file.path)) continue;
        // The cache may be wrong about what the original holds.
        transaction.files.discard();
        source.originals.delete(entry);
        moving.delete(candidate);
        Object.assign(entry, { mode: source.upstream.isImport ? 'import' : 'copy', original: undefined });
        if (entry.shared) source.home.keepLocally(entry);
      }
    }
  };
  attempt(recordMove);
  transaction.commit();
  const flushed = new Set<string>();
  attempt((entry, { parsed, source: { home, originals } }) => {
    if (!transaction.dryRun)
      removeVerified(parsed.file.path, home.fileOf(entry), entry.shared ? home.dir : home.localDir, flushed);
    originals.delete(entry);
    onFile?.();
  });
  if (failed.length > 0) transaction.commit();
  return { moved: [...moving.keys()].map(({ name }) => name), kept, failed };
}
