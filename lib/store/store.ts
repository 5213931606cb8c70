import fs from 'node:fs';
import { join, posix } from 'node:path';
import { errorCode, RegistryError } from '../agent/errors.ts';
import { slugify } from '../agent/ids.ts';
import { LIMITS } from '../agent/limits.ts';
import { confine } from '../sources/boundary.ts';
import type { Place } from '../sources/place.ts';
import { readJson, readObject } from '../sources/read.ts';
import type { Watch } from '../sources/watch.ts';
import { removeFile, writeAtomic, writeIfChanged } from '../sources/write.ts';
import {
  type Entry,
  emptyManifest,
  MANIFEST_VERSION,
  type Manifest,
  salvageManifest,
  serializeManifest,
  validManifest,
} from './manifest.ts';
import { contentHash, type HomeScope, homeDir, homeKey, statePath } from './paths.ts';
import { refuseNewer } from './versions.ts';

export interface Content {
  bytes: Uint8Array;
  hash: string;
  permissions?: number;
}

/** A private original gives a private copy. */
const permissionsFor = (content: Content): number => ((content.permissions ?? 0o644) & 0o666) | 0o600;

/** One home's manifest and files. Changes gather in memory until `commit`, which a dry run never reaches. */
export class Store {
  readonly dir: string;
  /** A project's home may come from anyone, so nothing it says may lead outside the project. */
  readonly boundary: string | undefined;
  readonly manifest: Manifest;
  /** The files in `agents/`, by path. */
  readonly contents = new Map<string, Content>();
  /** Where a damaged manifest is kept, when this run found one. */
  keptAside?: string;
  exists: boolean;
  private dirty = false;
  private taken?: Set<string>;
  private readonly strangers: string[] = [];
  private readonly writes = new Set<string>();
  private readonly removals = new Set<string>();
  private readonly keepsakes = new Map<string, Content>();

  constructor(
    private readonly place: Place,
    readonly scope: HomeScope,
    watch: Watch,
  ) {
    this.dir = homeDir(place, scope);
    this.boundary = scope === 'project' ? place.project : undefined;
    this.exists = watch.add(this.at('manifest.json')) !== undefined;
    this.manifest = this.load();
  }

  /** A path in the home. */
  at(...parts: string[]): string {
    return confine(join(this.dir, ...parts), this.boundary);
  }

  live(): Entry[] {
    return this.manifest.entries.filter((entry) => !entry.archived);
  }

  /** Call after changing the manifest or an entry directly. */
  touch(): void {
    this.dirty = true;
  }

  /** Marks a file in `agents/` that no entry describes, so that nothing is written over it. */
  reserve(path: string): void {
    this.strangers.push(path);
  }

  /** Adds an entry at its own key, or near it when that path is taken. */
  add(fields: Omit<Entry, 'path' | 'hash'>, content: Content, wanted = fields.key): Entry {
    this.taken ??= new Set([...this.strangers, ...this.live().map((entry) => entry.path)].map(foldPath));
    if (this.taken.size >= LIMITS.agents) {
      throw new RegistryError(`${this.dir} would hold more than the limit of ${LIMITS.agents} agents`);
    }
    let path = wanted;
    for (let n = 1; this.taken.has(foldPath(path)); n++) {
      path = `${slugify(fields.source) ?? 'source'}${n > 1 ? `-${n}` : ''}/${wanted}`;
    }
    this.taken.add(foldPath(path));
    const entry: Entry = { ...fields, path, hash: content.hash };
    this.manifest.entries.push(entry);
    this.put(entry, content);
    return entry;
  }

  put(entry: Entry, content: Content): void {
    entry.hash = content.hash;
    this.contents.set(entry.path, content);
    this.writes.add(entry.path);
    this.removals.delete(entry.path);
    this.touch();
  }

  /** Saves bytes under `archive/`, and returns their path below it. */
  keep(path: string, content: Content): string {
    const file = posix.join(content.hash.slice(0, 12), path);
    this.keepsakes.set(file, content);
    this.touch();
    return file;
  }

  /** Turns an entry into a tombstone. Its bytes go to the archive. */
  archive(entry: Entry, reason: NonNullable<Entry['archived']>['reason']): void {
    const content = this.contents.get(entry.path);
    if (content) {
      entry.hash = content.hash;
      entry.archived = { at: this.place.now().toISOString(), reason, file: this.keep(entry.path, content) };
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
    this.touch();
  }

  /** Drops entries from the manifest, and leaves all files alone. */
  forget(entries: Entry[]): void {
    if (entries.length === 0) return;
    const gone = new Set(entries);
    this.manifest.entries = this.manifest.entries.filter((entry) => !gone.has(entry));
    this.touch();
  }

  /**
   * Whether there was anything to write. The order is what makes a crash harmless: the archive before anything that
   * refers to it or overwrites what it keeps; the manifest before the files, so that no file appears unexplained.
   */
  commit(onFile?: () => void): boolean {
    if (!this.dirty) return false;
    for (const [file, content] of this.keepsakes) {
      writeAtomic(this.at('archive', file), content.bytes, { permissions: permissionsFor(content), durable: true });
    }
    if (this.keptAside && !fs.existsSync(this.keptAside)) fs.copyFileSync(this.at('manifest.json'), this.keptAside);
    const text = serializeManifest(this.manifest);
    writeIfChanged(this.at('manifest.json'), text, { durable: true });
    writeIfChanged(this.backupPath(), text);
    if (this.boundary)
      writeIfChanged(statePath(this.place, 'projects', homeKey(this.place, this.scope)), this.boundary);
    for (const path of this.writes) {
      const content = this.contents.get(path);
      if (content) writeAtomic(this.at('agents', path), content.bytes, { permissions: permissionsFor(content) });
      onFile?.();
    }
    for (const path of this.removals) removeFile(this.at('agents', path));
    for (const pending of [this.keepsakes, this.writes, this.removals]) pending.clear();
    [this.dirty, this.exists, this.taken] = [false, true, undefined];
    return true;
  }

  private backupPath(): string {
    return statePath(this.place, 'manifests', `${homeKey(this.place, this.scope)}.json`);
  }

  private load(): Manifest {
    const path = this.at('manifest.json');
    if (!this.exists && !fs.existsSync(this.at('agents'))) return emptyManifest();
    let data: unknown;
    try {
      data = readJson(path);
    } catch (error) {
      // A file that cannot be opened just now is not a damaged one.
      if (errorCode((error as Error).cause) || !fs.statSync(path).isFile()) throw error;
    }
    refuseNewer(path, data, MANIFEST_VERSION);
    const manifest = validManifest(data);
    if (manifest) return manifest;

    if (this.exists)
      this.keptAside = this.at(`manifest.damaged-${contentHash(fs.readFileSync(path)).slice(0, 8)}.json`);
    const salvaged = salvageManifest([data, readObject(this.backupPath())]);
    salvaged.entries = salvaged.entries.filter(({ path, archived }) =>
      fs.existsSync(archived ? join(this.dir, 'archive', archived.file) : join(this.dir, 'agents', path)),
    );
    this.dirty = this.exists || salvaged.entries.length > 0;
    return salvaged;
  }
}

/** macOS and Windows take two paths that differ only in case for one. */
function foldPath(path: string): string {
  return path.normalize('NFC').toLowerCase();
}

/** The projects in which this user has written a home that is still there. */
export function knownProjects(place: Place): string[] {
  const folder = statePath(place, 'projects');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  const projects = names.map((name) => fs.readFileSync(join(folder, name), 'utf8'));
  return projects.filter((project) => project && fs.existsSync(homeDir({ ...place, project }, 'project')));
}
