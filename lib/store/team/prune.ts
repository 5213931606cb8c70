import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { type Fingerprint, statOrMissing } from '../../platform/fingerprint.ts';
import { readObject } from '../../platform/json.ts';
import { statePath } from '../../platform/paths.ts';
import { findOwner, localHomeDir, type Owner, ownersOfLocalHomes, PRIVATE_FILE } from '../home/local-homes.ts';
import { validManifest } from '../home/manifest.ts';
import { SECOND_MANIFEST } from '../migrations/local-home.ts';

/** Whether all that it holds had an original in the project. In doubt, it does not. */
function holdsOnlyCopies({ key }: Owner, context: Context): boolean {
  const folder = localHomeDir(context, key);
  const file = [PRIVATE_FILE, SECOND_MANIFEST].map((name) => join(folder, name)).find((path) => fs.existsSync(path));
  if (!file) return !fs.existsSync(join(folder, 'agents'));
  return validManifest(readObject(file))?.entries.every(({ mode, ignored }) => mode === 'copy' || !ignored) ?? false;
}

/** Removes the snapshots and backups of projects that are gone, such as removed worktrees. The caller holds the lock. */
export function pruneLocalHomes(context: Context): void {
  for (const owner of ownersOfLocalHomes(context)) {
    if (fs.existsSync(owner.path) || !holdsOnlyCopies(owner, context) || findOwner(owner)) continue;
    const { key } = owner;
    const state = [`manifests/${key}.json`, `history/${key}.json`, `history/${key}.jsonl`, `projects/${key}`];
    for (const path of [...state.map((name) => statePath(context, name)), localHomeDir(context, key)])
      fs.rmSync(path, { recursive: true, force: true });
  }
}

/** Makes the removal of a worktree outdate the index, so that the next conversation prunes its snapshots. */
export function watchWorktrees(context: Context, fingerprint: Fingerprint): void {
  for (const { path } of ownersOfLocalHomes(context))
    if (statOrMissing(join(path, '.git'))?.isFile()) fingerprint.add(join(path, '.git'));
}
