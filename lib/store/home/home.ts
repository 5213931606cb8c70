import fs from 'node:fs';
import { join, posix } from 'node:path';
import { slugify } from '../../agent/ids.ts';
import { confine } from '../../platform/boundary.ts';
import type { Context } from '../../platform/context.ts';
import { errorCode, RegistryError } from '../../platform/errors.ts';
import { readIfFile, removeEmptyFolders, removeFile, writeAtomic, writeIfChanged } from '../../platform/files.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { ignoreLines } from '../../platform/git-files.ts';
import { readJson, readObject } from '../../platform/json.ts';
import { LIMITS } from '../../platform/limits.ts';
import { contentHash, type HomeScope, homeDir, homeKey, statePath } from '../../platform/paths.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { recordProject } from '../state/known-projects.ts';
import {
  emptyManifest,
  MANIFEST_VERSION,
  type Manifest,
  type ManifestEntry,
  serializeManifest,
  validManifest,
} from './manifest.ts';
import { PathClaims } from './path-claims.ts';
import { salvageManifest } from './salvage.ts';

export interface Content {
  bytes: Uint8Array;
  hash: string;
  permissions?: number;
}

/** A private original gives a private copy. */
const permissionsFor = (content: Content): number => ((content.permissions ?? 0o644) & 0o666) | 0o600;

/** One home's manifest and files. Changes gather in memory until `commit`, which a dry run never reaches. */
export class Home {
  readonly dir: string;
  /** A project's home may come from anyone, so nothing it says may lead outside the project. */
  readonly boundary: string | undefined;
  readonly manifest: Manifest;
  /** The files in `agents/`, by path. */
  readonly contents = new Map<string, Content>();
  /** Entries for files that git ignores, and that this clone never had. They are someone else's to change. */
  readonly absent = new Set<ManifestEntry>();
  /** Where a damaged manifest is kept, when this run found one. */
  keptAside?: string;
  /** The manifest was damaged or deleted, so it may not know how a file came here. */
  lostRecord = false;
  exists: boolean;
  /** The manifest as it is on the disk. Undefined while that one is damaged. */
  private saved?: string;
  private taken?: PathClaims;
  private readonly ignores: string[] = [];
  private readonly strangers: string[] = [];
  private readonly writes = new Set<string>();
  private readonly removals = new Set<string>();
  private readonly toArchive = new Map<string, Content>();

  constructor(
    readonly context: Context,
    readonly scope: HomeScope,
    fingerprint: Fingerprint,
  ) {
    this.dir = homeDir(context, scope);
    this.boundary = scope === 'project' ? context.project : undefined;
    this.exists = fingerprint.add(this.at('manifest.json')) !== undefined;
    this.manifest = this.load();
  }

  /** A path in the home. */
  at(...parts: string[]): string {
    return confine(join(this.dir, ...parts), this.boundary);
  }

  live(): ManifestEntry[] {
    return this.manifest.entries.filter((entry) => !entry.archived && !entry.missing && !this.absent.has(entry));
  }

  /** Marks a file in `agents/` that no entry describes, so that nothing is written over it. */
  reserve(path: string): void {
    this.strangers.push(path);
  }

  /** Adds an entry at its own key, or near it when that path is taken. */
  add(fields: Omit<ManifestEntry, 'path' | 'hash'>, content: Content, wanted = fields.key): ManifestEntry {
    this.taken ??= new PathClaims([
      ...this.strangers,
      ...this.manifest.entries.flatMap((entry) => (entry.archived ? [] : entry.path)),
    ]);
    if (this.taken.size >= LIMITS.agents) {
      throw new RegistryError(`${this.dir} would hold more than the limit of ${LIMITS.agents} agents`);
    }
    let path = wanted;
    for (let n = 1; !this.taken.isFree(path); n++) {
      path = `${slugify(fields.source) ?? 'source'}${n > 1 ? `-${n}` : ''}/${wanted}`;
    }
    this.taken.add(path);
    const entry: ManifestEntry = { ...fields, path, hash: content.hash };
    this.manifest.entries.push(entry);
    this.put(entry, content);
    return entry;
  }

  put(entry: ManifestEntry, content: Content): void {
    entry.hash = content.hash;
    this.absent.delete(entry);
    this.contents.set(entry.path, content);
    this.writes.add(entry.path);
    this.removals.delete(entry.path);
  }

  /** Keeps a file of `agents/` out of git, as its original is. */
  ignore(entry: ManifestEntry): void {
    entry.ignored = true;
    this.ignores.push(...ignoreLines(entry.path));
  }

  /** Saves bytes under `archive/`, and returns their path below it. */
  keep(path: string, content: Content): string {
    const file = posix.join(content.hash.slice(0, 12), path);
    this.toArchive.set(file, content);
    return file;
  }

  /** Bytes that are on their way to the archive. */
  kept(file: string): Content | undefined {
    return this.toArchive.get(file);
  }

  /** Turns an entry into a tombstone. Its bytes go to the archive. */
  archive(entry: ManifestEntry, reason: NonNullable<ManifestEntry['archived']>['reason']): void {
    const content = this.contents.get(entry.path);
    if (content) {
      entry.hash = content.hash;
      entry.archived = { at: this.context.now().toISOString(), reason, file: this.keep(entry.path, content) };
      this.discard(entry.path);
    } else {
      this.forget([entry]);
    }
  }

  /** Removes a file of `agents/` whose bytes are safe elsewhere. */
  discard(path: string): void {
    this.contents.delete(path);
    this.writes.delete(path);
    this.removals.add(path);
  }

  /** Drops entries from the manifest, and leaves all files alone. */
  forget(entries: ManifestEntry[]): void {
    if (entries.length === 0) return;
    const gone = new Set(entries);
    this.manifest.entries = this.manifest.entries.filter((entry) => !gone.has(entry));
  }

  /**
   * Whether there was anything to write. The order is what makes a crash harmless: the archive before anything that
   * refers to it or overwrites what it keeps; the manifest before the files, so that no file appears unexplained.
   */
  commit(onFile?: () => void): boolean {
    const text = serializeManifest(this.manifest);
    const pending = [this.toArchive, this.writes, this.removals];
    if (text === this.saved && pending.every(({ size }) => size === 0)) return false;
    this.writeIgnores();
    for (const [file, content] of this.toArchive) {
      writeAtomic(this.at('archive', file), content.bytes, { permissions: permissionsFor(content), durable: true });
    }
    if (this.keptAside && !fs.existsSync(this.keptAside)) fs.copyFileSync(this.at('manifest.json'), this.keptAside);
    writeIfChanged(this.at('manifest.json'), text, { durable: true });
    writeIfChanged(this.backupPath(), text);
    if (this.boundary) recordProject(this.context);
    for (const path of this.removals) {
      removeFile(this.at('agents', path));
      removeEmptyFolders(this.at('agents'), path);
    }
    for (const path of this.writes) {
      const content = this.contents.get(path);
      if (content) writeAtomic(this.at('agents', path), content.bytes, { permissions: permissionsFor(content) });
      onFile?.();
    }
    for (const files of pending) files.clear();
    [this.saved, this.exists, this.taken] = [text, true, undefined];
    return true;
  }

  private writeIgnores(): void {
    if (this.ignores.length === 0) return;
    const earlier = readIfFile(this.at('.gitignore'))?.toString().trimEnd().split(/\r?\n/) ?? [];
    const known = new Set(earlier);
    const added = this.ignores.splice(0).filter((line) => !known.has(line));
    writeIfChanged(this.at('.gitignore'), `${[...earlier, ...added].join('\n')}\n`);
  }

  private backupPath(): string {
    return statePath(this.context, 'manifests', `${homeKey(this.context, this.scope)}.json`);
  }

  private asSaved(manifest: Manifest): Manifest {
    this.saved = serializeManifest(manifest);
    return manifest;
  }

  private load(): Manifest {
    const path = this.at('manifest.json');
    if (!this.exists && !fs.existsSync(this.at('agents'))) return this.asSaved(emptyManifest());
    let data: unknown;
    try {
      data = readJson(path);
    } catch (error) {
      // A file that cannot be opened just now is not a damaged one.
      if (errorCode((error as Error).cause) || !fs.statSync(path).isFile()) throw error;
    }
    refuseNewer(path, data, MANIFEST_VERSION);
    const manifest = validManifest(data);
    if (manifest) return this.asSaved(manifest);

    const damaged = this.exists ? fs.readFileSync(path) : undefined;
    if (damaged) this.keptAside = this.at(`manifest.damaged-${contentHash(damaged).slice(0, 8)}.json`);
    // Only a home that has held agents has lost a record of them.
    const { agents } = readObject(this.at('references/registry.json'));
    this.lostRecord = this.exists || (Array.isArray(agents) && agents.length > 0);
    const salvaged = salvageManifest(damaged?.toString() ?? '', readObject(this.backupPath()), (file) => this.at(file));
    return this.exists || salvaged.entries.length > 0 ? salvaged : this.asSaved(salvaged);
  }
}
