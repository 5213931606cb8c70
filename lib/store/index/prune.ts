import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { DAY_MS } from '../../platform/time.ts';
import { pruneLocalHomes } from '../team/prune.ts';
import { indexesDir, sharedPath } from './locations.ts';
import { readFingerprint, type SavedFingerprint } from './saved-fingerprint.ts';

/** Other projects' indexes that a change is carried to at once. The rest catch up at their next conversation. */
const RECENT_INDEXES = 4;
const UNUSED_INDEX_MS = 30 * DAY_MS;

interface SavedIndex {
  folder: string;
  saved?: SavedFingerprint;
  /** Milliseconds since it was built. */
  age: number;
}

const namesIn = (folder: string): string[] => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);
const remove = (path: string): void => fs.rmSync(path, { recursive: true, force: true });

const ageOf = (folder: string, context: Context): number =>
  context.now().getTime() - (statOrMissing(join(folder, 'stamp.json'))?.mtimeMs ?? 0);

/** Newest first. */
function savedIndexes(context: Context): SavedIndex[] {
  return namesIn(indexesDir(context))
    .map((name) => join(indexesDir(context), name))
    .map((folder) => ({ folder, saved: readFingerprint(join(folder, 'stamp.json')), age: ageOf(folder, context) }))
    .sort((a, b) => a.age - b.age);
}

export function recentProjects(context: Context): string[] {
  const projects = savedIndexes(context).flatMap(({ saved }) => saved?.project ?? []);
  return projects.filter((project) => fs.existsSync(project)).slice(0, RECENT_INDEXES);
}

/**
 * Removes the indexes of projects that are gone or long unused, then the shared files that no index refers to. A hook
 * that has mapped such a file goes on reading it. The caller holds the lock.
 */
export function pruneIndexes(context: Context): void {
  const recent = new Set(recentProjects(context));
  const needed = new Set<string>();
  for (const { folder, saved, age } of savedIndexes(context)) {
    const project = saved?.project;
    const isUnused = project && (!fs.existsSync(project) || (age > UNUSED_INDEX_MS && !recent.has(project)));
    if (!saved || isUnused) remove(folder);
    else for (const name of [saved.shared].flat()) needed.add(name);
  }
  for (const name of namesIn(sharedPath(context))) if (!needed.has(name)) remove(sharedPath(context, name));
  pruneLocalHomes(context);
}
