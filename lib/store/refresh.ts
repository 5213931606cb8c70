// Rebuilds an index that has fallen behind the files, for a caller that only wants to read it.
import type { Context } from '../platform/context.ts';
import { describeError, errorCode } from '../platform/errors.ts';
import { signatureOf, statOrMissing } from '../platform/fingerprint.ts';
import { LockBusy, withLock } from '../platform/lock.ts';
import { onceMoreIfChanged } from './home/content.ts';
import { buildRegistryIndex } from './index/build.ts';
import { indexPath } from './index/locations.ts';
import { pruneIndexes } from './index/prune.ts';
import { type Refreshed, readIndex, savedIndex } from './index/registry-index.ts';
import { isFresh } from './index/saved-fingerprint.ts';
import { openTransaction } from './open.ts';
import { queueNotices } from './state/notices.ts';
import { committed, settle } from './transact.ts';
import { TooMuchWork } from './transaction.ts';

/** What a conversation may wait for: so many files read or indexed, which is about 500 new agents, and another writer. */
const QUICK = { workLimit: 1000, waitMs: 500 };
const CANNOT_WRITE = /^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT|ENOTDIR|ENOENT|SQLITE_(CANTOPEN|READONLY|FULL|IOERR))/;
/** How a sandbox refuses a write, on Linux and on macOS. */
const SANDBOXED = /^(EROFS|EPERM)$/;

/** Rebuilds an index that is outdated. Where nothing can be written, it is built in memory for this run alone. */
export function refresh(context: Context, { workLimit, waitMs }: Partial<typeof QUICK> = {}): Refreshed {
  const stampSignature = (): number => signatureOf(statOrMissing(indexPath(context, 'stamp.json')));
  const outdated = stampSignature();
  const rebuild = (): Refreshed => {
    // Another process may have done it while this one waited.
    const index = stampSignature() !== outdated && isFresh(context) ? readIndex(context) : undefined;
    if (index) return { index, notices: [] };
    const refreshed = onceMoreIfChanged(() => {
      const transaction = openTransaction(context, { workLimit });
      // Nobody asked for this sync, and its output may go to Claude rather than to the user.
      const told = transaction.notices.splice(0);
      queueNotices(context, told);
      const { open, notices } = settle(committed(transaction), { workLimit });
      const later = notices.filter((notice) => !told.includes(notice));
      queueNotices(context, later);
      return { index: open(), notices: [...new Set([...told, ...later])] };
    });
    pruneIndexes(context);
    return refreshed;
  };
  try {
    return withLock(context, rebuild, waitMs);
  } catch (error) {
    const code = errorCode(error) ?? '';
    if (!CANNOT_WRITE.test(code)) throw error;
    const unsaved = `The index could not be saved: ${describeError(error)}`;
    const index = onceMoreIfChanged(() => buildRegistryIndex(openTransaction(context, { dryRun: true, workLimit }))());
    // In a sandbox this is no fault: the hooks run outside it, and save the index there.
    return { index, unsaved, notices: SANDBOXED.test(code) && savedIndex(context) ? [] : [unsaved] };
  }
}

/** The same, or undefined as soon as it is clear that it would take long. */
export function refreshIfQuick(context: Context): Refreshed | undefined {
  try {
    return refresh(context, QUICK);
  } catch (error) {
    if (error instanceof TooMuchWork || error instanceof LockBusy) return undefined;
    throw error;
  }
}
