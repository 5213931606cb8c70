import type { Context } from '../platform/context.ts';
import { RegistryError } from '../platform/errors.ts';
import { Fingerprint } from '../platform/fingerprint.ts';
import type { HomeScope } from '../platform/paths.ts';
import type { Home } from './home/home.ts';
import { type HomeSettings, mergeSettings, type Settings } from './settings/settings.ts';
import type { SourceState } from './sync/source-state.ts';

/** The open homes and what was learnt of their sources. `openTransaction` fills it in; `commit` saves the changes. */
export class Transaction {
  readonly fingerprint = new Fingerprint();
  /** What happened that the user should hear of, once. */
  readonly notices: string[] = [];
  /** Faults in the settings, repeated until they are mended. */
  readonly warnings: string[] = [];
  /** Why some agents are missing or may be out of date. */
  readonly partial: string[] = [];
  homes: Home[] = [];
  sources: SourceState[] = [];
  readonly homeSettings: Partial<Record<HomeScope, HomeSettings>> = {};
  settings: Settings = mergeSettings({});
  /** Why the project's home is not in use. A stranger's project must not take the user's own agents down with it. */
  projectFault?: string;
  /** Something was written, so what was read is no longer what is there. */
  changed = false;

  constructor(
    readonly context: Context,
    readonly dryRun: boolean,
  ) {}

  home(scope: HomeScope): Home {
    const home = this.homes.find((candidate) => candidate.scope === scope);
    if (home) return home;
    throw new RegistryError(
      this.projectFault ?? `${this.context.cwd} is not in a project: no folder above it has .git or .claude.`,
    );
  }

  commit(onFile?: () => void): void {
    if (this.dryRun) return;
    for (const home of this.homes) this.changed = home.commit(onFile) || this.changed;
  }
}
