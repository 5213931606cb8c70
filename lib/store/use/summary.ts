// What the record's events add up to.
import type { Database } from 'bun:sqlite';
import type { Kind } from '../../catalog/record.ts';
import type { Summary } from './record.ts';

/** A use that an earlier release counted is the same as one in a transcript within this time. */
const SAME_USE_MS = 10_000;

/** Each use once, with its project. */
const USES = `
  SELECT e.id, kind, name, at, ended, origin, coalesce(e.project, c.project) AS project
  FROM events e LEFT JOIN conversations c ON c.id = e.conversation
  WHERE event = 'used' AND NOT (origin = 'carried' AND EXISTS (
    SELECT 1 FROM events t WHERE t.kind = e.kind AND t.name = e.name AND t.origin = 'transcript'
      AND abs(t.at - e.at) < ${SAME_USE_MS}))`;

/** The client's own total covers the uses in its transcripts, so the larger counts. It knows nothing of reported ones. */
const EVERYWHERE = `
  SELECT kind || ' ' || name, max(sum(total), sum(seen)) + sum(reported), max(last), sum(suggested), sum(taken) FROM (
    SELECT kind, name, uses AS total, 0 AS seen, 0 AS reported, last_used AS last, 0 AS suggested, 0 AS taken FROM totals
    UNION ALL SELECT kind, name, 0, origin != 'report', origin = 'report', at, 0, 0 FROM (${USES})
    UNION ALL SELECT kind, name, 0, 0, 0, NULL, 1, EXISTS (
      SELECT 1 FROM events u
      WHERE u.kind = s.kind AND u.name = s.name AND u.conversation = s.conversation AND u.event = 'used' AND u.at >= s.at
    ) FROM events s WHERE event = 'suggested'
  ) GROUP BY kind, name`;

const BY_PROJECT = `
  SELECT project, kind || ' ' || name, count(*), max(at) FROM (${USES}) WHERE project IS NOT NULL GROUP BY 1, 2`;

function countsOf(rows: unknown[][]): Summary['counts'] {
  return Object.fromEntries(rows.map(([key, ...counts]) => [key, counts]));
}

/** The counts of each project by its key, and under `all` those of every project together. */
export function countsByProject(database: Database): Map<string, Summary['counts']> {
  const projects = Map.groupBy(database.query(BY_PROJECT).values(), ([project]) => String(project));
  return new Map([
    ['all', countsOf(database.query(EVERYWHERE).values())],
    ...[...projects].map(([project, rows]) => [project, countsOf(rows.map((row) => row.slice(1)))] as const),
  ]);
}

/** The first and the last time that the record knows of. */
export interface Period {
  first: number;
  last: number;
}

export interface UseOverview {
  /** How far the record reaches for each kind, and for this project. A client's own totals may reach further back. */
  periods: Partial<Record<Kind | 'here', Period>>;
  /** The system prompt and tools of the latest conversation, in this project if it has had one. */
  baseBytes?: number;
  /** Tokens kept out of the main conversations' requests, and how many requests those were. */
  saved: { tokens: number; requests: number };
}

export function useOverview(database: Database, project: string | undefined): UseOverview {
  const periodOf = (times: string, value: string): Period | undefined =>
    database
      .query<Period, [string]>(`SELECT min(first) AS first, max(last) AS last FROM (${times}) HAVING count(first) > 0`)
      .get(value) ?? undefined;
  const everywhere = `
    SELECT first, last FROM conversations
    UNION ALL SELECT at, at FROM events WHERE event = 'used'
    UNION ALL SELECT last_used, last_used FROM totals WHERE kind = ?`;
  const saved = 'SELECT total(tokens * requests) AS tokens, total(requests) AS requests FROM savings';
  const base = 'SELECT bytes FROM bases JOIN conversations ON id = conversation ORDER BY project IS ? DESC, first DESC';
  return {
    baseBytes: database.query<{ bytes: number }, [string | null]>(base).get(project ?? null)?.bytes,
    periods: {
      agent: periodOf(everywhere, 'agent'),
      skill: periodOf(everywhere, 'skill'),
      here: periodOf('SELECT first, last FROM conversations WHERE project = ?', project ?? ''),
    },
    saved: database.query(saved).get() as UseOverview['saved'],
  };
}

/** One run of an agent. */
export interface Run {
  id: string;
  name: string;
  at: number;
  ended: number | null;
}

/** Oldest first. A use that is no run, such as a `get`, has an id that starts with "note". */
export function runsIn(database: Database): Run[] {
  const runs = `SELECT id, name, at, ended FROM (${USES}) WHERE kind = 'agent' AND id NOT LIKE 'note %' ORDER BY at`;
  return database.query<Run, []>(runs).all();
}
