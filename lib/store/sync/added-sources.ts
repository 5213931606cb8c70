import type { Context } from '../../platform/context.ts';
import { cachePath } from '../../platform/paths.ts';
import { collectionFolder } from '../../sources/folder.ts';
import { gitSource } from '../../sources/git.ts';
import { snapshotSource } from '../../sources/snapshot.ts';
import type { Upstream } from '../../sources/upstream.ts';
import type { AddedSource } from '../home/manifest.ts';

/** The upstream of a source that the user, or a program, added. */
export function upstreamOf({ id, kind, location }: AddedSource, context: Context): Upstream {
  if (kind === 'folder') return collectionFolder({ id, kind, scope: 'user', isAdded: true }, location);
  if (kind === 'git') return gitSource(id, location, context.env, cachePath(context, 'clones'));
  return snapshotSource({ id, kind, location }, () =>
    Promise.reject(new Error('only the program that added it can sync it')),
  );
}
