// Reads what a client has added to its transcripts since the last time.
import type { Database } from 'bun:sqlite';
import { HISTORIES } from '../../clients/histories.ts';
import type { History, HistoryEntry, Transcript } from '../../clients/history.ts';
import { type Context, locate } from '../../platform/context.ts';
import { errorCode } from '../../platform/errors.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';
import { noteGarbage } from '../../platform/memory.ts';
import { digest } from '../../platform/paths.ts';
import { linesFrom } from './lines.ts';
import { projectKey } from './record.ts';

const NAME_CHARS = 200;
/** Parsing a line leaves about this many times its size behind. */
const GARBAGE_PER_BYTE = 3;

interface Progress {
  id: string;
  size: number;
  modified: number;
  read_to: number;
}

interface Changed extends Omit<Progress, 'read_to'> {
  history: History;
  path: string;
  from: number;
}

/** Returns a function that saves an entry. Saving one twice changes nothing, so copies and second readings are safe. */
function entrySaver(database: Database, context: Context): (entry: HistoryEntry) => void {
  const projects = new Map<string, string | undefined>();
  const projectOf = (folder: string): string | undefined => {
    if (!projects.has(folder)) projects.set(folder, projectKey(locate(context.env, folder).project));
    return projects.get(folder);
  };
  const failed = database.query('DELETE FROM events WHERE id = ? AND NOT has_run');
  const ended = database.query('UPDATE events SET ended = coalesce(ended, ?) WHERE id = ?');
  const sized = database.query('INSERT OR IGNORE INTO bases VALUES (?, ?)');
  const active = database.query(`
    INSERT INTO conversations VALUES (?1, ?2, ?3, ?3)
    ON CONFLICT DO UPDATE SET project = coalesce(project, ?2), first = min(first, ?3), last = max(last, ?3)`);
  // The client writes one row for each block of an answer.
  const requested = database.query(`
    UPDATE savings SET requests = requests + (last_request IS NOT ?3), last_request = ?3, counted_to = ?2
    WHERE conversation = ?1 AND counted_to < ?2`);
  const used = database.query(`
    INSERT INTO events (id, event, origin, kind, name, at, conversation, has_run)
    VALUES (?1, 'used', 'transcript', ?2, ?3, ?4, ?5, ?6)
    ON CONFLICT DO UPDATE SET at = min(at, ?4), name = iif(?6, ?3, name), has_run = max(has_run, ?6)`);

  return (entry) => {
    if (entry.event === 'base') return void sized.run(digest(entry.conversation), entry.bytes);
    const id = digest(entry.id);
    if (entry.event === 'failed') return void failed.run(id);
    if (entry.event === 'ended') return void ended.run(entry.at, id);
    const { at, folder } = entry;
    const conversation = digest(entry.conversation);
    if (folder) active.run(conversation, projectOf(folder) ?? null, at);
    if (entry.event === 'request') requested.run(conversation, at, id);
    else if (entry.name.length <= NAME_CHARS) used.run(id, entry.kind, entry.name, at, conversation, !!entry.hasRun);
  };
}

function entriesOf(line: Buffer, marks: Buffer[], history: History, transcript: Transcript): HistoryEntry[] {
  if (!marks.some((mark) => line.includes(mark))) return [];
  noteGarbage(line.length * GARBAGE_PER_BYTE);
  try {
    return history.entriesIn(asObject(JSON.parse(line.toString().trim())), transcript);
  } catch {
    return [];
  }
}

/** The transcripts with something to read, the newest first. Those that the clients have deleted are forgotten. */
function changedTranscripts(database: Database, context: Context): Changed[] {
  const saved = database.query<Progress, []>('SELECT * FROM transcripts').all();
  const known = new Map(saved.map((progress) => [progress.id, progress]));
  const changed = HISTORIES.flatMap((history) =>
    history.transcripts(context).flatMap((path) => {
      const [id, stats] = [digest(path), statOrMissing(path)];
      const before = known.get(id);
      known.delete(id);
      if (!stats?.isFile() || (before?.size === stats.size && before.modified === stats.mtimeMs)) return [];
      // A file that has not grown was rewritten.
      const from = before && before.size < stats.size ? before.read_to : 0;
      return { history, id, path, size: stats.size, modified: stats.mtimeMs, from };
    }),
  );
  for (const id of known.keys()) database.query('DELETE FROM transcripts WHERE id = ?').run(id);
  return changed.sort((a, b) => b.modified - a.modified);
}

/** Reads until `deadline`, by `performance.now()`. Returns whether it read everything. */
export function readTranscripts(database: Database, context: Context, deadline: number): boolean {
  const save = entrySaver(database, context);
  const noteProgress = database.query('INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?)');
  for (const { history, id, path, size, modified, from } of changedTranscripts(database, context)) {
    const marks = history.marks.map((mark) => Buffer.from(mark));
    const transcript = { path, modified: Math.round(modified) };
    let readTo = from;
    try {
      for (const { line, next } of linesFrom(path, from)) {
        for (const entry of entriesOf(line, marks, history, transcript)) save(entry);
        readTo = next;
        if (performance.now() < deadline) continue;
        noteProgress.run(id, readTo, 0, readTo);
        return false;
      }
    } catch (error) {
      // A transcript that cannot be read is tried again next time.
      if (errorCode(error)?.startsWith('E')) continue;
      throw error;
    }
    noteProgress.run(id, size, modified, readTo);
  }
  return true;
}
