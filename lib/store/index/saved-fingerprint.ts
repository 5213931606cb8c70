import { readdirSync, readFileSync } from 'node:fs';
import { host } from '../../clients/host.ts';
import type { Context } from '../../platform/context.ts';
import { signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { digest } from '../../platform/paths.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { indexPath, sharedPath } from './locations.ts';

export interface PathGroup {
  /** The paths, or the name of the shared file that holds them. */
  paths: string[] | string;
  /** Of their signatures. */
  digest: string;
}

export interface FreshnessOptions {
  /** The caller opens no agent's file, so the registry's copies of originals need no check. It halves the cost. */
  recordsOnly?: boolean;
}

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
  groups: Record<'own' | 'user' | 'copies', PathGroup>;
  /** The shared files that the index needs. */
  shared: string[];
}

export function digestOf(paths: string[], signature: (path: string) => number): string {
  const signatures = new Float64Array(paths.length);
  for (let at = 0; at < paths.length; at++) signatures[at] = signature(paths[at] as string);
  return digest(signatures);
}

function isUnchanged(group: PathGroup, context: Context): boolean {
  const { paths } = group;
  const list = typeof paths === 'string' ? readFileSync(sharedPath(context, paths), 'utf8').split('\0') : paths;
  return digestOf(list, (path) => signatureOf(statOrMissing(path))) === group.digest;
}

/** An index holds whole paths, so one that came along with a copied or moved home is of no use. */
export function placeOf({ config, userDir, env }: Context): string {
  return [config, userDir, ...host.placeVariables.flatMap((name) => env[name] || [])].join('\n');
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
export function isFresh(context: Context, { recordsOnly }: FreshnessOptions = {}): boolean {
  try {
    const saved = readFingerprint(indexPath(context, 'stamp.json'));
    if (saved?.indexVersion !== INDEX_VERSION || saved.place !== placeOf(context)) return false;
    if (!suitsPackage(saved, context)) return false;
    if (saved.expires !== undefined && saved.expires <= context.now().getTime()) return false;
    const { own, user, copies } = saved.groups;
    return (recordsOnly ? [own, user] : [own, user, copies]).every((group) => isUnchanged(group, context));
  } catch {
    return false;
  }
}
