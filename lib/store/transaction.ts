import type { UpstreamFile } from '../catalog/upstream.ts';
import type { Context } from '../platform/context.ts';
import { RegistryError } from '../platform/errors.ts';
import { Fingerprint } from '../platform/fingerprint.ts';
import { noteGarbage } from '../platform/memory.ts';
import type { HomeScope } from '../platform/paths.ts';
import { type FileCache, openFileCache } from './home/file-cache.ts';
import type { Home } from './home/home.ts';
import { type HomeSettings, mergeSettings, type Settings } from './settings/settings.ts';
import { prepareForTravel, recordMoves } from './sync/dotfiles.ts';
import type { SourceState } from './sync/source-state.ts';
import { saveBackups } from './team/backups.ts';
import type { Publisher } from './team/publish.ts';

/** In bytes. */
const GARBAGE_PER_ENTRY = 700;

/** Thrown when a transaction would go past its `workLimit`. */
export class TooMuchWork extends Error {}

/** The open homes and what was learnt of their sources. `openTransaction` fills it in; `commit` saves the changes. */
export class Transaction {
  readonly fingerprint = new Fingerprint();
  /** What happened that the user should hear of, once. */
  readonly notices: string[] = [];
  /** Faults in the settings, repeated until they are mended. */
  readonly warnings: string[] = [];
  /** Why some agents are missing or may be out of date. */
  readonly partial: string[] = [];
  /** The user's, then the project's, then those of the other folders whose agents Claude Code loads here. */
  homes: Home[] = [];
  sources: SourceState[] = [];
  /** The only way to write a project's home. There are none unless the transaction may write in the project. */
  publishers: Publisher[] = [];
  readonly homeSettings: Partial<Record<HomeScope, HomeSettings>> = {};
  settings: Settings = mergeSettings({});
  /** Why the project's home is not in use. A stranger's project must not take the user's own agents down with it. */
  projectFault?: string;
  /** Something was written that the fingerprint or the findings do not reflect, so an index needs a new transaction. */
  changed = false;

  readonly files: FileCache;
  readonly dryRun: boolean;
  readonly mayWriteProject: boolean;
  readonly fromScratch: boolean;
  private workLeft: number;

  constructor(
    readonly context: Context,
    options: { dryRun?: boolean; mayWriteProject?: boolean; fromScratch?: boolean; workLimit?: number },
  ) {
    this.files = openFileCache(context);
    this.dryRun = options.dryRun ?? false;
    this.mayWriteProject = options.mayWriteProject ?? false;
    this.fromScratch = options.fromScratch ?? false;
    this.workLeft = options.workLimit ?? Number.POSITIVE_INFINITY;
  }

  /** Counts files that are about to be read or indexed against the limit on work. */
  willProcess(count: number): void {
    this.workLeft -= count;
    if (this.workLeft < 0) throw new TooMuchWork();
  }

  /** Follows a step that went over every agent. Only in a very large fleet does it lead to a collection. */
  noteGarbage(): void {
    for (const { manifest } of this.homes) noteGarbage(manifest.entries.length * GARBAGE_PER_ENTRY);
  }

  willRead(files: UpstreamFile[]): void {
    this.willProcess(files.filter((file) => !this.files.knownHash(file)).length);
  }

  /** The user's home, or the nearest project's. */
  home(scope: HomeScope): Home {
    const home = this.homes.find((candidate) => candidate.scope === scope && candidate.distance === 0);
    if (home) return home;
    throw new RegistryError(
      this.projectFault ??
        `${this.context.cwd} is not in a project: no folder above it is a repository or has a client's settings.`,
    );
  }

  /** Whether the files that this home's agents came from may be made, changed or removed. */
  mayWrite(home: Home): boolean {
    return !this.dryRun && (home.scope === 'user' || this.publishers.some((publisher) => publisher.home === home));
  }

  commit(onFile?: () => void): void {
    if (this.dryRun) return;
    // The project comes first. After a crash in between, the next run reads there what the user's home lacks.
    for (const publisher of this.publishers) this.changed = publisher.publish(this.sources) || this.changed;
    for (const home of this.homes) this.changed = this.commitLocally(home, onFile) || this.changed;
  }

  /** Saves one home, as far as it lies in the user's home, and keeps the fingerprint in step. Returns whether it wrote. */
  commitLocally(home: Home, onFile?: () => void): boolean {
    if (!home.team) prepareForTravel(home, this.sources, this.fingerprint);
    const wrote = home.commit(onFile);
    if (home.team) saveBackups(home);
    else recordMoves(home);
    return wrote;
  }
}
