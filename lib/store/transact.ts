import { existsSync } from 'node:fs';
import type { Upstream } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import { withLock } from '../platform/lock.ts';
import { noteGarbage } from '../platform/memory.ts';
import { generatedFolder } from './generated/folder.ts';
import { onceMoreIfChanged } from './home/content.ts';
import { openFileCache } from './home/file-cache.ts';
import { buildRegistryIndex, writeProjectFiles } from './index/build.ts';
import { indexContext } from './index/index-context.ts';
import { pruneIndexes, recentProjects } from './index/prune.ts';
import type { RegistryIndex } from './index/registry-index.ts';
import { isFresh } from './index/saved-fingerprint.ts';
import { openTransaction, type TransactionOptions } from './open.ts';
import type { Transaction } from './transaction.ts';

/** In bytes. */
const GARBAGE_PER_FILE = 4000;

/** What is left to do once a transaction has committed. */
interface Committed {
  context: Context;
  notices: string[];
  /** The transaction itself, if the index can be built from it. A large one is worth letting go of otherwise. */
  current?: Transaction;
}

export function committed(transaction: Transaction): Committed {
  const context = indexContext(transaction.context);
  // Whatever the command was allowed, building the index writes nothing in the project.
  transaction.publishers = [];
  const isCurrent = !transaction.changed && transaction.context.project === context.project;
  return { context, notices: transaction.notices, current: isCurrent ? transaction : undefined };
}

/** Builds the index from a transaction whose fingerprint describes what is on the disk, and opens a new one if need be. */
export function settle(
  { context, notices, current }: Committed,
  options: TransactionOptions,
): { open(): RegistryIndex; notices: string[] } {
  const { fetched, fromScratch, workLimit } = options;
  const allNotices = [notices];
  const reopen = (): Transaction => {
    const transaction = openTransaction(context, { fetched, fromScratch, workLimit });
    allNotices.push(transaction.notices);
    return transaction;
  };
  let transaction = current ?? reopen();
  if (transaction.changed) transaction = reopen();
  let open = buildRegistryIndex(transaction);
  if (transaction.changed) open = buildRegistryIndex(reopen());
  return { open, notices: [...new Set(allNotices.flat())] };
}

/**
 * A project's `registry.json` follows a change to its home. So do its generated files, and where it has some already,
 * they follow any command that may write there, such as one that pins an agent in the user's settings.
 */
export function updateProjectFiles(transaction: Transaction, fetched: Upstream[] = []): void {
  for (const { home, hasWritten } of transaction.publishers) {
    const isFetched = home.distance === 0 && fetched.some(({ scope, fetch }) => scope === 'project' && fetch);
    if (!hasWritten && !isFetched && !existsSync(generatedFolder(home))) continue;
    const reopened = openTransaction(home.context, { mayWriteProject: true });
    writeProjectFiles(reopened.home('project'), reopened, hasWritten);
    transaction.notices.push(
      ...reopened.notices,
      ...reopened.warnings.filter((text) => !transaction.warnings.includes(text)),
    );
    transaction.changed = true;
  }
}

function refreshOtherIndexes(context: Context): string[] {
  return [undefined, ...recentProjects(context)].flatMap((project) => {
    const other = indexContext({ ...context, project });
    try {
      return isFresh(other) ? [] : settle(committed(openTransaction(other)), {}).notices;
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
  const run = (): [T, Committed] => {
    if (options.fromScratch) openFileCache(context).clear();
    const transaction = onceMoreIfChanged(() => openTransaction(context, options));
    const value = work(transaction);
    transaction.commit();
    updateProjectFiles(transaction, options.fetched);
    return [value, committed(transaction)];
  };
  return withLock(context, () => {
    const [value, done] = run();
    const notices = [...settle(done, options).notices, ...refreshOtherIndexes(context)];
    pruneIndexes(context);
    // The transactions are over, and the caller may go on to read every record.
    noteGarbage(openFileCache(context).size * GARBAGE_PER_FILE);
    return { value, notices };
  });
}

/** The same look at things, for a command that only reports. */
export function inspect(context: Context): Transaction {
  return openTransaction(context, { dryRun: true });
}
