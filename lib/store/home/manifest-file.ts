import fs from 'node:fs';
import { errorCode } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import { readJson, readObject } from '../../platform/json.ts';
import { contentHash } from '../../platform/paths.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { type Content, contentAt } from './content.ts';
import type { FileCache } from './file-cache.ts';
import { emptyManifest, MANIFEST_VERSION, type Manifest, validManifest } from './manifest.ts';
import { isUnionOfManifests, repeatsField, salvageManifest } from './salvage.ts';

export interface ManifestFile {
  manifest: Manifest;
  /** Its text, where that is known to be just what `serializeManifest` gives. */
  text?: string;
  /** The manifest had to be pieced together, so it differs from what is on the disk. */
  salvaged?: boolean;
  /** The file, when it is there but unsound. */
  damaged?: Content;
  /** It was damaged or deleted, so it may not know how a file in `agents/` came there. */
  lostRecord?: boolean;
}

/** Spares the next run checking a manifest that we wrote, and serializing it to see what has changed. */
export function noteWritten(text: string, cache: FileCache): void {
  const hash = contentHash(text);
  cache.factsOf(hash).isOwnManifest = true;
  cache.markChanged(hash);
}

function ownText(path: string, cache: FileCache): string | undefined {
  const bytes = readIfFile(path);
  return bytes && cache.factsOf(contentHash(bytes)).isOwnManifest ? bytes.toString() : undefined;
}

/** Reads the manifest of a home, whose paths `at` gives. A damaged or deleted one is salvaged in memory. */
export function readManifest(
  path: string,
  at: (path: string) => string,
  backupPath: string,
  cache?: FileCache,
): ManifestFile {
  if (!fs.existsSync(path) && !fs.existsSync(at('agents'))) return { manifest: emptyManifest() };
  const own = cache && ownText(path, cache);
  if (own) return { manifest: JSON.parse(own), text: own };
  let data: unknown;
  try {
    data = readJson(path);
  } catch (error) {
    // A file that cannot be opened just now is not a damaged one.
    if (errorCode((error as Error).cause) || !fs.statSync(path).isFile()) throw error;
  }
  refuseNewer(path, data, MANIFEST_VERSION);
  const valid = validManifest(data);
  const damaged = contentAt(path);
  const text = Buffer.from(damaged?.bytes ?? '').toString();
  if (valid && !repeatsField(text)) return { manifest: valid };
  if (isUnionOfManifests(text)) return { manifest: salvageManifest(text, undefined, at), salvaged: true };

  const manifest = salvageManifest(text, readObject(backupPath), at);
  // Only a home that has held agents has lost a record of them.
  const { agents } = readObject(at('references/registry.json'));
  const lostRecord = damaged !== undefined || (Array.isArray(agents) && agents.length > 0);
  return { manifest, damaged, lostRecord, salvaged: damaged !== undefined || manifest.entries.length > 0 };
}

/** The entries of a file that is only a help in recovery, so that damage to it is no error. */
export function readEntries(path: string): Manifest['entries'] {
  const data = readObject(path);
  refuseNewer(path, data, MANIFEST_VERSION);
  return validManifest(data)?.entries ?? [];
}

/** The name under which a damaged manifest is kept. */
export function damagedName({ hash }: Content): string {
  return `manifest.damaged-${hash.slice(0, 8)}.json`;
}
