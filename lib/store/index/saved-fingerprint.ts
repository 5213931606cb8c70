import { readdirSync, readFileSync } from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { indexPath } from './registry-index.ts';

/** What an index was built from. While all of it is unchanged, so is the index. */
export interface SavedFingerprint {
  indexVersion: number | string;
  project?: string;
  /** See `placeOf`. */
  place: string;
  packageRoot: string;
  /** Some of the index's agents lie in that package. */
  usesBundled: boolean;
  /** When the first runtime agent expires, in milliseconds. */
  expires?: number;
  paths: string[];
  signatures: number[];
}

/** An index holds whole paths, so one that came along with a copied or moved home is of no use. */
export function placeOf({ config, userDir }: Context): string {
  return `${config}\n${userDir}`;
}

export function readFingerprint(path: string): SavedFingerprint | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Two installs can share an index, as long as neither brings agents of its own to it. */
function suitsPackage(saved: SavedFingerprint, context: Context): boolean {
  if (saved.packageRoot === context.packageRoot) return true;
  return !saved.usesBundled && readdirSync(`${context.packageRoot}/agents`).every((name) => name === 'starter');
}

/** Costs one `stat` for each file and folder, and reads none of them. */
export function isFresh(context: Context): boolean {
  try {
    const saved = readFingerprint(indexPath(context, 'stamp.json'));
    if (saved?.indexVersion !== INDEX_VERSION || saved.place !== placeOf(context)) return false;
    if (!suitsPackage(saved, context)) return false;
    if (saved.expires !== undefined && saved.expires <= context.now().getTime()) return false;
    return saved.paths.every((path, at) => signatureOf(statOrMissing(path)) === saved.signatures[at]);
  } catch {
    return false;
  }
}
