// Brings the record of use up to date, from the clients' histories and from what `recordUse` has left.
import type { Database } from 'bun:sqlite';
import fs from 'node:fs';
import { HISTORIES } from '../../clients/histories.ts';
import type { History } from '../../clients/history.ts';
import type { Context } from '../../platform/context.ts';
import { errorCode } from '../../platform/errors.ts';
import { canWrite, writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { LockBusy, withLockAt } from '../../platform/lock.ts';
import { carryOverCounts } from '../migrations/use-counts.ts';
import { withCopyOfRecord, withRecord } from './database.ts';
import { lookupIn, projectKey, type Report, summaryPath, USE_VERSION, type UseLookup, usePath } from './record.ts';
import { countsByProject, type Run, runsIn, type UseOverview, useOverview } from './summary.ts';
import { readTranscripts } from './transcripts.ts';

const LONGEST_WAIT_MS = 120_000;
/** A report that does not parse is still being written, or else damaged. */
const WRITING_MS = 60_000;

export interface UpdateOptions {
  /** Stop reading transcripts after this long. The next update goes on from there. */
  withinMs?: number;
  /** Work in memory, and write nothing. */
  dryRun?: boolean;
}

export interface Updated extends UseOverview {
  use: UseLookup;
  /** False when time ran out before every transcript was read. */
  isComplete: boolean;
}

/** Returns the files that are done with. */
function readReports(database: Database, context: Context): string[] {
  const folder = usePath(context, 'inbox');
  const addEvent = database.query(`
    INSERT OR IGNORE INTO events (id, event, origin, kind, name, at, conversation, project)
    VALUES (?, ?, 'report', ?, ?, ?, ?, ?)`);
  const addSaving = database.query(`
    INSERT INTO savings (conversation, tokens, counted_to) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET tokens = ?2`);
  return (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []).flatMap((file) => {
    const path = usePath(context, 'inbox', file);
    const { version, at = 0, project, events = [] }: Partial<Report> = readObject(path);
    if (version === undefined) return context.now().getTime() - Number.parseInt(file, 10) < WRITING_MS ? [] : path;
    if (version !== USE_VERSION) return [];
    for (const [position, entry] of events.entries()) {
      if (entry.event === 'saving') {
        addSaving.run(entry.conversation, entry.tokens, at);
        continue;
      }
      const { event, kind, name, conversation = null } = entry;
      // A suggestion counts once in a conversation, though compaction lets it be made again.
      const id = event === 'suggested' && conversation ? `${conversation} ${kind} ${name}` : `${file} ${position}`;
      addEvent.run(`note ${id}`, event, kind, name, at, conversation, project ?? null);
    }
    return path;
  });
}

function readTotals(database: Database, context: Context, history: History): void {
  // A total outlives the client's file, which may be reset or caught half written.
  const save = database.query(`
    INSERT INTO totals VALUES (?1, ?2, ?3, ?4)
    ON CONFLICT DO UPDATE SET uses = max(uses, ?3), last_used = coalesce(?4, last_used)`);
  for (const { kind, name, uses, lastUsed } of history.totals(context)) save.run(kind, name, uses, lastUsed ?? null);
}

function update(database: Database, context: Context, deadline: number, isSaved: boolean): Updated {
  const { taken, isComplete } = database.transaction(() => {
    const taken = [...carryOverCounts(database, context), ...readReports(database, context)];
    for (const history of HISTORIES) readTotals(database, context, history);
    return { taken, isComplete: readTranscripts(database, context, deadline) };
  })();
  const summaries = countsByProject(database);
  if (isSaved) {
    for (const [key, counts] of summaries)
      writeIfChanged(summaryPath(context, key), JSON.stringify({ version: USE_VERSION, counts }));
    for (const path of taken) fs.rmSync(path, { force: true });
  }
  const project = projectKey(context.project);
  const use = lookupIn(summaries.get('all') ?? {}, summaries.get(project ?? ''));
  return { use, isComplete, ...useOverview(database, project) };
}

/** Catches up, and returns the record. Where it cannot be saved now, as on a full disk, the work is done in memory. */
export function updateUse(context: Context, { withinMs = Infinity, dryRun }: UpdateOptions = {}): Updated {
  const deadline = performance.now() + withinMs;
  const inMemory = (): Updated => withCopyOfRecord(context, (copy) => update(copy, context, deadline, false));
  if (dryRun || !canWrite(usePath(context))) return inMemory();
  try {
    fs.mkdirSync(usePath(context), { recursive: true, mode: 0o700 });
    return withLockAt(usePath(context, 'lock'), Math.min(withinMs, LONGEST_WAIT_MS), () =>
      withRecord(context, (database) => update(database, context, deadline, true)),
    );
  } catch (error) {
    if (error instanceof LockBusy || errorCode(error)) return inMemory();
    throw error;
  }
}

/** The agents' runs up to now, oldest first. */
export function readRuns(context: Context): Run[] {
  updateUse(context);
  return withCopyOfRecord(context, runsIn);
}
