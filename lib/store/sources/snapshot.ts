import type { FileList, Upstream } from '../../catalog/upstream.ts';
import { isNeverRead } from '../../catalog/walk.ts';
import { joinCollection, narrowCollection } from '../../clients/collection.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import { RegistryError } from '../../platform/errors.ts';
import { LIMITS } from '../../platform/limits.ts';

export interface SnapshotFile {
  key: string;
  bytes?: Uint8Array;
  /** Why it has no bytes. */
  cause?: string;
  /** It is reached through a link, and this is its own key. */
  linkTo?: string;
}

/** Leaves out what a walk of the same files on disk would not visit. */
function narrow(files: SnapshotFile[], folder: string, depth: number): SnapshotFile[] {
  const byName = Map.groupBy(files, (file) => file.key.split('/')[depth] ?? '');
  return narrowCollection([...byName.keys()], folder).flatMap((name) => {
    const group = isNeverRead(name) || depth > LIMITS.folderDepth ? [] : (byName.get(name) ?? []);
    const isLeaf = (file: SnapshotFile): boolean => file.key.split('/').length === depth + 1;
    const below = group.filter((file) => !isLeaf(file));
    return [...group.filter(isLeaf), ...(below.length > 0 ? narrow(below, name, depth + 1) : [])];
  });
}

function toFileList(files: SnapshotFile[], location: string): FileList {
  const listing: FileList = { files: [], skipped: [] };
  for (const { key } of files.filter((file) => !isSafeKey(file.key))) {
    listing.skipped.push({ key, path: `${location}/${key}`, cause: 'its path is not a plain relative one' });
  }
  const safe = files.filter((file) => isSafeKey(file.key));
  const visited = narrow(safe, location.replace(/(\.git)?\/?(#.*)?$/, ''), 0);
  const taken = new Set(visited.map(({ key }) => key));
  for (const { key, bytes, cause = '', linkTo } of visited) {
    // A file that several paths lead to counts once.
    if (linkTo && taken.has(linkTo)) continue;
    taken.add(linkTo ?? key);
    const path = `${location}/${key}`;
    if (bytes) listing.files.push({ key, path, read: () => bytes });
    else listing.skipped.push({ key, path, cause });
  }
  return listing;
}

/** A source that is fetched whole into memory, and listed from there. */
export function snapshotSource(
  identity: Pick<Upstream, 'id' | 'kind' | 'location'>,
  load: () => Promise<SnapshotFile[]>,
): Upstream {
  let listing: FileList | undefined;
  let failure: unknown = new RegistryError('it has not been fetched');
  return {
    ...identity,
    scope: 'user',
    isAdded: true,
    async fetch() {
      try {
        listing = joinCollection(toFileList(await load(), identity.location), identity.location, identity.id);
      } catch (error) {
        [listing, failure] = [undefined, error];
      }
    },
    list() {
      if (!listing) throw failure;
      return listing;
    },
  };
}
