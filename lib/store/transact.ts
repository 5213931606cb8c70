import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { describeError, errorCode } from '../platform/errors.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { withLock } from '../platform/lock.ts';
import { cachePath } from '../platform/paths.ts';
import { buildRegistryIndex, writeProjectFiles } from './index/build.ts';
import { indexContext, type RegistryIndex, readIndex } from './index/registry-index.ts';
import { isFresh, readFingerprint } from './index/saved-fingerprint.ts';
import { openTransaction, type TransactionOptions } from './open.ts';
import { queueNotices } from './state/notices.ts';
import { DAY_MS } from './state/probes.ts';
import type { Transaction } from './transaction.ts';

export interface Refreshed {
  index: RegistryIndex;
  /** What happened along the way that the user should hear of. */
  notices: string[];
  /** It could not be written, so hooks do not have it. */
  unsaved?: boolean;
}

/** Other projects' indexes that a change is carried to at once. The rest catch up at their next conversation. */
const RECENT_INDEXES = 4;
const UNUSED_INDEX_MS = 30 * DAY_MS;
const CANNOT_WRITE = /^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT|ENOTDIR|ENOENT|SQLITE_(CANTOPEN|READONLY|FULL|IOERR))/;

/** Builds from a transaction that wrote nothing, since only then does its fingerprint describe what is on the disk. */
function settle(first: Transaction, { fetched }: TransactionOptions): Refreshed {
  const context = indexContext(first.context);
  const opened = [first];
  const reopen = (): Transaction => {
    const transaction = openTransaction(context, { fetched });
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
  const root = cachePath(context, 'views');
  const indexes = fs.readdirSync(root).map((name) => {
    const saved = join(root, name, 'stamp.json');
    return { name, saved, age: context.now().getTime() - (statOrMissing(saved)?.mtimeMs ?? 0) };
  });
  const projects = indexes.filter(({ name }) => name !== 'user').sort((a, b) => a.age - b.age);
  for (const { name, age } of projects.slice(RECENT_INDEXES)) {
    if (age > UNUSED_INDEX_MS) fs.rmSync(join(root, name), { recursive: true, force: true });
  }
  const recent = projects.slice(0, RECENT_INDEXES).flatMap(({ saved }) => readFingerprint(saved)?.project ?? []);
  return [undefined, ...recent].flatMap((project) => {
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
    const transaction = openTransaction(context, options);
    const value = work(transaction);
    transaction.commit();
    updateProjectFiles(transaction);
    const notices = [...settle(transaction, options).notices, ...refreshOtherIndexes(context)];
    return { value, notices };
  });
}

/** The same look at things, for a command that only reports. */
export function inspect(context: Context): Transaction {
  return openTransaction(context, { dryRun: true });
}

/** Rebuilds this context's index. Where nothing can be written, it is built in memory for this run alone. */
export function refresh(context: Context): Refreshed {
  try {
    return withLock(context, () => {
      // Another process may have done it while this one waited.
      const index = isFresh(context) ? readIndex(context) : undefined;
      if (index) return { index, notices: [] };
      const refreshed = settle(openTransaction(context), {});
      // Nobody asked for this sync, and its output may go to Claude rather than to the user.
      queueNotices(context, refreshed.notices);
      return refreshed;
    });
  } catch (error) {
    if (!CANNOT_WRITE.test(errorCode(error) ?? '')) throw error;
    return {
      index: buildRegistryIndex(inspect(context)),
      unsaved: true,
      notices: [`The index could not be saved: ${describeError(error)}`],
    };
  }
}
