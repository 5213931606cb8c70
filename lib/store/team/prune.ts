import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { type Fingerprint, statOrMissing } from '../../platform/fingerprint.ts';
import { readObject } from '../../platform/json.ts';
import { statePath } from '../../platform/paths.ts';
import { findOwner, localHomeDir, type Owner, ownersOfLocalHomes, PRIVATE_FILE } from '../home/local-homes.ts';
import { validManifest } from '../home/manifest.ts';
import { SECOND_MANIFEST } from '../migrations/local-home.ts';

/** What had an original in the project, and so may go with it. The archive and private moved agents are only here. */
function disposablePaths({ key }: Owner, context: Context): string[] {
  const folder = localHomeDir(context, key);
  const file = [PRIVATE_FILE, SECOND_MANIFEST].map((name) => join(folder, name)).find((path) => fs.existsSync(path));
  const entries = file ? validManifest(readObject(file))?.entries : [];
  const snapshots = [join(folder, 'agents')].filter((path) => fs.existsSync(path));
  const isUnknown = !entries || (!file && snapshots.length > 0);
  if (isUnknown || entries.some(({ mode, ignored, archived }) => mode !== 'copy' && ignored && !archived)) return [];
  if (entries.some(({ archived }) => archived)) return snapshots;
  const state = [`manifests/${key}.json`, `history/${key}.json`, `history/${key}.jsonl`];
  return [...state.map((name) => statePath(context, name)), folder];
}

/** Removes the snapshots and backups of projects that are gone, such as removed worktrees. The caller holds the lock. */
export function pruneLocalHomes(context: Context): void {
  for (const owner of ownersOfLocalHomes(context).filter(({ path }) => !fs.existsSync(path))) {
    const paths = disposablePaths(owner, context);
    if (paths.length > 0 && !findOwner(owner))
      for (const path of paths) fs.rmSync(path, { recursive: true, force: true });
  }
}

/** Makes the removal of a worktree outdate the index, so that the next conversation prunes its snapshots. */
export function watchWorktrees(context: Context, fingerprint: Fingerprint): void {
  fingerprint.add(localHomeDir(context));
  for (const { path } of ownersOfLocalHomes(context))
    if (statOrMissing(join(path, '.git'))?.isFile()) fingerprint.add(join(path, '.git'));
}
