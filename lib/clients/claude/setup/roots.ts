import type { Context } from '../../../platform/context.ts';
import { installedSkills, isSwitchedOff } from '../../installs.ts';
import { activePlugins } from '../places/plugins.ts';
import { managedRoot } from './managed.ts';

/** Our installs from a marketplace. The administrator's counts before Claude Code has first recorded it. */
export function ourPlugins(context: Context): { id: string; path: string; isManaged?: true }[] {
  const managed = managedRoot();
  if (managed) return [{ id: 'agent-registry@agent-registry', path: managed, isManaged: true }];
  return activePlugins(context).filter(({ id }) => id.startsWith('agent-registry@'));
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
