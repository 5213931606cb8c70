import type { Place } from '../platform/context.ts';
import { describeError, RegistryError } from '../platform/errors.ts';
import { Watch } from '../platform/fingerprint.ts';
import type { HomeScope } from '../platform/paths.ts';
import { discoverSources } from '../sources/discover.ts';
import type { Upstream } from '../sources/upstream.ts';
import { Store } from './home/home.ts';
import { checkRegistryFile } from './index/registry-file.ts';
import { finishMoves } from './migrate/move.ts';
import { finishRestores } from './migrate/restore-file.ts';
import { type HomeSettings, loadSettings, mergeSettings, type Settings } from './settings/settings.ts';
import { upstreamOf } from './sync/added-sources.ts';
import { reconcile } from './sync/reconcile.ts';
import { emptyState, type SourceState, syncSource } from './sync/sync.ts';

export interface SessionOptions {
  /** Work out everything, and write nothing. */
  dryRun?: boolean;
  /** Remote sources that were just fetched. Any other remote source is left as it is mirrored. */
  fetched?: Upstream[];
}

/** One look at the homes and their sources, brought in step. Unless it is a dry run, the caller holds the lock. */
export class Session {
  readonly watch = new Watch();
  readonly dryRun: boolean;
  /** What happened that the user should hear of, once. */
  readonly notices: string[] = [];
  /** Faults in the settings, repeated until they are mended. */
  readonly warnings: string[] = [];
  /** Why some agents are missing or may be out of date. */
  readonly partial: string[] = [];
  stores: Store[] = [];
  sources: SourceState[] = [];
  readonly homeSettings: Partial<Record<HomeScope, HomeSettings>> = {};
  readonly settings: Settings;
  /** Why the project's home is not in use. A stranger's project must not take the user's own agents down with it. */
  projectFault?: string;
  /** Something was written, so what was read is no longer what is there. */
  changed = false;

  constructor(
    readonly place: Place,
    private readonly options: SessionOptions = {},
  ) {
    this.dryRun = options.dryRun ?? false;
    const opened = [this.open('user')];
    try {
      if (place.project) opened.push(this.open('project'));
    } catch (error) {
      this.homeSettings.project = undefined;
      this.dropProject(error);
    }
    this.stores.push(...opened);
    this.settings = mergeSettings(this.homeSettings);
    for (const store of opened) this.sync(store);
    for (const store of this.dryRun ? [] : opened) {
      try {
        this.changed = store.commit() || this.changed;
      } catch (error) {
        if (store.scope === 'user') throw error;
        this.dropProject(error);
      }
    }
  }

  store(scope: HomeScope): Store {
    const store = this.stores.find((candidate) => candidate.scope === scope);
    if (store) return store;
    throw new RegistryError(
      this.projectFault ?? `${this.place.cwd} is not in a project: no folder above it has .git or .claude.`,
    );
  }

  commit(onFile?: () => void): void {
    if (this.dryRun) return;
    for (const store of this.stores) this.changed = store.commit(onFile) || this.changed;
  }

  private dropProject(error: unknown): void {
    this.projectFault = describeError(error);
    this.warnings.push(this.projectFault);
    this.stores = this.stores.filter(({ scope }) => scope === 'user');
    this.sources = this.sources.filter(({ store }) => store.scope === 'user');
  }

  private open(scope: HomeScope): Store {
    const store = new Store(this.place, scope, this.watch);
    checkRegistryFile(store);
    const settings = loadSettings(store.at('settings.json'), scope, this.watch);
    this.homeSettings[scope] = settings;
    this.warnings.push(...settings.faults);
    reconcile(store, this);
    if (!this.dryRun) {
      const failures = [...finishMoves(store, this), ...finishRestores(store, this)];
      this.notices.push(...failures.map(({ path, cause }) => `${path}: ${cause}`));
    }
    return store;
  }

  private sync(store: Store): void {
    for (const upstream of discoverSources(this.place, store.scope, this.watch)) {
      const { all, follow = [] } = store.manifest;
      this.sources.push(syncSource(upstream, store, all || follow.includes(upstream.id), this));
    }
    // A project's manifest cannot name folders or repositories for us to read.
    for (const added of store.scope === 'user' ? store.manifest.sources : []) {
      const fetched = this.options.fetched?.find((upstream) => upstream.id === added.id);
      const upstream = fetched ?? upstreamOf(added, this.place);
      this.sources.push(
        upstream.fetch && !fetched
          ? { ...emptyState(upstream, store), untried: true }
          : syncSource(upstream, store, true, this),
      );
    }
  }
}
