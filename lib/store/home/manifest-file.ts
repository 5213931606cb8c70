import fs from 'node:fs';
import { errorCode } from '../../platform/errors.ts';
import { readJson, readObject } from '../../platform/json.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { type Content, contentAt } from './content.ts';
import { emptyManifest, MANIFEST_VERSION, type Manifest, validManifest } from './manifest.ts';
import { isUnionOfManifests, repeatsField, salvageManifest } from './salvage.ts';

export interface ManifestFile {
  manifest: Manifest;
  /** The manifest had to be pieced together, so it differs from what is on the disk. */
  salvaged?: boolean;
  /** The file, when it is there but unsound. */
  damaged?: Content;
  /** It was damaged or deleted, so it may not know how a file in `agents/` came there. */
  lostRecord?: boolean;
}

/** Reads the manifest of a home, whose paths `at` gives. A damaged or deleted one is salvaged in memory. */
export function readManifest(at: (path: string) => string, backupPath: string): ManifestFile {
  const path = at('manifest.json');
  if (!fs.existsSync(path) && !fs.existsSync(at('agents'))) return { manifest: emptyManifest() };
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

/** The name under which a damaged manifest is kept. */
export function damagedName({ hash }: Content): string {
  return `manifest.damaged-${hash.slice(0, 8)}.json`;
}
