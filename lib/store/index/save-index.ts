import { writeAtomic } from '../../platform/files.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { localHomeDir } from '../home/local-homes.ts';
import type { Fleet } from '../resolve/fleet.ts';
import { watchWorktrees } from '../team/prune.ts';
import type { Transaction } from '../transaction.ts';
import { indexPath, sharedPath } from './locations.ts';
import { digestOf, type PathGroup, placeOf, type SavedFingerprint } from './saved-fingerprint.ts';
import type { SharedFiles } from './shared-files.ts';

/** Parts the fingerprint so that its long lists of paths come out the same in every project, and are saved once. */
function pathGroups({ context, fingerprint, sources }: Transaction, shared: SharedFiles): SavedFingerprint['groups'] {
  const { signatures } = fingerprint;
  const copies = new Set(
    sources.flatMap(({ home, originals }) => {
      const folder = home.local('agents');
      return home.team ? [] : [...originals.keys()].map(({ path }) => `${folder}/${path}`);
    }),
  );
  const ownFolders = [sharedPath(context), indexPath(context, 'index.bin'), localHomeDir(context)];
  if (context.project) ownFolders.push(`${context.project}/`);
  const grouped = Object.groupBy(signatures.keys(), (path) => {
    if (copies.has(path)) return 'copies';
    return signatures.get(path) === 0 || ownFolders.some((folder) => path.startsWith(folder)) ? 'own' : 'user';
  });
  const group = (paths: string[] = [], isShared = true): PathGroup => ({
    paths: isShared && paths.length > 0 ? shared.add('paths', Buffer.from(paths.join('\0'))) : paths,
    digest: digestOf(paths, (path) => signatures.get(path) as number),
  });
  return { own: group(grouped.own, false), user: group(grouped.user), copies: group(grouped.copies) };
}

/** Writes each file before the one that refers to it, so a reader finds a whole index, old or new. */
export function saveIndex(transaction: Transaction, fleet: Fleet, bytes: Uint8Array, shared: SharedFiles): void {
  const { context, fingerprint } = transaction;
  writeAtomic(indexPath(context, 'index.bin'), bytes, { permissions: 0o600 });
  fingerprint.add(indexPath(context, 'index.bin'));
  for (const name of shared.used) fingerprint.add(sharedPath(context, name));
  watchWorktrees(context, fingerprint);
  const groups = pathGroups(transaction, shared);
  const expiries = fleet.members.flatMap(({ agent }) => (agent.expires_at ? Date.parse(agent.expires_at) : []));
  const saved: SavedFingerprint = {
    indexVersion: INDEX_VERSION,
    project: context.project,
    place: placeOf(context),
    packageRoot: context.packageRoot,
    usesBundled: fleet.members.length > fleet.stored.length,
    expires: expiries.sort((a, b) => a - b)[0],
    groups,
    shared: [...shared.used],
  };
  writeAtomic(indexPath(context, 'stamp.json'), JSON.stringify(saved));
  transaction.files.save();
}
