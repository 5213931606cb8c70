import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Kind } from '../catalog/record.ts';
import type { Context } from '../platform/context.ts';

/** Where and when a line of a transcript was written. Times are in milliseconds. */
interface Moment {
  at: number;
  conversation: string;
  /** The folder that the conversation started in. */
  folder?: string;
}

/**
 * What a line of a transcript says. An `id` is the same wherever the client has copied that line to. A use is a call,
 * which may yet fail, unless `hasRun` says that the client ran it under exactly this name.
 */
export type HistoryEntry =
  | ({ event: 'used'; id: string; kind: Kind; name: string; hasRun?: boolean } & Moment)
  | ({ event: 'request'; id: string } & Moment)
  /** The size of a request's system prompt and tools. */
  | { event: 'base'; bytes: number; conversation: string }
  | { event: 'ended'; id: string; at: number }
  | { event: 'failed'; id: string };

/** A count that the client keeps itself. It covers uses that the transcripts also show. */
export interface ClientTotal {
  kind: Kind;
  name: string;
  uses: number;
  lastUsed?: number;
}

export interface Transcript {
  path: string;
  modified: number;
}

/** A client's own record of past conversations: files of JSON lines, which grow at the end. */
export interface History {
  transcripts(context: Context): string[];
  /** Only a line that holds one of these is parsed. */
  marks: string[];
  entriesIn(line: Record<string, unknown>, transcript: Transcript): HistoryEntry[];
  totals(context: Context): ClientTotal[];
}

/** The paths below a folder whose names match. A folder that cannot be read costs only itself. */
export function transcriptsBelow(folder: string, name: RegExp): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return name.test(entry.name) ? path : entry.isDirectory() ? transcriptsBelow(path, name) : [];
    });
  } catch {
    return [];
  }
}
