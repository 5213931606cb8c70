// Usage: bun update-main.ts [PROJECT]
// The background process that brings the record of use up to date.
import { setPriority } from 'node:os';
import { locate } from '../../platform/context.ts';
import { LockBusy, withLockAt } from '../../platform/lock.ts';
import { usePath } from './record.ts';
import { updateUse } from './update.ts';

/** Each round is saved, so that a conversation has the newest transcripts' counts while older ones are being read. */
const FIRST_ROUND_MS = 2000;

const project = process.argv[2] || undefined;
const context = { ...locate(process.env, project ?? process.cwd()), project };
try {
  setPriority(19);
  withLockAt(usePath(context, 'background.lock'), 0, () => {
    let withinMs = FIRST_ROUND_MS;
    while (!updateUse(context, { withinMs }).isComplete) withinMs *= 2;
  });
} catch (error) {
  if (!(error instanceof LockBusy)) throw error;
}
