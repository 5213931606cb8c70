// Whether the record of use is good enough to call something unused.

import type { IndexedAgent } from '../catalog/record.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { DAY_MS } from '../platform/time.ts';
import { belongsToProject } from '../store/settings/name-lists.ts';
import { useOfRecord } from '../store/use/record.ts';
import type { Period } from '../store/use/summary.ts';
import type { Updated } from '../store/use/update.ts';
import { bareName } from './duplicates.ts';

/** Clients keep transcripts for about 30 days, so this much can be there on the day of the install. */
export const HISTORY_WEEKS = 3;
const HISTORY_MS = HISTORY_WEEKS * 7 * DAY_MS;

const isLongEnough = (period: Period | undefined): boolean =>
  period !== undefined && period.last - period.first >= HISTORY_MS;

/** The record never has less for skills than for agents. */
export const canJudgeUse = ({ periods, isComplete }: Updated, kind: string = 'all'): boolean =>
  isComplete && isLongEnough(kind === 'agent' ? periods.agent : periods.skill);

function wasUsed(record: IndexedAgent, { use }: Updated): boolean {
  // Where a project's item has taken its name, it still runs under that name everywhere else.
  const { uses, usesHere } = use(record.kind, record.kind === 'agent' ? record.declared_name : bareName(record));
  return useOfRecord(use, record).uses > 0 || (record.scope === 'user' && !record.internal.listed && uses > usesHere);
}

/** Those that have had weeks in which to be used, and were not. A pin is wanted, and a manual-only one costs nothing. */
export function findUnused(records: IndexedAgent[], history: Updated, now: Date): IndexedAgent[] {
  const times = new Map(records.map((record) => [record, statOrMissing(record.path)?.mtimeMs ?? now.getTime()]));
  // Copying a home to another machine gives all its files one time, which says nothing of when each was added.
  const oldest = [...times.values()].reduce((least, time) => Math.min(least, time), Number.POSITIVE_INFINITY);
  const newSince = Math.max(now.getTime() - HISTORY_MS, oldest + DAY_MS);
  return records.filter((record) => {
    // Only the host's history is read, so a skill that other clients alone load may be used unseen.
    const isSeen = record.kind === 'agent' || record.internal.listed !== undefined;
    const hadTime =
      (times.get(record) ?? 0) < newSince && (!belongsToProject(record) || isLongEnough(history.periods.here));
    return (
      !record.pinned &&
      !record.manual_only &&
      isSeen &&
      hadTime &&
      canJudgeUse(history, record.kind) &&
      !wasUsed(record, history)
    );
  });
}
