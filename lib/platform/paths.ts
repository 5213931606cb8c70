import { join } from 'node:path';
import { type Context, realOrSelf } from './context.ts';

export type HomeScope = 'user' | 'project';

/** Caches and state carry their version in the folder's name, so that no release reads or overwrites another's. */
const CACHE = 'cache/v1';
const STATE = 'state/v1';

export function homeDir(context: Context, scope: HomeScope = 'user'): string {
  return join(
    scope === 'project' && context.project ? join(context.project, '.claude') : context.config,
    'agent-registry',
  );
}

/** Any string as a file name. */
export function digest(text: string): string {
  return Bun.hash(text).toString(16).padStart(16, '0');
}

export function contentHash(bytes: Uint8Array | string): string {
  return Bun.SHA256.hash(bytes, 'hex');
}

/** A path below the user's home folder as `~/…`, which still holds when that folder moves. Others stay as they are. */
export function toPortable(path: string, { userDir }: Context): string {
  const root = [userDir, realOrSelf(userDir)].find((folder) => path.startsWith(`${folder}/`));
  return root ? `~${path.slice(root.length)}` : path;
}

export function fromPortable(path: string, { userDir }: Context): string {
  return path.startsWith('~/') ? join(realOrSelf(userDir), path.slice(2)) : path;
}

export function cachePath(context: Context, ...parts: string[]): string {
  return join(homeDir(context), CACHE, ...parts);
}

export function statePath(context: Context, ...parts: string[]): string {
  return join(homeDir(context), STATE, ...parts);
}

/** Any string may be a conversation's id, so it is never used as a path itself. */
export function conversationPath(context: Context, id: string, kind: 'suggested' | 'start'): string {
  return statePath(context, 'conversations', `${digest(id)}.${kind}`);
}
