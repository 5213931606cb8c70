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
import { earlierLocalHome } from '../migrations/local-home.ts';
import { TeamHome } from '../team/team-home.ts';
import type { Content } from './content.ts';
import type { FileCache } from './file-cache.ts';
import {
  BACKUPS_FILE,
  localHomeDir,
  localHomeKey,
  OWNER_FILE,
  OWNER_VERSION,
  ownerText,
  PRIVATE_FILE,
} from './local-homes.ts';
import { isPlugins, type Manifest, type ManifestEntry, serializeManifest } from './manifest.ts';
import { damagedName, type ManifestFile, noteWritten, readEntries, readManifest } from './manifest-file.ts';
import { PathClaims } from './path-claims.ts';
import { copyPermissions } from './permissions.ts';

/** What a home needs of its transaction. */
export interface HomeAccess {
  fingerprint: Fingerprint;
  files: FileCache;
  mayWriteProject: boolean;
}

/**
 * The agents of one scope. Changes gather in memory until `commit`, which writes only in the user's home. Of a project
 * that is what the team does not share; the `shared` entries are read from the project, and `Publisher` writes them.
 */
export class Home {
  /** The home as the user knows it, with its settings. A project's lies in the project. */
  readonly dir: string;
  /** Where `commit` writes: the same folder for the user, and one below it for each project. */
  readonly localDir: string;
  /** Names this home in the user's state. A project keeps it through a rename. */
  readonly key: string;
  /** The project's folder. Nothing is written outside it on the project's behalf. */
  readonly boundary: string | undefined;
  readonly team: TeamHome | undefined;
  readonly manifest: Manifest;
  /** Each entry's file in `agents/`. For a copy that is its snapshot. */
  readonly contents = new Map<ManifestEntry, Content>();
  /** Entries that are kept but do not show here, such as one whose file is on another machine. */
  readonly hidden = new Set<ManifestEntry>();
  /** Originals that the team registered, by `addressOf`. They count even where "all" was not chosen. */
  readonly chosen = new Set<string>();
  /** 0 for the user's home and the nearest project's; higher for each folder further up. The lower wins a name. */
  distance = 0;
  /** The `shared` agents that this machine last saw, each of which has a backup in its archive. */
  backups: ManifestEntry[] = [];
  /** Where a damaged manifest is kept, when this run found one. */
  readonly keptAside?: string;
  readonly lostRecord: boolean;
  exists: boolean;
  private readonly file: string;
  /** The manifest as it is on the disk. Undefined while that one is damaged. */
  private saved?: string;
  private readonly damaged: ManifestFile['damaged'];
  private readonly fingerprint: Fingerprint;
  private readonly cache: FileCache;
  private taken?: PathClaims;
  private readonly strangers: string[] = [];
  private readonly writes = new Set<ManifestEntry>();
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
    this.key = project ? localHomeKey(project, context) : 'user';
    this.localDir = project ? localHomeDir(context, this.key) : this.dir;
    this.file = this.local(project ? PRIVATE_FILE : 'manifest.json');
    this.exists = fingerprint.add(this.file) !== undefined;
    if (project) refuseNewer(this.local(OWNER_FILE), readObject(this.local(OWNER_FILE)), OWNER_VERSION);
    // A project's files are replaced and deleted on the strength of their hashes, so a writer works those out afresh.
    const teamCache = mayWriteProject ? undefined : files;
    this.team = project ? new TeamHome(context, project, this.local(BACKUPS_FILE), fingerprint, teamCache) : undefined;
    const earlier = project && !this.exists ? earlierLocalHome(this.localDir, this.backupPath()) : undefined;
    const file = earlier ?? readManifest(this.file, (path) => this.local(path), this.backupPath(), files);
    if (project) this.backups = earlier?.backups ?? readEntries(this.local(BACKUPS_FILE));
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

  /** Where this machine keeps the manifest as it last wrote it. */
  backupPath(): string {
    return statePath(this.context, 'manifests', `${this.key}.json`);
  }

  fileOf({ path, shared }: ManifestEntry): string {
    return `${shared ? this.dir : this.localDir}/agents/${path}`;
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
    const entry: ManifestEntry = { ...fields, path: this.claim(wanted, fields.source), hash: content.hash };
    this.manifest.entries.push(entry);
    this.put(entry, content);
    return entry;
  }

  put(entry: ManifestEntry, content: Content): void {
    this.verify(entry);
    entry.hash = content.hash;
    this.hidden.delete(entry);
    this.contents.set(entry, content);
    if (entry.shared || isPlugins(entry)) return;
    this.writes.add(entry);
    this.removals.delete(entry.path);
  }

  /** Gives an entry a new file on this machine, in place of the one that it has here or in the project. */
  keepLocally(entry: ManifestEntry, wanted = entry.path): void {
    const content = this.contents.get(entry);
    const path = this.claim(wanted, entry.source);
    this.discard(entry);
    Object.assign(entry, { path, shared: undefined });
    if (content) this.put(entry, content);
  }

  /** The entries whose files are new or changed since the last commit. */
  unsaved(): ManifestEntry[] {
    return [...this.writes];
  }

  /** Saves bytes under `archive/`, and returns their path below it. */
  keep(path: string, content: Content): string {
    const file = posix.join(content.hash.slice(0, 12), path);
    if (!fs.existsSync(this.local('archive', file))) this.toArchive.set(file, content);
    return file;
  }

  /** Bytes that are on their way to the archive. */
  kept(file: string): Content | undefined {
    return this.toArchive.get(file);
  }

  /** Turns an entry into a tombstone. Its bytes go to the archive. */
  archive(entry: ManifestEntry, reason: NonNullable<ManifestEntry['archived']>['reason']): void {
    const content = this.contents.get(entry);
    if (content) {
      entry.hash = content.hash;
      entry.archived = { at: this.context.now().toISOString(), reason, file: this.keep(entry.path, content) };
      this.discard(entry);
      entry.shared = undefined;
    } else {
      this.forget([entry]);
    }
  }

  /** Removes an entry's file from this machine, once its bytes are safe elsewhere. */
  discard(entry: ManifestEntry): void {
    this.verify(entry);
    this.contents.delete(entry);
    this.writes.delete(entry);
    if (!entry.shared) this.removals.add(entry.path);
  }

  /** Moves a file that no entry describes to the archive. */
  sweep(path: string, content: Content): void {
    content.verify();
    this.keep(path, content);
    this.removals.add(path);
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
    const { all, entries } = this.manifest;
    // With "all", a plugin's agents come and go with the plugin, and need no record.
    const isRecorded = (entry: ManifestEntry): unknown =>
      !entry.shared && (entry.archived || !all || !isPlugins(entry));
    const text = serializeManifest({ ...this.manifest, entries: entries.filter(isRecorded) });
    const pending = [this.toArchive, this.writes, this.removals];
    const isUnchanged = text === this.saved && pending.every(({ size }) => size === 0);
    if (this.boundary && (this.exists || !isUnchanged || this.team?.exists))
      writeIfChanged(this.local(OWNER_FILE), ownerText(this.boundary, this.context), { durable: true });
    if (isUnchanged) return false;
    for (const [file, content] of this.toArchive) this.write(this.local('archive', file), content, true);
    if (this.damaged && this.keptAside && !fs.existsSync(this.keptAside))
      writeAtomic(this.keptAside, this.damaged.bytes);
    this.fingerprint.updateAfter([this.file], () => writeIfChanged(this.file, text, { durable: true }));
    noteWritten(text, this.cache);
    writeIfChanged(this.backupPath(), text);
    this.fingerprint.updateAfter(this.changingFolders(), () => this.commitFiles(onFile));
    for (const files of pending) files.clear();
    [this.saved, this.exists, this.taken] = [text, true, undefined];
    return true;
  }

  /** Writes a copy that nobody can read who could not read the original. */
  write(path: string, content: Content, durable = false): void {
    writeAtomic(path, content.bytes, { permissions: copyPermissions(content, path, homeDir(this.context)), durable });
  }

  private claim(wanted: string, source: string): string {
    const own = (): string[] =>
      this.manifest.entries.flatMap((entry) => (entry.archived || entry.shared ? [] : entry.path));
    this.taken ??= new PathClaims([...this.strangers, ...own()]);
    if (this.taken.size >= LIMITS.agents)
      throw new RegistryError(`${this.dir} would hold more than the limit of ${LIMITS.agents} agents`);
    return this.taken.claim(wanted, slugify(source));
  }

  /** Only the cache may have vouched for a file so far, and that is not enough for one that is about to go. */
  private verify(entry: ManifestEntry): void {
    if (!this.writes.has(entry)) this.contents.get(entry)?.verify();
  }

  /** The folders that gain or lose a file in this commit, and those above them. */
  private changingFolders(): string[] {
    const folders = new Set(['.']);
    for (const path of [...this.removals, ...this.unsaved().map((entry) => entry.path)])
      for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
    return [...folders].map((folder) => this.local('agents', folder));
  }

  private commitFiles(onFile?: () => void): void {
    for (const path of this.removals) {
      removeFile(this.local('agents', path));
      removeEmptyFolders(this.local('agents'), path);
      this.fingerprint.add(this.local('agents', path));
    }
    for (const entry of this.writes) {
      const [content, file] = [this.contents.get(entry) as Content, this.fileOf(entry)];
      this.write(file, content);
      this.cache.note(file, signatureOf(this.fingerprint.add(file)), content.hash);
      content.readFrom(file);
      onFile?.();
    }
  }
}
