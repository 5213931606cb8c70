import { join } from 'node:path';
import { realOrSelf } from '../../platform/context.ts';
import { removeFile, writeIfChanged } from '../../platform/files.ts';
import { committableIn } from '../../platform/git-files.ts';
import type { Home } from '../home/home.ts';
import { emptyManifest, type ManifestEntry, serializeManifest } from '../home/manifest.ts';
import { SOURCES_FILE, serializeTeamSources, type TeamSource } from '../home/team-sources.ts';
import { originOf } from '../move/origin.ts';
import { recordProject } from '../state/known-projects.ts';
import type { SourceState } from '../sync/source-state.ts';
import type { TeamHome } from './team-home.ts';
import { writeAnchor, writeEntries } from './write-entries.ts';

/** Whether an update also makes the project's home, where the project has registered agents but no home. */
export type Update = 'if-there' | 'or-create';

/**
 * Writes a project's own home. Only a transaction that may write in the project has one of these, and it writes only if
 * that transaction changed something that the team shares, or was asked to update it.
 */
export class Publisher {
  /** Set it to leave the team's files as they are, whatever changes. */
  keepManifest = false;
  private isUpdateDue: boolean;
  private published = false;
  private readonly earlierTombstones: Set<ManifestEntry>;
  private earlierSources: TeamSource[];
  private state: string;

  /** What has changed up to now was not asked for. With `update`, the next `publish` writes it all the same. */
  constructor(
    readonly home: Home,
    private readonly team: TeamHome,
    update?: Update,
  ) {
    this.earlierSources = team.sources;
    this.earlierTombstones = new Set(home.manifest.entries.filter(({ archived }) => archived));
    const isNew = update === 'or-create' && this.entries().length > 0;
    this.isUpdateDue = !team.isElsewhere && (team.isOutdated || (update !== undefined && (team.exists || isNew)));
    this.state = this.currentState();
  }

  /** Whether this transaction changed the project's home, so that what derives from it is due. */
  get hasWritten(): boolean {
    return this.published || this.team.settingsChanged();
  }

  /** Returns whether it wrote. */
  publish(sources: SourceState[]): boolean {
    const { home, team } = this;
    if (this.keepManifest || (this.currentState() === this.state && !this.isUpdateDue)) return false;
    this.markIgnored(sources.filter((source) => source.home === home));
    for (const entry of home.live()) if (entry.shared && entry.ignored) home.keepLocally(entry);
    const entries = this.entries().filter(({ ignored, shared }) => shared || !ignored);
    writeEntries(entries, home, team);
    this.writeSources();
    writeAnchor(home, team);
    recordProject(home.context);
    [this.state, this.published, this.isUpdateDue] = [this.currentState(), true, false];
    return true;
  }

  /** What belongs in the project's manifest, and what would if git did not ignore it. */
  private entries(): ManifestEntry[] {
    const { manifest, contents } = this.home;
    const fetched = new Set(manifest.sources.map(({ id }) => id));
    return manifest.entries.filter((entry) => {
      if (entry.shared) return true;
      if (!entry.archived) return contents.has(entry) && !fetched.has(entry.source);
      return entry.archived.reason === 'removed' && !this.earlierTombstones.has(entry);
    });
  }

  private currentState(): string {
    const entries = this.entries();
    // Copies need no home in the project. Anything else does, and `team.writable` says why there can be none.
    const { isElsewhere, sources } = this.team;
    if (isElsewhere) return JSON.stringify([sources, entries.filter(({ mode }) => mode !== 'copy')]);
    return JSON.stringify(sources) + serializeManifest({ ...emptyManifest(), all: this.home.manifest.all, entries });
  }

  /** An agent stays on this machine unless git could take its original, and would take its file in the project's home. */
  private markIgnored(sources: SourceState[]): void {
    const { home, team } = this;
    const files = new Map(sources.flatMap(({ originals }) => [...originals]));
    const undecided = this.entries().filter(
      ({ mode, shared, ignored, archived }) => !archived && (mode === 'copy' || !(ignored || shared)),
    );
    const places = new Map(
      undecided.map((entry) => {
        const original =
          files.get(entry)?.file.path ?? (entry.source === 'project' ? originOf(entry, home) : undefined);
        const stored = entry.mode === 'copy' ? [] : [join(team.dir, 'agents', entry.path)];
        return [entry, original ? [...new Set([original, realOrSelf(original)]), ...stored] : stored];
      }),
    );
    const committable = committableIn(team.project, [...places.values()].flat(), home.context.env);
    for (const [entry, paths] of places)
      if (paths.length > 0) entry.ignored = paths.some((path) => !committable.has(path)) || undefined;
  }

  private writeSources(): void {
    const { team } = this;
    if (team.sources === this.earlierSources) return;
    if (team.sources.length > 0) writeIfChanged(team.writable(SOURCES_FILE), serializeTeamSources(team.sources));
    else removeFile(team.writable(SOURCES_FILE));
    this.earlierSources = team.sources;
  }
}
