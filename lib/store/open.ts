import type { Context } from '../platform/context.ts';
import { describeError } from '../platform/errors.ts';
import type { HomeScope } from '../platform/paths.ts';
import { discoverSources } from '../sources/discover.ts';
import type { Upstream } from '../sources/upstream.ts';
import { Home } from './home/home.ts';
import { checkRegistryFile } from './index/registry-file.ts';
import { finishMoves } from './migrate/move.ts';
import { finishRestores } from './migrate/restore-file.ts';
import { undoHarmfulMoves } from './migrate/undo-moves.ts';
import { loadSettings, mergeSettings } from './settings/settings.ts';
import { upstreamOf } from './sync/added-sources.ts';
import { reconcile } from './sync/reconcile.ts';
import { emptyState } from './sync/source-state.ts';
import { syncSource } from './sync/sync.ts';
import { Transaction } from './transaction.ts';

export interface TransactionOptions {
  /** Work out everything, and write nothing. */
  dryRun?: boolean;
  /** Remote sources that were just fetched. Any other remote source is left as it is mirrored. */
  fetched?: Upstream[];
  /** Also put back the project's moved agents that work only as files. The user's own always are. */
  undoProjectMoves?: boolean;
}

function openHome(transaction: Transaction, scope: HomeScope): void {
  const home = new Home(transaction.context, scope, transaction.fingerprint);
  checkRegistryFile(home);
  const settings = loadSettings(home.at('settings.json'), scope, transaction.fingerprint);
  transaction.warnings.push(...settings.faults);
  reconcile(home, transaction);
  if (!transaction.dryRun) {
    const failures = [...finishMoves(home, transaction), ...finishRestores(home, transaction)];
    transaction.notices.push(...failures.map(({ path, cause }) => `${path}: ${cause}`));
  }
  transaction.homeSettings[scope] = settings;
  transaction.homes.push(home);
}

function syncHome(transaction: Transaction, home: Home, fetched: Upstream[]): void {
  const { context, fingerprint, sources } = transaction;
  const { all, follow = [] } = home.manifest;
  for (const upstream of discoverSources(context, home.scope, fingerprint)) {
    sources.push(syncSource(upstream, home, all || follow.includes(upstream.id), transaction));
  }
  // A project's manifest cannot name folders or repositories for us to read.
  for (const added of home.scope === 'user' ? home.manifest.sources : []) {
    const upstream = fetched.find(({ id }) => id === added.id) ?? upstreamOf(added, context);
    const isUntried = upstream.fetch && !fetched.includes(upstream);
    sources.push(
      isUntried ? { ...emptyState(upstream, home), untried: true } : syncSource(upstream, home, true, transaction),
    );
  }
}

function dropProject(transaction: Transaction, error: unknown): void {
  transaction.projectFault = describeError(error);
  transaction.warnings.push(transaction.projectFault);
  transaction.homes = transaction.homes.filter(({ scope }) => scope === 'user');
  transaction.sources = transaction.sources.filter(({ home }) => home.scope === 'user');
}

/** Opens the homes, syncs them with their sources and saves that. Unless it is a dry run, the caller holds the lock. */
export function openTransaction(
  context: Context,
  { dryRun = false, fetched = [], undoProjectMoves = false }: TransactionOptions = {},
): Transaction {
  const transaction = new Transaction(context, dryRun);
  openHome(transaction, 'user');
  try {
    if (context.project) openHome(transaction, 'project');
  } catch (error) {
    dropProject(transaction, error);
  }
  transaction.settings = mergeSettings(transaction.homeSettings);
  undoHarmfulMoves(transaction, ({ scope }) => scope === 'user' || undoProjectMoves);
  for (const home of transaction.homes) syncHome(transaction, home, fetched);
  for (const home of dryRun ? [] : transaction.homes) {
    try {
      if (home.commit()) transaction.changed = true;
    } catch (error) {
      if (home.scope === 'user') throw error;
      dropProject(transaction, error);
    }
  }
  return transaction;
}
