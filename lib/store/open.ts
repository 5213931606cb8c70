import type { Upstream } from '../catalog/upstream.ts';
import { discoverSources } from '../clients/clients.ts';
import { host } from '../clients/host.ts';
import type { Context } from '../platform/context.ts';
import { describeError } from '../platform/errors.ts';
import { takeEdits } from './generated/edits.ts';
import { FileChanged } from './home/content.ts';
import { Home } from './home/home.ts';
import { checkRegistryFile } from './index/registry-file.ts';
import { removeLeftovers, removePluginSnapshots } from './migrations/leftovers.ts';
import { loadSettings, mergeSettings, settingsPath } from './settings/settings.ts';
import { syncAddedSources } from './sync/added-sources.ts';
import { hideRepeats, inheritChoices, isInUse } from './sync/outer-homes.ts';
import { reconcile } from './sync/reconcile.ts';
import { settleCopies, syncSource } from './sync/sync.ts';
import { Publisher, type Update } from './team/publish.ts';
import { readTeamHome } from './team/read-entries.ts';
import { TooMuchWork, Transaction } from './transaction.ts';

export interface TransactionOptions {
  /** Work out everything, and write nothing. */
  dryRun?: boolean;
  /** For a command that says it changes files. Without it, nothing in a project is written, moved or deleted. */
  mayWriteProject?: boolean;
  /** Remote sources that were just fetched. Any other remote source answers from its snapshots. */
  fetched?: Upstream[];
  /** With `mayWriteProject`, for `init` and `rebuild`: bring the project's own home up to date, changed or not. */
  updateProject?: Update;
  /** Read every file and index every agent again, whatever the caches hold. */
  fromScratch?: boolean;
  /** Throw `TooMuchWork` rather than read or index more files than this. */
  workLimit?: number;
}

function openHome(transaction: Transaction, home: Home): void {
  checkRegistryFile(home);
  if (home.distance === 0) {
    const settings = loadSettings(settingsPath(home.context, home.scope), home.scope, transaction.fingerprint);
    transaction.warnings.push(...settings.faults);
    transaction.homeSettings[home.scope] = settings;
  }
  if (!transaction.dryRun) removePluginSnapshots(home);
  reconcile(home, transaction);
  if (home.team) readTeamHome(home, home.team, transaction);
  transaction.homes.push(home);
}

function syncHome(transaction: Transaction, home: Home, takesAll: boolean, fetched: Upstream[]): void {
  const { follow = [] } = home.manifest;
  const states = [
    ...discoverSources(home.context, home.scope, transaction.fingerprint).map((upstream) =>
      syncSource(upstream, home, takesAll || follow.includes(upstream.id), transaction),
    ),
    ...syncAddedSources(home, fetched, transaction),
  ];
  settleCopies(home, states, transaction);
  transaction.sources.push(...states);
}

/** Runs a step for one project folder. If it fails, that folder is left out, with a warning. */
function orLeaveOut(transaction: Transaction, folder: string | undefined, step: () => void): void {
  try {
    step();
  } catch (error) {
    if (folder === undefined || error instanceof TooMuchWork || error instanceof FileChanged) throw error;
    transaction.warnings.push(describeError(error));
    if (folder === transaction.context.project) transaction.projectFault = describeError(error);
    transaction.homes = transaction.homes.filter(({ boundary }) => boundary !== folder);
    transaction.sources = transaction.sources.filter(({ home }) => home.boundary !== folder);
  }
}

/** Opens the homes, syncs them with their sources and saves that. Unless it is a dry run, the caller holds the lock. */
export function openTransaction(context: Context, options: TransactionOptions = {}): Transaction {
  const { dryRun = false, mayWriteProject, updateProject, fetched = [] } = options;
  const transaction = new Transaction(context, options);
  const { loaded, worktree } = host.projectFolders(context);
  openHome(transaction, new Home(context, 'user', transaction));
  for (const [distance, project] of loaded.entries()) {
    if (distance > 0 && !isInUse(project, transaction)) continue;
    orLeaveOut(transaction, project, () =>
      openHome(transaction, Object.assign(new Home({ ...context, project }, 'project', transaction), { distance })),
    );
  }
  transaction.settings = mergeSettings(transaction.homeSettings);
  const takesAll = inheritChoices(transaction, worktree);
  for (const home of transaction.homes) syncHome(transaction, home, takesAll.has(home), fetched);

  for (const home of dryRun ? [] : transaction.homes) {
    orLeaveOut(transaction, home.boundary, () => {
      // A fault that was found before the sync was saved may be over now.
      if (transaction.commitLocally(home) && transaction.warnings.length + transaction.partial.length > 0)
        transaction.changed = true;
      removeLeftovers(home);
    });
  }
  for (const home of mayWriteProject && !dryRun ? transaction.homes : []) {
    if (home.team)
      transaction.publishers.push(new Publisher(home, home.team, home.distance === 0 ? updateProject : undefined));
  }
  hideRepeats(transaction);
  for (const home of transaction.homes) takeEdits(home, transaction);
  transaction.noteGarbage();
  return transaction;
}
