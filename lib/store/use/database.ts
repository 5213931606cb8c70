// The record's tables. They hold names, counts and dates; paths and conversations are there only as digests.
import { Database } from 'bun:sqlite';
import fs from 'node:fs';
import type { Context } from '../../platform/context.ts';
import { errorCode } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { USE_VERSION, usePath } from './record.ts';

/** An event's `origin` is `transcript`, `report` (from `recordUse`) or `carried` (from an earlier release's counts). */
const TABLES = `
  CREATE TABLE IF NOT EXISTS events (
    id TEXT PRIMARY KEY, event TEXT, origin TEXT, kind TEXT, name TEXT, at INTEGER, conversation TEXT, project TEXT,
    has_run INTEGER DEFAULT 0, ended INTEGER
  );
  CREATE INDEX IF NOT EXISTS events_by_name ON events (kind, name, conversation);
  CREATE TABLE IF NOT EXISTS totals (kind TEXT, name TEXT, uses INTEGER, last_used INTEGER, PRIMARY KEY (kind, name));
  CREATE TABLE IF NOT EXISTS conversations (id TEXT PRIMARY KEY, project TEXT, first INTEGER, last INTEGER);
  CREATE TABLE IF NOT EXISTS bases (conversation TEXT PRIMARY KEY, bytes INTEGER);
  CREATE TABLE IF NOT EXISTS savings (
    conversation TEXT PRIMARY KEY, tokens INTEGER, counted_to INTEGER, last_request TEXT, requests INTEGER DEFAULT 0
  );
  CREATE TABLE IF NOT EXISTS transcripts (id TEXT PRIMARY KEY, size INTEGER, modified REAL, read_to INTEGER);
  PRAGMA user_version = ${USE_VERSION};`;

function prepared(database: Database, path: string): Database {
  try {
    database.run('PRAGMA busy_timeout = 5000');
    const version = database.query('PRAGMA user_version').values()[0]?.[0];
    refuseNewer(path, { version }, USE_VERSION);
    if (version === 0) database.run(TABLES);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(errorCode(error) ?? '');

/** Runs `work` on the saved record. A damaged one is kept aside, and the clients' histories fill a new one. */
export function withRecord<T>(context: Context, work: (database: Database) => T): T {
  const path = usePath(context, 'use.sqlite');
  const run = (): T => {
    using database = prepared(new Database(path), path);
    return work(database);
  };
  try {
    return run();
  } catch (error) {
    if (!isDamage(error)) throw error;
    fs.renameSync(path, `${path}.damaged`);
    return run();
  }
}

/** Runs `work` on a copy in memory, so that nothing is written. */
export function withCopyOfRecord<T>(context: Context, work: (database: Database) => T): T {
  const path = usePath(context, 'use.sqlite');
  const run = (bytes?: Buffer): T => {
    using database = prepared(bytes?.length ? Database.deserialize(bytes) : new Database(), path);
    return work(database);
  };
  try {
    return run(readIfFile(path));
  } catch (error) {
    if (!isDamage(error)) throw error;
    return run();
  }
}
