import type { Context } from '../platform/context.ts';
import { withLock } from '../platform/lock.ts';
import { onceMoreIfChanged } from './home/content.ts';
import { openFileCache } from './home/file-cache.ts';
import { buildRegistryIndex, writeProjectFiles } from './index/build.ts';
import { pruneIndexes, recentProjects } from './index/prune.ts';
import { indexContext, type Refreshed } from './index/registry-index.ts';
import { isFresh } from './index/saved-fingerprint.ts';
import { openTransaction, type TransactionOptions } from './open.ts';
import type { Transaction } from './transaction.ts';

/** Builds the index from a transaction whose fingerprint describes what is on the disk, and opens a new one if need be. */
export function settle(first: Transaction, { fetched, fromScratch, workLimit }: TransactionOptions): Refreshed {
  const context = indexContext(first.context);
  const opened = [first];
  const reopen = (): Transaction => {
    const transaction = openTransaction(context, { fetched, fromScratch, workLimit });
    opened.push(transaction);
    return transaction;
  };
  // Whatever the command was allowed, building the index writes nothing in the project.
  first.publishers = [];
  let transaction = first.context.project === context.project ? first : reopen();
  if (transaction.changed) transaction = reopen();
  let index = buildRegistryIndex(transaction);
  if (transaction.changed) index = buildRegistryIndex(reopen());
  return { index, notices: [...new Set(opened.flatMap(({ notices }) => notices))] };
}

/** Where the work changed a project's home, the project's `registry.json` and pins follow. */
export function updateProjectFiles(transaction: Transaction): void {
  for (const { home } of transaction.publishers.filter(({ hasWritten }) => hasWritten)) {
    const reopened = openTransaction(home.context, { mayWriteProject: true });
    writeProjectFiles(reopened.home('project'), reopened);
    transaction.notices.push(...reopened.notices);
    transaction.changed = true;
  }
}

function refreshOtherIndexes(context: Context): string[] {
  return [undefined, ...recentProjects(context)].flatMap((project) => {
    const other = indexContext({ ...context, project });
    try {
      return isFresh(other) ? [] : settle(openTransaction(other), {}).notices;
    } catch (error) {
      // That project's own next run meets the same fault, and reports it there.
      if (project) return [];
      throw error;
    }
  });
}

/** Syncs, runs `work` under the lock, and rebuilds what derives from the result. A dry run does all but write. */
export function transact<T>(
  context: Context,
  options: TransactionOptions,
  work: (transaction: Transaction) => T,
): { value: T; notices: string[] } {
  if (options.dryRun) {
    const transaction = openTransaction(context, options);
    return { value: work(transaction), notices: [] };
  }
  return withLock(context, () => {
    if (options.fromScratch) openFileCache(context).clear();
    const transaction = onceMoreIfChanged(() => openTransaction(context, options));
    const value = work(transaction);
    transaction.commit();
    updateProjectFiles(transaction);
    const notices = [...settle(transaction, options).notices, ...refreshOtherIndexes(context)];
    pruneIndexes(context);
    return { value, notices };
  });
}

/** The same look at things, for a command that only reports. */
export function inspect(context: Context): Transaction {
  return openTransaction(context, { dryRun: true });
}
