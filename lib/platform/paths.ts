import { join } from 'node:path';
import type { Place } from './context.ts';

export type HomeScope = 'user' | 'project';

/** Caches and state carry their version in the folder's name, so that no release reads or overwrites another's. */
const CACHE = 'cache/v1';
const STATE = 'state/v1';

export function homeDir(place: Place, scope: HomeScope = 'user'): string {
  return join(scope === 'project' && place.project ? join(place.project, '.claude') : place.config, 'agent-registry');
}

/** Any string as a file name. */
export function digest(text: string): string {
  return Bun.hash(text).toString(16).padStart(16, '0');
}

export function contentHash(bytes: Uint8Array | string): string {
  return Bun.SHA256.hash(bytes, 'hex');
}

/** Names a home among the state that the user's home keeps for all of them. */
export function homeKey(place: Place, scope: HomeScope): string {
  return scope === 'project' && place.project ? digest(place.project) : 'user';
}

export function cachePath(place: Place, ...parts: string[]): string {
  return join(homeDir(place), CACHE, ...parts);
}

export function statePath(place: Place, ...parts: string[]): string {
  return join(homeDir(place), STATE, ...parts);
}

/** Any string may be a conversation's id, so it is never used as a path itself. */
export function conversationPath(place: Place, id: string, kind: 'suggested' | 'start'): string {
  return statePath(place, 'conversations', `${digest(id)}.${kind}`);
}
