import fs from 'node:fs';
import { errorCode, RegistryError } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import { noteGarbage } from '../../platform/memory.ts';
import { contentHash } from '../../platform/paths.ts';

/** What has been worked out from some bytes, by topic. The values are JSON. */
export type Facts = Record<string, unknown>;

/** What a `Content` needs of the file cache. */
export interface FactStore {
  factsOf(hash: string): Facts;
  markChanged(hash: string): void;
  /** The cache has been caught out, so none of it can be trusted. */
  discard(): void;
}

/** A file no longer holds the bytes that the transaction took it to hold. */
export class FileChanged extends RegistryError {
  constructor(path: string) {
    super(`${path} changed while the registry was reading it. Nothing is lost; try again.`);
  }
}

/** The second try reads the changed file again. */
export function onceMoreIfChanged<T>(attempt: () => T): T {
  try {
    return attempt();
  } catch (error) {
    if (!(error instanceof FileChanged)) throw error;
    return attempt();
  }
}

/** Several steps in a row often need the same file. */
let lastRead: { content: Content; bytes: Uint8Array } | undefined;

/** A file's bytes, their SHA-256 and its mode. Bytes that are on the disk are read on demand, and checked each time. */
export class Content {
  readonly facts: Facts;

  constructor(
    private source: Uint8Array | { path: string; read(): Uint8Array },
    readonly hash: string,
    readonly permissions?: number,
    private readonly store?: FactStore,
    justRead?: Uint8Array,
  ) {
    this.facts = store?.factsOf(hash) ?? {};
    if (justRead) lastRead = { content: this, bytes: justRead };
  }

  /** The file that the bytes are read from, if any. */
  get path(): string | undefined {
    return this.source instanceof Uint8Array ? undefined : this.source.path;
  }

  get bytes(): Uint8Array {
    if (lastRead?.content !== this) lastRead = { content: this, bytes: this.verify() };
    return lastRead.bytes;
  }

  /** Reads the bytes afresh. Throws `FileChanged` unless they are the ones that `hash` stands for. */
  verify(): Uint8Array {
    const { source } = this;
    if (source instanceof Uint8Array) return source;
    try {
      const bytes = source.read();
      noteGarbage(bytes.length);
      if (contentHash(bytes) === this.hash) return bytes;
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
    this.store?.discard();
    throw new FileChanged(source.path);
  }

  /** From now on the bytes are read from this copy, as the original may be about to go. */
  readFrom(path: string): void {
    this.source = { path, read: () => fs.readFileSync(path) };
  }

  /** Works something out once for these bytes. `topic` must name all else that the result depends on. */
  remember<T>(topic: string, compute: () => T): T {
    if (!(topic in this.facts)) {
      // The copy is what a later run will load. It also cuts any tie between a substring and the whole file's text.
      this.facts[topic] = JSON.parse(JSON.stringify(compute() ?? null));
      this.store?.markChanged(this.hash);
    }
    return (this.facts[topic] ?? undefined) as T;
  }
}

export function contentOf(bytes: Uint8Array, permissions?: number): Content {
  return new Content(bytes, contentHash(bytes), permissions);
}

/** Undefined when there is no regular file at the path. */
export function contentAt(path: string): Content | undefined {
  const bytes = readIfFile(path);
  return bytes && contentOf(bytes, fs.statSync(path).mode & 0o777);
}

/** The content with LF line ends if that has a recorded hash, which means that a checkout converted them. */
export function asRecorded(content: Content, recorded: Set<string>): Content {
  if (recorded.size === 0 || recorded.has(content.hash)) return content;
  const lf = contentOf(Buffer.from(Buffer.from(content.bytes).toString('latin1').replaceAll('\r\n', '\n'), 'latin1'));
  return recorded.has(lf.hash) ? lf : content;
}
