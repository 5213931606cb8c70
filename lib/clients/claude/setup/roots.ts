import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { HOOKS, installedSkills, isSwitchedOff } from '../../installs.ts';
import { activePlugins } from '../places/plugins.ts';
import { managedRoot } from './managed.ts';

/** A marketplace that is a folder is run from there, and not from the cache. Ours has the plugin at its top. */
function folderOfMarketplace(id: string, context: Context): string | undefined {
  const known = readObject(join(context.config, 'plugins/known_marketplaces.json'));
  const { source, path } = asObject(asObject(known[id.slice(id.indexOf('@') + 1)]).source);
  return source === 'directory' && typeof path === 'string' && fs.existsSync(join(path, HOOKS)) ? path : undefined;
}

/** Our installs from a marketplace. The administrator's counts before Claude Code has first recorded it. */
export function ourPlugins(context: Context): { id: string; path: string; isManaged?: true }[] {
  const managed = managedRoot();
  if (managed) return [{ id: 'agent-registry@agent-registry', path: managed, isManaged: true }];
  return activePlugins(context)
    .filter(({ id }) => id.startsWith('agent-registry@'))
    .map(({ id, path }) => ({ id, path: folderOfMarketplace(id, context) ?? path }));
}

/** The folders from which Claude Code could load us. It loads the first. */
export function installRoots(context: Context): string[] {
  const skills = installedSkills(context).filter(({ path }) => !isSwitchedOff(path));
  return [...ourPlugins(context), ...skills].map(({ path }) => path);
}

/** Whether the user has an install that serves every folder. */
export function hasOwnInstall(context: Context): boolean {
  return installRoots({ ...context, project: undefined }).length > 0;
}
