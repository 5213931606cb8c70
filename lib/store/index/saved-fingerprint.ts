import { readdirSync, readFileSync } from 'node:fs';
import type { Place } from '../../platform/context.ts';
import { signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { viewPath } from './registry-index.ts';

/** What a view was built from. While all of it is unchanged, so is the view. */
export interface Stamp {
  indexVersion: number | string;
  project?: string;
  packageRoot: string;
  /** Some of the view's agents lie in that package. */
  usesBundled: boolean;
  /** When the first runtime agent expires, in milliseconds. */
  expires?: number;
  paths: string[];
  signatures: number[];
}

export function readStamp(path: string): Stamp | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Two installs can share a view, as long as neither brings agents of its own to it. */
function suitsPackage(stamp: Stamp, place: Place): boolean {
  if (stamp.packageRoot === place.packageRoot) return true;
  return !stamp.usesBundled && readdirSync(`${place.packageRoot}/agents`).every((name) => name === 'starter');
}

/** Costs one `stat` for each file and folder, and reads none of them. */
export function isFresh(place: Place): boolean {
  try {
    const stamp = readStamp(viewPath(place, 'stamp.json'));
    if (stamp?.indexVersion !== INDEX_VERSION || !suitsPackage(stamp, place)) return false;
    if (stamp.expires !== undefined && stamp.expires <= place.now().getTime()) return false;
    return stamp.paths.every((path, at) => signatureOf(statOrMissing(path)) === stamp.signatures[at]);
  } catch {
    return false;
  }
}
