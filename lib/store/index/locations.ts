import type { Context } from '../../platform/context.ts';
import { cachePath, digest } from '../../platform/paths.ts';

const USER_INDEX = 'user';

export function indexesDir(context: Context): string {
  return cachePath(context, 'indexes');
}

export function indexPath(context: Context, file: 'index.bin' | 'stamp.json'): string {
  return `${indexesDir(context)}/${context.project ? digest(context.project) : USER_INDEX}/${file}`;
}

export function sharedPath(context: Context, name = ''): string {
  return cachePath(context, 'shared', name);
}
