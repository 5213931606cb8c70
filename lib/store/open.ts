import type { Upstream } from '../catalog/upstream.ts';
import { discoverSources } from '../clients/clients.ts';
import { host } from '../clients/host.ts';
import type { Context } from '../platform/context.ts';
import { describeError } from '../platform/errors.ts';
import { FileChanged } from './home/content.ts';
import { Home } from './home/home.ts';
import { checkRegistryFile } from './index/registry-file.ts';
import { finishMoves } from './move/move.ts';
import { finishRestores } from './move/restore-file.ts';
import { undoHarmfulMoves } from './move/undo-moves.ts';
import { loadSettings, mergeSettings, settingsPath } from './settings/settings.ts';
import { syncAddedSources } from './sync/added-sources.ts';
import { hideRepeats, inheritChoices, isInUse } from './sync/outer-homes.ts';
import { reconcile } from './sync/reconcile.ts';
import { syncSource } from './sync/sync.ts';
import { Publisher, type Update } from './team/publish.ts';
import { TooMuchWork, Transaction } from './transaction.ts';

export interface TransactionOptions {
  /** Work out everything, and write nothing. */
  dryRun?: boolean;
  /** For a command that says it changes files. Without it, nothing in a project is written, moved or deleted. */
  mayWriteProject?: boolean;
  /** Remote sources that were just fetched. Any other remote source is left as it is mirrored. */
  fetched?: Upstream[];
  /** With `mayWriteProject`, for `init` and `rebuild`: bring the project's own home up to date, changed or not. */
  updateProject?: Update;
  /** Read every file and index every agent again, whatever the caches hold. */
  fromScratch?: boolean;
  /** Throw `TooMuchWork` rather than read or index more files than this. */
  workLimit?: number;
}

/** Completes the moves and restores that a killed run began. */
function finishPending(home: Home, transaction: Transaction): void {
  const failures = [...finishMoves(home, transaction), ...finishRestores(home, transaction)];
  transaction.notices.push(...failures.map(({ path, cause }) => `${path}: ${cause}`));
}

/** Which agents are moved, or on their way, as text that is only for comparing. */
function movesIn(home: Home): string {
  return JSON.stringify(
    home.live().flatMap(({ path, mode, pending }) => (mode === 'move' || pending ? [path, pending] : [])),
  );
}

function openHome(transaction: Transaction, home: Home): void {
  checkRegistryFile(home);
  if (home.distance === 0) {
    const settings = loadSettings(settingsPath(home.context, home.scope), home.scope, transaction.fingerprint);
    transaction.warnings.push(...settings.faults);
    transaction.homeSettings[home.scope] = settings;
  }
  reconcile(home, transaction);
  transaction.homes.push(home);
}

function syncHome(transaction: Transaction, home: Home, takesAll: boolean, fetched: Upstream[]): void {
  const { fingerprint, sources } = transaction;
  const { follow = [] } = home.manifest;
  for (const upstream of discoverSources(home.context, home.scope, fingerprint)) {
    sources.push(syncSource(upstream, home, takesAll || follow.includes(upstream.id), transaction));
  }
  sources.push(...syncAddedSources(home, fetched, transaction));
}

/** Runs a step for one project folder. If it fails, that folder is left out, with a warning. */
function orLeaveOut(transaction: Transaction, folder: string | undefined, step: () => void): void {
  try {
    step();
  } catch (error) {
    if (folder === undefined || error instanceof TooMuchWork || error instanceof FileChanged) throw error;
    transaction.warnings.push(describeError(error));
    if (folder === transaction.context.project) transaction.projectFault = describeError(error);
    transaction.homes = transaction.homes.filter(({ boundary }) => boundary !== folder);
    transaction.publishers = transaction.publishers.filter(({ home }) => home.boundary !== folder);
    transaction.sources = transaction.sources.filter(({ home }) => home.boundary !== folder);
  }
}

/** Opens the home of each folder whose agents Claude Code loads here. */
function openProjectHomes(transaction: Transaction, folders: string[], options: TransactionOptions): void {
  const { context, dryRun } = transaction;
  for (const [distance, project] of folders.entries()) {
    if (distance > 0 && !isInUse(project, transaction)) continue;
    orLeaveOut(transaction, project, () => {
      const home = Object.assign(new Home({ ...context, project }, 'project', transaction), { distance });
      openHome(transaction, home);
      if (home.team && options.mayWriteProject && !dryRun) transaction.publishers.push(new Publisher(home, home.team));
    });
  }
}

/** Whether a sync can have outdated what was found before it: a fault, or that a project's agent may stay moved. */
function needsSecondLook({ homes, warnings, partial }: Transaction): boolean {
  const hasMoved = homes.some((home) => home.team && home.live().some(({ mode }) => mode === 'move'));
  return hasMoved || warnings.length + partial.length > 0;
}

/** Opens the homes, syncs them with their sources and saves that. Unless it is a dry run, the caller holds the lock. */
export function openTransaction(context: Context, options: TransactionOptions = {}): Transaction {
  const { dryRun = false, updateProject, fetched = [] } = options;
  const transaction = new Transaction(context, options);
  const { loaded, worktree } = host.projectFolders(context);
  openHome(transaction, new Home(context, 'user', transaction));
  openProjectHomes(transaction, loaded, options);
  transaction.settings = mergeSettings(transaction.homeSettings);

  const before = transaction.publishers.map(({ home }) => movesIn(home));
  for (const home of transaction.homes) finishPending(home, transaction);
  undoHarmfulMoves(transaction, (home) => transaction.mayWrite(home) && (!home.team || updateProject !== undefined));
  const changed = transaction.publishers.filter(({ home }, at) => movesIn(home) !== before[at]);
  const takesAll = inheritChoices(transaction, worktree);
  for (const home of transaction.homes) syncHome(transaction, home, takesAll.has(home), fetched);

  // Files have moved in these projects, so their homes must follow even if the command then fails.
  for (const publisher of changed) transaction.changed = publisher.publish(transaction.sources) || transaction.changed;
  for (const publisher of transaction.publishers)
    publisher.begin(publisher.home.distance === 0 ? updateProject : undefined);
  for (const home of dryRun ? [] : transaction.homes) {
    orLeaveOut(transaction, home.boundary, () => {
      if (transaction.commitLocally(home) && needsSecondLook(transaction)) transaction.changed = true;
    });
  }
  hideRepeats(transaction);
  transaction.noteGarbage();
  return transaction;
}
