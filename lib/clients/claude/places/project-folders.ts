// Which folders' agents and skills a conversation has. The prompt hook loads this file, so it imports little.

import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Context, canBeProject, realOrSelf } from '../../../platform/context.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import type { ProjectFolders } from '../../client.ts';

/** The main checkout, if the folder is the root of a git worktree. */
export function mainCheckout(folder: string, context: Context): string | undefined {
  try {
    const text = readFileSync(join(folder, '.git'), 'utf8');
    const [, gitDir, path] = /^gitdir: ((.*)\/\.git\/worktrees\/[^/\r\n]+)\r?$/m.exec(text) ?? [];
    if (!gitDir || !path) return undefined;
    // Any folder can claim to be a worktree. The main checkout's own record of it decides.
    const recorded = resolve(folder, gitDir, readFileSync(resolve(folder, gitDir, 'gitdir'), 'utf8').trim());
    const main = realOrSelf(resolve(folder, path));
    return realOrSelf(dirname(recorded)) === folder && canBeProject(main, context) ? main : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Claude Code reads each folder from where it starts up to the repository's root. Outside a repository it goes on up,
 * and stops below the user's home folder. A worktree with no `.claude/<name>` at its root gets the main checkout's.
 */
export function projectFolders(context: Context, name = 'agents'): ProjectFolders {
  const loaded: string[] = [];
  for (let folder = context.project; folder && canBeProject(folder, context); folder = dirname(folder)) {
    loaded.push(folder);
    const main = mainCheckout(folder, context);
    if (main && !existsSync(join(folder, '.claude', name))) loaded.push(main);
    if (main) return { loaded, worktree: { root: folder, main } };
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) break;
  }
  return { loaded };
}

/** The paths `.claude/<name>` that exist in those folders, nearest first. */
export function projectPaths(context: Context, name: string, fingerprint: Fingerprint): string[] {
  const paths = projectFolders(context, name).loaded.map((folder) => join(folder, '.claude', name));
  return paths.filter((path) => fingerprint.add(path));
}
