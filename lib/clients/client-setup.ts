import type { Machine } from '../governance/probe.ts';
import type { Context } from '../platform/context.ts';

export type Say = (line: string) => void;

/** One finding of `doctor`. */
export interface Diagnosis {
  check: 'bun' | 'install' | 'hook' | 'client' | 'mod' | 'managed' | 'skills' | 'unregistered' | 'index' | 'files';
  status: 'ok' | 'warning' | 'error' | 'fixed';
  message: string;
  remedy?: string;
  /** Carries out the remedy, where that is safe. */
  fix?: () => void;
}

export interface InstallJob {
  context: Context;
  /** The installed copy of the product, which serves every client. In a dry run it may not be there yet. */
  root: string;
  /** The Bun to start it with. */
  bun: string;
  dryRun: boolean;
  say: Say;
  /** True with `--yes`, and false when there is no terminal to ask on. */
  confirm(question: string): Promise<boolean>;
}

/** What the installer, `uninstall` and `doctor` need of a client. setups.ts has the table. */
export interface ClientSetup {
  /** Whether the client is on this machine. */
  isPresent(context: Context): boolean;
  /** Whether it has been set up to load us. */
  isInstalled(context: Context): boolean;
  /** Runs again at each upgrade, so it must leave alone what is already right. */
  install(job: InstallJob): Promise<void>;
  /** Undoes `install`. Returns a line for each change. */
  uninstall(context: Context, dryRun: boolean): string[];
  /** Each finding may be fixed before the next is asked for. */
  check(context: Context): Iterable<Diagnosis>;
}

/** The client among whose skills the product is installed can also have it from a team or from an administrator. */
export interface HostSetup extends ClientSetup {
  /** The folders from which it would load us here. */
  roots(context: Context): string[];
  /** The ids of our installs from a marketplace, which the client keeps up itself. */
  plugins(context: Context): string[];
  /** What `probe` asks: whether the programs, servers and skills that an agent needs are there. */
  machine(context: Context): Machine;
  /** Makes the folder that a team commits, from a project's copy. */
  share(root: string): Promise<void>;
  /** Removes that folder. */
  unshare(root: string): void;
  /** Makes a staged copy one that serves every user. */
  prepareManaged(staged: string): void;
  /** What an administrator does to have the client load the copy in a folder. */
  managedLines(root: string): string[];
}
