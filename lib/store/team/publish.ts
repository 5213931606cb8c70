import { join } from 'node:path';
import { host } from '../../clients/host.ts';
import { removeFile, writeIfChanged } from '../../platform/files.ts';
import { committableIn } from '../../platform/git-files.ts';
import type { Home } from '../home/home.ts';
import { emptyManifest, type ManifestEntry, serializeManifest } from '../home/manifest.ts';
import { SOURCES_FILE, serializeTeamSources, type TeamSource } from '../home/team-sources.ts';
import { recordProject } from '../state/known-projects.ts';
import type { SourceState } from '../sync/source-state.ts';
import { teamEntry, writeAnchor, writeEntries } from '../sync/write-team-home.ts';
import type { TeamHome } from './team-home.ts';

/** Whether an update also makes the project's home, where the project has registered agents but no home. */
export type Update = 'if-there' | 'or-create';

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
    writeEntries(entries, home, this.team);
    this.writeSources();
    writeAnchor(home, this.team);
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
      const root = mode === 'move' ? host.agentsFolder(home.context, 'project') : roots.get(source);
      return [root ? join(root, key) : [], mode === 'copy' ? [] : join(team.dir, 'agents', shared ?? path)].flat();
    };
    const undecided = this.entries().filter(
      ({ mode, shared, ignored, archived }) =>
        !archived && (mode === 'copy' || !(ignored || team.files.has(shared ?? ''))),
    );
    const shareable = committableIn(team.project, undecided.flatMap(pathsOf), home.context.env);
    for (const entry of undecided) entry.ignored = pathsOf(entry).some((path) => !shareable.has(path)) || undefined;
  }

  private writeSources(): void {
    const { team } = this;
    if (team.sources === this.earlierSources) return;
    if (team.sources.length > 0) writeIfChanged(team.writable(SOURCES_FILE), serializeTeamSources(team.sources));
    else removeFile(team.writable(SOURCES_FILE));
    this.earlierSources = team.sources;
  }
}
