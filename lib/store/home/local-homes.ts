// Each project has a folder in the user's home for what belongs to this machine. This file finds it, also after the
// project was renamed. The prompt hook loads it, so it imports little.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { digest, fromPortable, type HomeScope, homeDir, toPortable } from '../../platform/paths.ts';

export const OWNER_FILE = 'project.json';
/** In a manifest's format: the project's snapshots, and the agents that the team does not share. */
export const PRIVATE_FILE = 'private.json';
/** In the same format: which of the team's agents each backup in the archive is of. */
export const BACKUPS_FILE = 'backups.json';
/** In the project's own home, and ignored by git. */
export const ANCHOR_FILE = 'local/.gitignore';
export const OWNER_VERSION = 1;
/** How far a renamed project is looked for: folders below the nearest parent that still exists, and folders in all. */
const SEARCH = { depth: 3, folders: 5000 };

/** The project that a local home belongs to, as last seen. */
export interface Owner {
  /** The name of the local home's folder. It stays when the project moves. */
  key: string;
  path: string;
  identity: string;
}

/** What a rename keeps of a folder. File systems reuse inode numbers, so the time of creation counts too. */
function identityOf(folder: string): string | undefined {
  try {
    const { ino, birthtimeMs } = statSync(folder);
    return `${ino}-${Math.floor(birthtimeMs)}`;
  } catch {
    return undefined;
  }
}

function subfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !['node_modules', '.git'].includes(entry.name))
      .map(({ name }) => join(folder, name));
  } catch {
    return [];
  }
}

export function localHomeDir(context: Context, key = ''): string {
  return join(homeDir(context), 'projects', key);
}

export function ownersOfLocalHomes(context: Context): Owner[] {
  return subfolders(localHomeDir(context)).flatMap((folder) => {
    try {
      const { path, identity } = JSON.parse(readFileSync(join(folder, OWNER_FILE), 'utf8'));
      return { key: folder.slice(dirname(folder).length + 1), path: fromPortable(path, context), identity };
    } catch {
      return [];
    }
  });
}

/** The text of `OWNER_FILE` for a project as it is now. */
export function ownerText(project: string, context: Context): string {
  const owner = { version: OWNER_VERSION, path: toPortable(project, context), identity: identityOf(project) };
  return `${JSON.stringify(owner)}\n`;
}

/** Where a project is now: at its last path, or near it after a rename. Undefined when it is not found. */
export function findOwner({ path, identity }: Owner): string | undefined {
  if (identityOf(path) === identity) return path;
  let start = dirname(path);
  while (!existsSync(start)) start = dirname(start);
  let level = [start];
  for (let depth = 0; depth < SEARCH.depth; depth++) {
    level = level.flatMap(subfolders).slice(0, SEARCH.folders);
    const found = level.find((folder) => identityOf(folder) === identity);
    if (found) return found;
  }
  // It was cloned again, copied from another machine or brought back from a backup.
  return existsSync(path) ? path : undefined;
}

/** The text of `ANCHOR_FILE`. The key lets the project find its local home after a move to another disk. */
export function anchorText(key: string): string {
  return `# Keeps this folder through "git clean". Agents that git ignores are in your own home, in projects/${key}\n*\n`;
}

function keyInAnchor(project: string, context: Context): string | undefined {
  try {
    const path = join(homeDir({ ...context, project }, 'project'), ANCHOR_FILE);
    const stats = statSync(path);
    return stats.isFile() && stats.size < 1000 ? /projects\/(\w+)$/m.exec(readFileSync(path, 'utf8'))?.[1] : undefined;
  } catch {
    return undefined;
  }
}

/** Names a project's local home, whether or not it has one yet, and its other state in the user's home. */
export function localHomeKey(project: string, context: Context): string {
  const owners = ownersOfLocalHomes(context);
  const identity = identityOf(project);
  const owner =
    owners.find((known) => known.identity === identity) ??
    owners.find((known) => known.path === project && findOwner(known) === project);
  if (owner) return owner.key;
  const anchored = keyInAnchor(project, context);
  const named = owners.find(({ key }) => key === anchored);
  if (named && !findOwner(named)) return named.key;
  const isTaken = owners.some(({ key }) => key === digest(project));
  return digest(isTaken ? `${project} ${identity}` : project);
}

/** Names a home among the state that the user's home keeps for all of them. */
export function homeKey(context: Context, scope: HomeScope): string {
  return scope === 'project' && context.project ? localHomeKey(context.project, context) : 'user';
}

export function hasLocalHome(project: string, context: Context): boolean {
  return existsSync(localHomeDir(context, localHomeKey(project, context)));
}
