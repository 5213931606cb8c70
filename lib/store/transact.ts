import fs from 'node:fs';
import { join } from 'node:path';
import type { Place } from '../platform/context.ts';
import { describeError, errorCode } from '../platform/errors.ts';
import { statOrMissing } from '../platform/fingerprint.ts';
import { withLock } from '../platform/lock.ts';
import { cachePath } from '../platform/paths.ts';
import { buildView } from './index/build.ts';
import { readView, type View, viewPlace } from './index/registry-index.ts';
import { isFresh, readStamp } from './index/saved-fingerprint.ts';
import { queueNotices } from './state/notices.ts';
import { DAY_MS } from './state/probes.ts';
import { Session, type SessionOptions } from './transaction.ts';

export interface Refreshed {
  view: View;
  /** What happened along the way that the user should hear of. */
  notices: string[];
  /** It could not be written, so hooks do not have it. */
  unsaved?: boolean;
}

/** Other projects' views that a change is carried to at once. The rest catch up at their next conversation. */
const RECENT_VIEWS = 4;
const UNUSED_VIEW_MS = 30 * DAY_MS;
const CANNOT_WRITE = /^(EACCES|EPERM|EROFS|ENOSPC|EDQUOT|ENOTDIR|ENOENT|SQLITE_(CANTOPEN|READONLY|FULL|IOERR))/;

/** Builds from a session that wrote nothing, since only then does its stamp describe what is on the disk. */
function settle(first: Session, options: SessionOptions): Refreshed {
  const place = viewPlace(first.place);
  const notices = [...first.notices];
  const reopen = (): Session => {
    const session = new Session(place, options);
    notices.push(...session.notices);
    return session;
  };
  let session = first.place.project === place.project ? first : reopen();
  if (session.changed) session = reopen();
  let view = buildView(session);
  if (session.changed) view = buildView(reopen());
  return { view, notices: [...new Set(notices)] };
}

function refreshOtherViews(place: Place): string[] {
  const root = cachePath(place, 'views');
  const views = fs.readdirSync(root).map((name) => {
    const stamp = join(root, name, 'stamp.json');
    return { name, stamp, age: place.now().getTime() - (statOrMissing(stamp)?.mtimeMs ?? 0) };
  });
  const projects = views.filter(({ name }) => name !== 'user').sort((a, b) => a.age - b.age);
  for (const { name, age } of projects.slice(RECENT_VIEWS)) {
    if (age > UNUSED_VIEW_MS) fs.rmSync(join(root, name), { recursive: true, force: true });
  }
  const recent = projects.slice(0, RECENT_VIEWS).flatMap(({ stamp }) => readStamp(stamp)?.project ?? []);
  return [undefined, ...recent].flatMap((project) => {
    const other = viewPlace({ ...place, project });
    try {
      return isFresh(other) ? [] : settle(new Session(other), {}).notices;
    } catch (error) {
      // That project's own next run meets the same fault, and reports it there.
      if (project) return [];
      throw error;
    }
  });
}

/** Syncs, runs `work` under the lock, and rebuilds what derives from the result. A dry run does all but write. */
export function transact<T>(
  place: Place,
  options: SessionOptions,
  work: (session: Session) => T,
): { value: T; notices: string[] } {
  if (options.dryRun) {
    const session = new Session(place, options);
    return { value: work(session), notices: [] };
  }
  return withLock(place, () => {
    const session = new Session(place, options);
    const value = work(session);
    session.commit();
    const notices = [...settle(session, options).notices, ...refreshOtherViews(place)];
    return { value, notices };
  });
}

/** The same look at things, for a command that only reports. */
export function inspect(place: Place): Session {
  return new Session(place, { dryRun: true });
}

/** Rebuilds this place's view. Where nothing can be written, it is built in memory for this run alone. */
export function refresh(place: Place): Refreshed {
  try {
    return withLock(place, () => {
      // Another process may have done it while this one waited.
      const view = isFresh(place) ? readView(place) : undefined;
      if (view) return { view, notices: [] };
      const refreshed = settle(new Session(place), {});
      // Nobody asked for this sync, and its output may go to Claude rather than to the user.
      queueNotices(place, refreshed.notices);
      return refreshed;
    });
  } catch (error) {
    if (!CANNOT_WRITE.test(errorCode(error) ?? '')) throw error;
    return {
      view: buildView(inspect(place)),
      unsaved: true,
      notices: [`The index could not be saved: ${describeError(error)}`],
    };
  }
}
