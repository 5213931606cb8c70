import { Database } from 'bun:sqlite';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from './context.ts';
import { errorCode, RegistryError } from './errors.ts';
import { homeDir } from './paths.ts';

const WAIT_MS = 120_000;

export class LockBusy extends RegistryError {}

function acquire(path: string, waitMs: number): Database {
  fs.mkdirSync(dirname(path), { recursive: true });
  // The file is always empty. It is not opened otherwise, as closing any descriptor of it would drop the lock.
  if (fs.statSync(path, { throwIfNoEntry: false })?.size !== 0) fs.writeFileSync(path, '');
  fs.accessSync(path, fs.constants.W_OK);
  const database = new Database(path);
  try {
    database.run(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
    return database;
  } catch (error) {
    database.close();
    if (errorCode(error) !== 'SQLITE_BUSY') throw error;
    throw new LockBusy(`${path}: another agent-registry has held this lock for ${waitMs / 1000} s; try again later`);
  }
}

/** SQLite is here for its file lock alone: the kernel holds it, so it ends with the process. */
export function withLockAt<T>(path: string, waitMs: number, work: () => T): T {
  const database = acquire(path, waitMs);
  try {
    return work();
  } finally {
    database.close();
  }
}

/** Runs `work` as the only writer of any of this user's homes. */
export function withLock<T>(context: Context, work: () => T, waitMs = WAIT_MS): T {
  return withLockAt(join(homeDir(context), 'state/lock'), waitMs, work);
}
