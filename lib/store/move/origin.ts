import { dirname, join } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import { host } from '../../clients/host.ts';
import { confine, destinationOf, isInWorkingTree } from '../../platform/boundary.ts';
import { RegistryError } from '../../platform/errors.ts';
import { followPortable } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';

/** Where a moved agent came from, and goes back to. */
export function originOf(entry: ManifestEntry, home: Home): string {
  const { folder, portable_folder } = (home.scope === 'user' && entry.original) || {};
  const { context, scope } = home;
  return join(folder ? followPortable(folder, portable_folder, context) : host.agentsFolder(context, scope), entry.key);
}

/** Returns the path, unless a project's links lead it out of that project's files. */
export function checkedInProject(path: string, { boundary }: Home): string {
  if (boundary && !isInWorkingTree(destinationOf(confine(path, boundary)), boundary))
    throw new RegistryError(`${path} leads into git's own folder, so it is not used`);
  return path;
}

/** Whether a folder at or below a project's agents folder is really there, with no link on the way. */
export function isRealAgentsFolder(below: string, { context, scope }: Home): boolean {
  const agents = host.agentsFolder(context, scope);
  const real = destinationOf(dirname(agents)) + agents.slice(dirname(agents).length);
  return destinationOf(join(agents, below)) === join(real, below);
}

/**
 * Refuses a place in a project where an agent may not be removed or made. A project can hold any link and any entry, so
 * on its word alone a file goes only into the real agents folder.
 */
export function checkOrigin(entry: ManifestEntry, home: Home): void {
  if (!home.boundary) return;
  const folder = checkedInProject(dirname(originOf(entry, home)), home);
  if (!MARKDOWN.test(entry.key)) throw new RegistryError('it is not a Markdown file, so it is no agent');
  if (entry.received && !isRealAgentsFolder(dirname(entry.key), home))
    throw new RegistryError(
      `a link leads it to ${destinationOf(folder)}; to have it there, copy ${home.fileOf(entry)} yourself`,
    );
}
