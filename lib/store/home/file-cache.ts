// What was learnt of each file, so that a transaction reads, hashes and parses only the files that have changed.
// It is saved as lines that are only appended to, each with its checksum, and rewritten once most of them are outdated.
import fs from 'node:fs';
import { version as release } from '../../../package.json';
import type { UpstreamFile } from '../../catalog/upstream.ts';
import type { Context } from '../../platform/context.ts';
import { readIfFile, writeAtomic } from '../../platform/files.ts';
import { signatureOf, statOrMissing } from '../../platform/fingerprint.ts';
import { noteGarbage } from '../../platform/memory.ts';
import { cachePath, contentHash, digest } from '../../platform/paths.ts';
import { INDEX_VERSION } from '../../search/index-format.ts';
import { Content, type FactStore, type Facts } from './content.ts';

/** Raise the first number when the same bytes come to be parsed or described differently within one release. */
export const FACTS_VERSION = `2 ${release} ${INDEX_VERSION}`;
const ROWS_PER_LINE = 1000;
const CHECKSUM_CHARS = 16;

type FileRow = [path: string, signature: number, hash: string];
type FactRow = [hash: string, facts: Facts];

interface Line {
  version: string;
  /** How many rows the file had when it was last rewritten. */
  compactRows: number;
  rows: (FileRow | FactRow)[];
}

/** A second write within one tick of the disk's clock can leave the signature as it was. Some disks tick in seconds. */
function isSettled(changedMs: number): boolean {
  return Date.now() - changedMs > (changedMs % 1000 === 0 ? 2000 : 20);
}

export class FileCache implements FactStore {
  private readonly files = new Map<string, FileRow>();
  private readonly facts = new Map<string, Facts>();
  private readonly unsaved = { paths: new Set<string>(), hashes: new Set<string>() };
  private savedRows = 0;
  /** Undefined while the saved file cannot be appended to. */
  private compactRows?: number;
  /** Of the saved file, as this process last saw it. */
  signature: number;

  constructor(readonly path: string) {
    this.signature = signatureOf(statOrMissing(path));
    try {
      this.load(readIfFile(path) ?? Buffer.alloc(0));
    } catch {
      // The lines before the fault are sound, and the rest is learnt again.
      this.compactRows = undefined;
    }
  }

  private load(bytes: Buffer): void {
    for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
      end = bytes.indexOf(10, start);
      const json = bytes.subarray(start + CHECKSUM_CHARS, end);
      if (end < 0 || digest(json) !== bytes.toString('latin1', start, start + CHECKSUM_CHARS))
        throw new Error('it is damaged');
      const { version, compactRows, rows }: Line = JSON.parse(json.toString());
      if (version !== FACTS_VERSION) throw new Error('it is of another version');
      for (const row of rows) {
        if (row.length === 3) this.files.set(row[0], row);
        else this.facts.set(row[0], row[1]);
      }
      this.savedRows += rows.length;
      this.compactRows = compactRows;
    }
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
    this.compactRows = undefined;
  }

  /** For a rebuild that is to trust nothing. */
  clear(): void {
    this.discard();
    this.facts.clear();
  }

  /** Forgets the files that have gone or changed, and what was learnt only of them. */
  private compact(): void {
    const { paths, hashes } = this.unsaved;
    for (const [path, signature, hash] of this.files.values()) {
      if (paths.has(path) || signatureOf(statOrMissing(path)) === signature) hashes.add(hash);
      else this.files.delete(path);
    }
    for (const hash of this.facts.keys()) if (!hashes.has(hash)) this.facts.delete(hash);
    for (const path of this.files.keys()) paths.add(path);
    this.savedRows = 0;
    this.compactRows = paths.size + hashes.size;
    writeAtomic(this.path, '', { permissions: 0o600 });
  }

  /** The caller holds the lock. */
  save(): void {
    const { paths, hashes } = this.unsaved;
    const isOurs = this.compactRows !== undefined && signatureOf(statOrMissing(this.path)) === this.signature;
    if (!isOurs || this.savedRows > (this.compactRows ?? 0) * 2 + ROWS_PER_LINE) this.compact();
    const rows: Line['rows'] = [
      ...[...paths].map((path) => this.files.get(path)).filter((row) => row !== undefined),
      ...[...hashes].map((hash): FactRow => [hash, this.factsOf(hash)]),
    ];
    for (let start = 0; start < rows.length; start += ROWS_PER_LINE) {
      const head = { version: FACTS_VERSION, compactRows: this.compactRows };
      const json = Buffer.from(JSON.stringify({ ...head, rows: rows.slice(start, start + ROWS_PER_LINE) }));
      fs.appendFileSync(this.path, Buffer.concat([Buffer.from(digest(json)), json, Buffer.from('\n')]));
    }
    this.savedRows += rows.length;
    paths.clear();
    hashes.clear();
    this.signature = signatureOf(statOrMissing(this.path));
  }
}

let opened: FileCache | undefined;

/** The cache in the user's home. A process loads it again only when another has written it. */
export function openFileCache(context: Context): FileCache {
  const path = cachePath(context, 'files.log');
  if (opened?.path !== path || opened.signature !== signatureOf(statOrMissing(path))) opened = new FileCache(path);
  return opened;
}
