import { join } from 'node:path';
import { removeGenerated } from '../generated/folder.ts';
import type { Home } from '../home/home.ts';
import { updateProjectFiles } from '../transact.ts';
import type { Transaction } from '../transaction.ts';
import { hasVanished, type RestoreReport, restoreEntries } from './restore.ts';

export interface Release extends Pick<RestoreReport, 'restored' | 'failed'> {
  /** The folder of generated files, if there was one. */
  removed: string[];
  /** Agents with no other place to go, by the folder where they stay. */
  remaining: { folder: string; agents: number }[];
  /** Agents whose originals were deleted, by the archive that has their only copies. */
  archived: { folder: string; agents: number }[];
}

/** For an uninstall: puts a home's moved agents back. With `privateOnly`, nothing that the team shares changes. */
export function releaseHome(transaction: Transaction, home: Home, { privateOnly = false } = {}): Release {
  const moved = home.live().filter(({ mode, shared }) => mode === 'move' && !(privateOnly && shared));
  if (privateOnly) for (const publisher of transaction.publishers) publisher.keepManifest = publisher.home === home;
  const { restored, failed } = restoreEntries(
    transaction,
    moved.map((entry) => ({ entry, home })),
  );
  if (!privateOnly) updateProjectFiles(transaction);
  // A generated file is all that runs an agent which is still moved.
  const isNeeded = failed.length > 0 || (privateOnly && home.live().some(({ shared }) => shared));
  const staying = home
    .live()
    .filter(({ mode, original }) => mode === 'import' || mode === 'runtime' || original?.folder);
  const folders = Map.groupBy(staying, ({ shared }) => join(shared ? home.dir : home.localDir, 'agents'));
  const vanished = home.manifest.entries.filter(hasVanished).length;
  return {
    restored,
    failed,
    removed: isNeeded ? [] : removeGenerated(home, transaction),
    remaining: [...folders].map(([folder, { length }]) => ({ folder, agents: length })),
    archived: vanished > 0 ? [{ folder: home.local('archive'), agents: vanished }] : [],
  };
}
