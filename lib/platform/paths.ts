import { join, sep } from 'node:path';
import { CONFIG_FOLDER } from './config-dir.ts';
import { type Context, realOrSelf } from './context.ts';

export type HomeScope = 'user' | 'project';

/** Caches and state carry their version in the folder's name, so that no release reads or overwrites another's. */
const CACHE = 'cache/v1';
const STATE = 'state/v1';

export function homeDir(context: Context, scope: HomeScope = 'user'): string {
  return join(
    scope === 'project' && context.project ? join(context.project, CONFIG_FOLDER) : context.config,
    'agent-registry',
  );
}

/** Any data as a short file name or checksum. */
export function digest(data: string | Uint8Array | Float64Array): string {
  return Bun.hash(data).toString(16).padStart(16, '0');
}

export function contentHash(bytes: Uint8Array | string): string {
  return Bun.SHA256.hash(bytes, 'hex');
}

/** A path with forward slashes, as stored files, git and patterns have it on every system. */
export function slashed(path: string, separator: string = sep): string {
  return separator === '/' ? path : path.replaceAll(separator, '/');
}

/** The folders that differ from one machine to the next, each with the prefix that stands for it. */
function portableRoots({ config, userDir }: Context): [string, string][] {
  return [
    ['$CONFIG', config],
    ['~', userDir],
  ];
}

/** A path as `$CONFIG/…` or `~/…`, which still holds when that folder moves. Any other stays as it is. */
export function toPortable(path: string, context: Context, separator: string = sep): string {
  for (const [prefix, folder] of portableRoots(context)) {
    const root = [folder, realOrSelf(folder)].find((candidate) => path.startsWith(candidate + separator));
    if (root) return prefix + slashed(path.slice(root.length), separator);
  }
  return path;
}

export function fromPortable(path: string, context: Context): string {
  const [prefix, folder] = portableRoots(context).find(([start]) => path.startsWith(`${start}/`)) ?? [];
  return prefix && folder ? realOrSelf(folder) + path.slice(prefix.length).replaceAll('/', sep) : path;
}

/** Where a recorded path is now. Its portable form counts unless the path has since been edited to lead elsewhere. */
export function followPortable(path: string, portable: string | undefined, context: Context): string {
  const isCurrent = portable && slashed(path).endsWith(portable.slice(portable.indexOf('/')));
  return isCurrent && toPortable(path, context) !== portable ? fromPortable(portable, context) : path;
}

export function cachePath(context: Context, ...parts: string[]): string {
  return join(homeDir(context), CACHE, ...parts);
}

export function statePath(context: Context, ...parts: string[]): string {
  return join(homeDir(context), STATE, ...parts);
}
