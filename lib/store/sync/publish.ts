import { join } from 'node:path';
import { slugify } from '../../agent/ids.ts';
import { removeEmptyFolders, removeFile, writeAtomic, writeIfChanged } from '../../platform/files.ts';
import { ignoredIn } from '../../platform/git-files.ts';
import { claudeAgentsDir } from '../../sources/claude.ts';
import { archivedContent } from '../home/archive.ts';
import { type Content, copyPermissions } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { ANCHOR_FILE, anchorText } from '../home/local-homes.ts';
import { addressOf, emptyManifest, type Manifest, type ManifestEntry, serializeManifest } from '../home/manifest.ts';
import { damagedName } from '../home/manifest-file.ts';
import { PathClaims } from '../home/path-claims.ts';
import type { TeamHome } from '../home/team-home.ts';
import { SOURCES_FILE, serializeTeamSources, type TeamSource } from '../home/team-sources.ts';
import { recordProject } from '../state/known-projects.ts';
import { tombstoneId } from './pull-tombstones.ts';
import type { SourceState } from './source-state.ts';

/** Whether an update also makes the project's home, where the project has registered agents but no home. */
export type Update = 'if-there' | 'or-create';

/** An entry as the team sees it: at its path in the project's home, and without this machine's notes. */
function teamEntry({ shared, received: _, pending, ...entry }: ManifestEntry): ManifestEntry {
  return { ...entry, path: shared ?? entry.path, original: pending === 'move' ? undefined : entry.original };
}

/**
 * Writes a project's own home from its local one. Only a transaction that may write in the project has one of these,
 * and it writes only if that transaction changed something that the team shares, or was asked to update it.
 */
export class Publisher {
  private isUpdateDue = false;
  private published = false;
  private earlierTombstones = new Set<ManifestEntry>();
  private earlierSources: TeamSource[];
  private state = '';

  constructor(
    readonly home: Home,
    private readonly team: TeamHome,
  ) {
    this.earlierSources = team.sources;
    this.begin();
  }

  /** What has changed up to now was not asked for. With `update`, the next `publish` writes it all the same. */
  begin(update?: Update): void {
    const isNew = update === 'or-create' && this.entries().length > 0;
    this.isUpdateDue = update !== undefined && !this.team.isElsewhere && (this.team.exists || isNew);
    this.earlierTombstones = new Set(this.home.manifest.entries.filter(({ archived }) => archived));
    this.state = this.currentState();
  }

  /** Whether this transaction changed the project's home, so that what derives from it is due. */
  get hasWritten(): boolean {
    return this.published || this.team.settingsChanged();
  }

  /** Returns whether it wrote. */
  publish(sources: SourceState[]): boolean {
    const { home } = this;
    if (this.currentState() === this.state && !this.isUpdateDue) return false;
    this.markIgnored(sources.filter((source) => source.home === home));
    const entries = this.entries().filter(({ ignored }) => !ignored);
    this.write(entries);
    this.writeSources();
    this.writeAnchor();
    const shared = new Set(entries);
    for (const entry of home.manifest.entries) if (!shared.has(entry)) entry.shared = undefined;
    recordProject(home.context);
    [this.state, this.published, this.isUpdateDue] = [this.currentState(), true, false];
    return true;
  }

  /** What belongs in the project's manifest, and what is there although git ignores it. */
  private entries(): ManifestEntry[] {
    const fetched = new Set(this.home.manifest.sources.map(({ id }) => id));
    return this.home.manifest.entries.filter((entry) => {
      if (!entry.archived) return !entry.missing && !fetched.has(entry.source);
      return entry.shared || (entry.archived.reason === 'removed' && !this.earlierTombstones.has(entry));
    });
  }

  private currentState(): string {
    const entries = this.entries().map(teamEntry);
    // Copies need no home in the project. Anything else does, and `team.writable` says why there can be none.
    const { isElsewhere, sources } = this.team;
    if (isElsewhere) return JSON.stringify([sources, entries.filter(({ mode }) => mode !== 'copy')]);
    return JSON.stringify(sources) + serializeManifest({ ...emptyManifest(), all: this.home.manifest.all, entries });
  }

  /** An agent stays on this machine if git ignores its original, or would ignore its file in the project's home. */
  private markIgnored(sources: SourceState[]): void {
    const { home, team } = this;
    const roots = new Map(sources.map(({ upstream }) => [upstream.id, upstream.root]));
    const pathsOf = ({ mode, source, key, path, shared }: ManifestEntry): string[] => {
      const root = mode === 'move' ? claudeAgentsDir(home.context, 'project') : roots.get(source);
      return [root ? join(root, key) : [], mode === 'copy' ? [] : join(team.dir, 'agents', shared ?? path)].flat();
    };
    const undecided = this.entries().filter(
      ({ mode, shared, ignored, archived }) =>
        !archived && (mode === 'copy' || !(ignored || team.files.has(shared ?? ''))),
    );
    const ignored = ignoredIn(team.project, undecided.flatMap(pathsOf), home.context.env);
    for (const entry of undecided) entry.ignored = pathsOf(entry).some((path) => ignored.has(path)) || undefined;
  }

  /** Lines of the project's manifest whose files this clone lacks. They are someone else's to change. */
  private foreignLines(entries: ManifestEntry[]): ManifestEntry[] {
    const known = new Set(
      [...entries, ...this.home.manifest.entries.filter(({ archived }) => !archived)].map(addressOf),
    );
    return this.team.saved.manifest.entries.filter(
      (line) =>
        !line.archived &&
        (line.mode !== 'copy' || line.ignored) &&
        !this.team.files.has(line.path) &&
        !known.has(addressOf(line)),
    );
  }

  /** The files that no entry needs any more. A mirror that release 0.1 made stays for as long as it is right. */
  private staleFiles(entries: ManifestEntry[], earlier: Set<string>): [string, Content][] {
    const wasCopy = new Set(
      this.team.saved.manifest.entries.flatMap(({ mode, path }) => (mode === 'copy' ? path : [])),
    );
    const byPath = new Map(entries.filter(({ archived }) => !archived).map((entry) => [entry.shared, entry]));
    return [...this.team.files].filter(([path, { hash }]) => {
      const entry = byPath.get(path);
      return entry ? entry.mode === 'copy' && !(wasCopy.has(path) && entry.hash === hash) : earlier.has(path);
    });
  }

  /** Files first and removals last, so that after a crash every agent is in the project at least once. */
  private write(entries: ManifestEntry[]): void {
    const { home, team } = this;
    const before = team.saved.manifest;
    const foreign = this.foreignLines(entries);
    const earlier = new Set([...before.entries, ...home.manifest.entries].flatMap((entry) => entry.shared ?? []));
    for (const { path, archived, hash } of before.entries)
      if (!archived || team.files.get(path)?.hash === hash) earlier.add(path);
    const claims = new PathClaims([
      ...[...team.files.keys(), ...team.unreadable.keys()].filter((path) => !earlier.has(path)),
      ...foreign.map(({ path }) => path),
      ...entries.flatMap(({ shared, archived }) => (archived ? [] : (shared ?? []))),
    ]);
    const tombstones = new Map(before.entries.map((line) => [tombstoneId(line), line]));
    const lines = entries.map((entry) => {
      entry.shared ??= entry.archived ? entry.path : claims.claim(entry.path, slugify(entry.source));
      const line = entry.archived && tombstones.get(tombstoneId(entry));
      if (!line && entry.mode !== 'copy') this.writeFile(entry, entry.shared);
      return line || teamEntry(entry);
    });
    const stale = this.staleFiles(entries, earlier);
    const mirrored = new Set([...home.contents.values()].map(({ hash }) => hash));
    for (const [path, content] of stale.filter(([, { hash }]) => !mirrored.has(hash)))
      this.keepLocally(join('archive', home.keep(path, content)), content);
    if (team.saved.damaged) this.keepLocally(damagedName(team.saved.damaged), team.saved.damaged);

    const manifest: Manifest = { ...before, all: home.manifest.all, entries: [...foreign, ...lines] };
    writeIfChanged(team.writable('manifest.json'), serializeManifest(manifest), { durable: true });
    [team.saved, team.exists] = [{ manifest }, true];
    for (const [path] of stale) {
      removeFile(team.writable('agents', path));
      removeEmptyFolders(team.dir, `agents/${path}`);
      team.files.delete(path);
    }
  }

  /**
   * An ignored agent kept its `.claude` folder alive through `git clean`, and that folder is what marks a package as a
   * project. So while one is moved, a file that ignores itself stands in for it.
   */
  private writeAnchor(): void {
    const path = this.team.writable(ANCHOR_FILE);
    if (this.home.live().some(({ mode, ignored }) => ignored && mode !== 'copy')) {
      writeIfChanged(path, anchorText(this.home.key));
    } else {
      removeFile(path);
      removeEmptyFolders(this.team.dir, ANCHOR_FILE);
    }
  }

  private writeSources(): void {
    const { team } = this;
    if (team.sources === this.earlierSources) return;
    if (team.sources.length > 0) writeIfChanged(team.writable(SOURCES_FILE), serializeTeamSources(team.sources));
    else removeFile(team.writable(SOURCES_FILE));
    this.earlierSources = team.sources;
  }

  private writeFile(entry: ManifestEntry, path: string): void {
    const { home, team } = this;
    const content = entry.archived ? archivedContent(entry, home) : home.contents.get(entry.path);
    if (!content || (!entry.archived && team.files.get(path)?.hash === content.hash)) return;
    const target = entry.archived ? team.writable('archive', entry.archived.file) : team.writable('agents', path);
    const replaced = entry.archived ? undefined : team.files.get(path);
    if (replaced) this.keepLocally(join('archive', home.keep(path, replaced)), replaced);
    writeAtomic(target, content.bytes, { permissions: copyPermissions(content) });
    if (!entry.archived) team.files.set(path, content);
  }

  /** Saves bytes at once, as the local home is committed only after the project's. */
  private keepLocally(path: string, content: Content): void {
    writeAtomic(this.home.local(path), content.bytes, { permissions: copyPermissions(content), durable: true });
  }
}
