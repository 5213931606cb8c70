// Releases 0.1 and 0.2 counted by uid, in usage.jsonl, runs/ and conversations/*.suggested.
import type { Database } from 'bun:sqlite';
import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { asObject, readObject } from '../../platform/json.ts';
import { readLines } from '../../platform/json-lines.ts';
import { digest, statePath } from '../../platform/paths.ts';
import { savedIndex } from '../index/registry-index.ts';
import { clientName } from '../use/record.ts';

interface OldEvent {
  at: number;
  event: 'suggested' | 'started' | 'ended' | 'read';
  agent?: string;
  run?: string;
}

function filesIn(context: Context, name: string, ending: string): string[] {
  const folder = statePath(context, name);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).sort() : [];
  return names.filter((file) => file.endsWith(ending)).map((file) => statePath(context, name, file));
}

/** Saves the events with `uid` for their kind, until their names are known. Returns the files that had any. */
function takeEvents(database: Database, context: Context): string[] {
  const add = database.query(`
    INSERT OR IGNORE INTO events (id, event, origin, kind, name, at, conversation)
    VALUES (?, ?, 'carried', 'uid', ?, ?, ?)`);
  const end = database.query('UPDATE events SET ended = ? WHERE id = ?');
  const paths = [
    statePath(context, 'usage.jsonl'),
    ...filesIn(context, 'runs', ''),
    ...filesIn(context, 'conversations', '.suggested'),
  ];
  return paths.filter((path) => {
    // Such a file is named by the digest of its conversation.
    const conversation = basename(dirname(path)) === 'conversations' ? basename(path, '.suggested') : null;
    const events = readLines<OldEvent>(path).filter(({ at, agent, run }) => Number.isFinite(at) && (agent || run));
    for (const [position, { at, event, agent, run }] of events.entries()) {
      const id = run ? String(run) : `note ${digest(`${basename(path)} ${position} ${at}`)}`;
      if (event === 'ended') end.run(at, id);
      else if (agent) add.run(id, event === 'suggested' ? event : 'used', String(agent), at, conversation);
    }
    return events.length > 0;
  });
}

/** A skill of another project is named once an update runs there. */
function nameEvents(database: Database, context: Context): void {
  if (!database.query("SELECT 1 FROM events WHERE kind = 'uid'").get()) return;
  const rename = database.query("UPDATE events SET kind = ?, name = ? WHERE kind = 'uid' AND name = ?");
  for (const record of savedIndex(context)?.agents('all') ?? [])
    rename.run(record.kind, clientName(record), record.internal.uid);
  for (const path of filesIn(context, 'history', '.json')) {
    for (const [uid, known] of Object.entries(readObject(path))) {
      const { id } = asObject(known);
      if (typeof id === 'string') rename.run('agent', id, uid);
    }
  }
}

/** Returns the old files, which the caller removes once the record is saved. */
export function carryOverCounts(database: Database, context: Context): string[] {
  const taken = takeEvents(database, context);
  nameEvents(database, context);
  return taken;
}
