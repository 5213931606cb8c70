import fs from 'node:fs';
import { join, posix } from 'node:path';
import { slugify } from '../../catalog/ids.ts';
import type { Context } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { removeEmptyFolders, removeFile, writeAtomic, writeIfChanged } from '../../platform/files.ts';
import { type Fingerprint, signatureOf } from '../../platform/fingerprint.ts';
import { readObject } from '../../platform/json.ts';
import { LIMITS } from '../../platform/limits.ts';
import { type HomeScope, homeDir, statePath } from '../../platform/paths.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { TeamHome } from '../team/team-home.ts';
import { type Content, copyPermissions } from './content.ts';
import type { FileCache } from './file-cache.ts';
import { localHomeDir, OWNER_FILE, OWNER_VERSION, ownerText, projectKey } from './local-homes.ts';
import { type Manifest, type ManifestEntry, serializeManifest } from './manifest.ts';
import { damagedName, type ManifestFile, noteWritten, readManifest } from './manifest-file.ts';
import { PathClaims } from './path-claims.ts';

/** What a home needs of its transaction. */
export interface HomeAccess {
  fingerprint: Fingerprint;
  files: FileCache;
  mayWriteProject: boolean;
}

/**
 * The agents of one scope: a manifest and its files. Changes gather in memory until `commit`, which writes only in the
 * user's home. For a project that is its local home, which also mirrors all that the project's own home holds.
 */
export class Home {
  /** The home as the user knows it, with its settings. A project's lies in the project. */
  readonly dir: string;
  /** Where `commit` writes: the same folder for the user, and the local home for a project. */
  readonly localDir: string;
  /** Names this home in the user's state. A project keeps it through a rename. */
  readonly key: string;
  /** The project's folder. Nothing is written outside it on the project's behalf. */
  readonly boundary: string | undefined;
  readonly team: TeamHome | undefined;
  readonly manifest: Manifest;
  /** The files in `agents/`, by path. */
  readonly contents = new Map<string, Content>();
  /** Entries that are kept but do not show here, such as one that a nearer folder has too. */
  readonly hidden = new Set<ManifestEntry>();
  /** Originals that the team registered, by `addressOf`. They are mirrored even where "all" was not chosen. */
  readonly chosen = new Set<string>();
  /** 0 for the user's home and the nearest project's; higher for each folder further up. The lower wins a name. */
  distance = 0;
  /** Where a damaged manifest is kept, when this run found one. */
  readonly keptAside?: string;
  readonly lostRecord: boolean;
  exists: boolean;
  /** The manifest as it is on the disk. Undefined while that one is damaged. */
  private saved?: string;
  private readonly damaged: ManifestFile['damaged'];
  private readonly fingerprint: Fingerprint;
  private readonly cache: FileCache;
  private taken?: PathClaims;
  private readonly strangers: string[] = [];
  private readonly writes = new Set<string>();
  private readonly removals = new Set<string>();
  private readonly toArchive = new Map<string, Content>();

  constructor(
    readonly context: Context,
    readonly scope: HomeScope,
    { fingerprint, files, mayWriteProject }: HomeAccess,
  ) {
    [this.fingerprint, this.cache] = [fingerprint, files];
    const project = scope === 'project' ? context.project : undefined;
    this.dir = homeDir(context, scope);
    this.boundary = project;
    this.key = project ? projectKey(project, context) : 'user';
    this.localDir = project ? localHomeDir(context, this.key) : this.dir;
    if (project) refuseNewer(this.local(OWNER_FILE), readObject(this.local(OWNER_FILE)), OWNER_VERSION);
    // A project's files are replaced and deleted on the strength of their hashes, so a writer works those out afresh.
    const teamCache = mayWriteProject ? undefined : files;
    this.team = project ? new TeamHome(project, this.backupPath(), fingerprint, teamCache) : undefined;
    this.exists = fingerprint.add(this.local('manifest.json')) !== undefined;
    const file = readManifest((path) => this.local(path), this.backupPath(), files);
    this.manifest = file.manifest;
    this.saved = file.salvaged ? undefined : (file.text ?? serializeManifest(file.manifest));
    this.damaged = file.damaged;
    this.keptAside = file.damaged && this.local(damagedName(file.damaged));
    this.lostRecord = file.lostRecord === true;
  }

  /** A path in `dir` that a command may write. */
  at(...parts: string[]): string {
    return this.team ? this.team.writable(...parts) : join(this.dir, ...parts);
  }

  /** A path in `localDir`. */
  local(...parts: string[]): string {
    return join(this.localDir, ...parts);
  }

  /** The file that a live entry is read from. That is the project's own, where it has one. */
  fileOf({ mode, path, shared }: ManifestEntry): string {
    return shared && mode !== 'copy' ? join(this.dir, 'agents', shared) : this.local('agents', path);
  }

  live(): ManifestEntry[] {
    return this.manifest.entries.filter((entry) => !entry.archived && !entry.missing && !this.hidden.has(entry));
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
    const path = this.taken.claim(wanted, slugify(fields.source));
    const entry: ManifestEntry = { ...fields, path, hash: content.hash };
    this.manifest.entries.push(entry);
    this.put(entry, content);
    return entry;
  }

  put(entry: ManifestEntry, content: Content): void {
    this.verify(entry.path);
    entry.hash = content.hash;
    this.hidden.delete(entry);
    this.contents.set(entry.path, content);
    this.writes.add(entry.path);
    this.removals.delete(entry.path);
  }

  /** Whether an entry's file is new or changed since the last commit. */
  isUnsaved(entry: ManifestEntry): boolean {
    return this.writes.has(entry.path);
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
      entry.shared = undefined;
      this.discard(entry.path);
    } else {
      this.forget([entry]);
    }
  }

  /** Removes a file of `agents/` whose bytes are safe elsewhere. */
  discard(path: string): void {
    this.verify(path);
    this.contents.delete(path);
    this.writes.delete(path);
    this.removals.add(path);
  }

  /** Only the cache may have vouched for a file so far, and that is not enough for one that is about to go. */
  private verify(path: string): void {
    if (!this.writes.has(path)) this.contents.get(path)?.verify();
  }

  /** Drops entries from the manifest, and leaves all files alone. */
  forget(entries: ManifestEntry[]): void {
    if (entries.length === 0) return;
    const gone = new Set(entries);
    this.manifest.entries = this.manifest.entries.filter((entry) => !gone.has(entry));
  }

  /**
   * Returns whether there was anything to write. The order makes a crash harmless: the archive before anything that
   * refers to it or overwrites what it keeps, and the manifest before the files, so that no file appears unexplained.
   */
  commit(onFile?: () => void): boolean {
    const text = serializeManifest(this.manifest);
    const pending = [this.toArchive, this.writes, this.removals];
    const isUnchanged = text === this.saved && pending.every(({ size }) => size === 0);
    if (this.boundary && (this.exists || !isUnchanged))
      writeIfChanged(this.local(OWNER_FILE), ownerText(this.boundary, this.context), { durable: true });
    if (isUnchanged) return false;
    for (const [file, content] of this.toArchive) this.write(['archive', file], content, true);
    if (this.damaged && this.keptAside && !fs.existsSync(this.keptAside))
      writeAtomic(this.keptAside, this.damaged.bytes);
    this.fingerprint.updateAfter([this.local('manifest.json')], () => {
      writeIfChanged(this.local('manifest.json'), text, { durable: true });
    });
    noteWritten(text, this.cache);
    writeIfChanged(this.backupPath(), text);
    this.fingerprint.updateAfter(this.changingFolders(), () => this.commitFiles(onFile));
    for (const files of pending) files.clear();
    [this.saved, this.exists, this.taken] = [text, true, undefined];
    return true;
  }

  /** The folders that gain or lose a file in this commit, and those above them. */
  private changingFolders(): string[] {
    const folders = new Set(['.']);
    for (const path of [...this.removals, ...this.writes])
      for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
    return [...folders].map((folder) => this.local('agents', folder));
  }

  private commitFiles(onFile?: () => void): void {
    for (const path of this.removals) {
      removeFile(this.local('agents', path));
      removeEmptyFolders(this.local('agents'), path);
      this.fingerprint.add(this.local('agents', path));
    }
    for (const path of this.writes) {
      const [content, file] = [this.contents.get(path), this.local('agents', path)];
      if (content) {
        this.write(['agents', path], content, false);
        this.cache.note(file, signatureOf(this.fingerprint.add(file)), content.hash);
        content.readFrom(file);
      }
      onFile?.();
    }
  }

  private write(parts: string[], content: Content, durable: boolean): void {
    writeAtomic(this.local(...parts), content.bytes, { permissions: copyPermissions(content), durable });
  }

  private backupPath(): string {
    return statePath(this.context, 'manifests', `${this.key}.json`);
  }
}
