import { readdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { type Context, locate } from '../../platform/context.ts';
import { canWrite } from '../../platform/files.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { homeDir } from '../../platform/paths.ts';
import { exists } from '../../platform/without-fs.ts';
import { indexContext } from './index-context.ts';
import { indexPath } from './locations.ts';
import { type Refreshed, type RegistryIndex, readIndex, savedIndex } from './registry-index.ts';
import { type FreshnessOptions, isFresh } from './saved-fingerprint.ts';

/** With more agents and skills than this, even one edit takes too long to make a conversation wait. */
const MOST_FOR_WAITING = 20_000;

/** Hooks prefer a project's own index, so it must go when the project starts to share the user's. */
function dropIndex(context: Context): void {
  try {
    rmSync(dirname(indexPath(context, 'index.bin')), { recursive: true, force: true });
  } catch {
    // The home is read-only here. The next conversation's start removes it.
  }
}

function holdsNothing(folder: string): boolean {
  return (
    !statOrMissing(folder)?.isDirectory() || !readdirSync(folder).some((name) => statOrMissing(`${folder}/${name}`))
  );
}

/**
 * Claude Code's sandbox mounts something empty over a `.claude` that is missing, and lets nothing write our home. Such
 * a folder has the index that it has outside the sandbox.
 */
function outsideSandbox(context: Context): Context {
  const { project } = context;
  const config = dirname(homeDir(context, 'project'));
  if (!project || exists(indexPath(context, 'index.bin')) || !exists(config)) return indexContext(context);
  if (canWrite(indexPath(context, 'index.bin')) || !holdsNothing(config)) return context;
  const isRoot = exists(`${project}/.git`) || project === dirname(project);
  return outsideSandbox({ ...context, project: isRoot ? undefined : locate(context.env, dirname(project)).project });
}

function lookUp(where: Context, options?: FreshnessOptions): { context: Context; index?: RegistryIndex } {
  const context = outsideSandbox(where);
  if (context.project !== where.project) dropIndex(where);
  return { context, index: isFresh(context, options) ? readIndex(context) : undefined };
}

/** The index as the files are now. The parsers and the indexer are loaded only when something has changed. */
export async function currentIndex(where: Context, options?: FreshnessOptions): Promise<Refreshed> {
  const { context, index } = lookUp(where, options);
  return index ? { index, notices: [] } : (await import('../refresh.ts')).refresh(context);
}

/**
 * For what a conversation waits on. A small change is applied at once. A large one, or one that would have to wait for
 * another writer, goes to a background process, and the result is the last index that was saved, if any.
 */
export async function indexWithoutWaiting(where: Context): Promise<Partial<Refreshed> & { notices: string[] }> {
  const { context, index } = lookUp(where);
  if (index) return { index, notices: [] };
  const { isRebuilding, rebuildInBackground } = await import('./background.ts');
  const last = savedIndex(context);
  if (isRebuilding(context)) return { index: last, notices: [] };
  const isSmall = (last?.count('all') ?? 0) <= MOST_FOR_WAITING;
  const refreshed = isSmall ? (await import('../refresh.ts')).refreshIfQuick(context) : undefined;
  if (!refreshed) rebuildInBackground(context);
  return refreshed ?? { index: last, notices: [] };
}
