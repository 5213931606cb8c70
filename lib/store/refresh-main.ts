// Usage: bun refresh-main.ts [PROJECT]
// The background process that rebuilds an index which a conversation did not wait for.
import { setPriority } from 'node:os';
import { locate } from '../platform/context.ts';
import { describeError } from '../platform/errors.ts';
import { LockBusy, withLockAt } from '../platform/lock.ts';
import { PROBE_MS, rebuildLock } from './index/background.ts';
import { refresh } from './refresh.ts';
import { queueNotices } from './state/notices.ts';

const project = process.argv[2] || undefined;
const context = { ...locate(process.env, project ?? process.cwd()), project };
try {
  setPriority(19);
  const { unsaved } = withLockAt(rebuildLock(context), PROBE_MS, () => refresh(context));
  if (unsaved) queueNotices(context, [unsaved]);
} catch (error) {
  if (!(error instanceof LockBusy)) queueNotices(context, [`The index was not rebuilt: ${describeError(error)}`]);
}
