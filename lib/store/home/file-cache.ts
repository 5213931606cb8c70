// What was learnt of each file, so that a transaction reads, hashes and parses only the files that have changed.
import { Database } from 'bun:sqlite';
import fs from 'node:fs';
import { version as release } from '../../../package.json';
import type { UpstreamFile } from '../../catalog/upstream.ts';
import type { Context } from '../../platform/context.ts';
import { writeAtomic } from '../../platform/files.ts';
import { signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { noteGarbage } from '../../platform/memory.ts';
import { cachePath, contentHash } from '../../platform/paths.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { Content, type FactStore, type Facts } from './content.ts';

/** Raise the first number when the same bytes come to be parsed or described differently within one release. */
export const FACTS_VERSION = `3 ${release} ${INDEX_VERSION}`;
const LEAST_ROWS_TO_COMPACT = 1000;

const TABLES = `
  CREATE TABLE IF NOT EXISTS about (version TEXT PRIMARY KEY, rows_when_compacted INTEGER);
  CREATE TABLE IF NOT EXISTS files (path TEXT PRIMARY KEY, signature REAL, hash TEXT) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS facts (hash TEXT PRIMARY KEY, json TEXT)`;

type FileRow = [path: string, signature: number, hash: string];

/** A second write within one tick of the disk's clock can leave the signature as it was. Some disks tick in seconds. */
function isSettled(changedMs: number): boolean {
  return Date.now() - changedMs > (changedMs % 1000 === 0 ? 2000 : 20);
}

export class FileCache implements FactStore {
  private readonly files = new Map<string, FileRow>();
  private readonly facts = new Map<string, Facts>();
  private readonly unsaved = { paths: new Set<string>(), hashes: new Set<string>() };
  /** Undefined while the saved database cannot be added to. */
  private rowsWhenCompacted?: number;
  /** Of the saved database, as this process last saw it. */
  signature: number;

  constructor(readonly path: string) {
    this.signature = signatureOf(statOrMissing(path));
    try {
      this.load();
    } catch {
      // It is missing, damaged or being written, and everything can be learnt again.
      this.clear();
    }
  }

  private load(): void {
    using database = new Database(this.path, { readonly: true });
    database.run('BEGIN');
    const [about] = database.query('SELECT rows_when_compacted FROM about WHERE version = ?').values(FACTS_VERSION);
    if (!about) return;
    for (const row of database.query('SELECT * FROM files').values() as FileRow[]) this.files.set(row[0], row);
    for (const { hash, json } of database.query<{ hash: string; json: string }, []>('SELECT * FROM facts').iterate())
      this.facts.set(hash, JSON.parse(json));
    this.rowsWhenCompacted = Number(about[0]);
  }

  get size(): number {
    return this.files.size;
  }

  /** The hash of a file that has not changed since it was last read. */
  knownHash({ path, read }: UpstreamFile): string | undefined {
    const row = this.files.get(path);
    return row && row[1] === read.signature ? row[2] : undefined;
  }

  /** A file's content. The file is read now only if it is new or has changed. */
  contentOf(file: UpstreamFile): Content {
    const { path, permissions, read } = file;
    const known = this.knownHash(file);
    if (known) return new Content(file, known, permissions, this);
    const settled = read.changedMs !== undefined && isSettled(read.changedMs);
    const bytes = read();
    noteGarbage(bytes.length);
    const hash = contentHash(bytes);
    if (settled && read.signature) this.note(path, read.signature, hash);
    return new Content(file, hash, permissions, this, bytes);
  }

  note(path: string, signature: number, hash: string): void {
    this.files.set(path, [path, signature, hash]);
    this.unsaved.paths.add(path);
  }

  factsOf(hash: string): Facts {
    let facts = this.facts.get(hash);
    if (!facts) {
      facts = {};
      this.facts.set(hash, facts);
    }
    return facts;
  }

  markChanged(hash: string): void {
    this.unsaved.hashes.add(hash);
  }

  /** Facts stay, since they go by hash. What can be wrong is which file has which. */
  discard(): void {
    this.files.clear();
    this.rowsWhenCompacted = undefined;
  }

  /** For a rebuild that is to trust nothing. */
  clear(): void {
    this.discard();
    this.facts.clear();
  }

  /** Forgets the files that have gone or changed, and what was learnt only of them. The rest is saved afresh. */
  private compact(): void {
    const { paths, hashes } = this.unsaved;
    for (const [path, signature, hash] of this.files.values()) {
      if (paths.has(path) || signatureOf(statOrMissing(path)) === signature) hashes.add(hash);
      else this.files.delete(path);
    }
    for (const hash of this.facts.keys()) if (!hashes.has(hash)) this.facts.delete(hash);
    for (const path of this.files.keys()) paths.add(path);
    this.rowsWhenCompacted = paths.size + hashes.size;
    fs.rmSync(`${this.path}-journal`, { force: true });
    writeAtomic(this.path, '', { permissions: 0o600 });
  }

  /** The caller holds the lock. */
  save(): void {
    const { paths, hashes } = this.unsaved;
    const isOurs = this.rowsWhenCompacted !== undefined && signatureOf(statOrMissing(this.path)) === this.signature;
    const mostRows = (this.rowsWhenCompacted ?? 0) * 2 + LEAST_ROWS_TO_COMPACT;
    if (!isOurs || this.files.size + this.facts.size > mostRows) this.compact();
    using database = new Database(this.path);
    // A cache is not worth waiting for the disk.
    database.run(`PRAGMA busy_timeout = 10000; PRAGMA synchronous = OFF; BEGIN; ${TABLES}`);
    database.run('REPLACE INTO about VALUES (?, ?)', [FACTS_VERSION, this.rowsWhenCompacted ?? 0]);
    for (const row of [...paths].map((path) => this.files.get(path)))
      if (row) database.query('REPLACE INTO files VALUES (?, ?, ?)').run(...row);
    for (const hash of hashes)
      database.query('REPLACE INTO facts VALUES (?, ?)').run(hash, JSON.stringify(this.factsOf(hash)));
    database.run('COMMIT');
    paths.clear();
    hashes.clear();
    this.signature = signatureOf(statOrMissing(this.path));
  }
}

let opened: FileCache | undefined;

/** The cache in the user's home. A process loads it again only when another has written it. */
export function openFileCache(context: Context): FileCache {
  const path = cachePath(context, 'files.sqlite');
  if (opened?.path !== path || opened.signature !== signatureOf(statOrMissing(path))) opened = new FileCache(path);
  return opened;
}
