import fs from 'node:fs';
import { join } from 'node:path';
import { confine } from '../../platform/boundary.ts';
import { canBeProject, type Place, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';

export interface Install {
  scope: HomeScope;
  path: string;
}

/** Lists the files that an install put there, with their hashes, so that anything else is known to be the user's. */
export const RECEIPT = '.installed.json';

/** For `--project`: a folder that is in no project yet becomes one. */
export function asProject(place: Place): Place {
  if (place.project) return place;
  if (canBeProject(place.cwd, place)) return { ...place, project: realOrSelf(place.cwd) };
  throw new RegistryError(
    `${place.cwd} is your home folder, which is no project. Run this in a project, or leave out --project.`,
  );
}

export function skillDir(place: Place, scope: HomeScope): string {
  const { project } = place;
  const skills =
    scope === 'project' && project ? confine(join(project, '.claude/skills'), project) : join(place.config, 'skills');
  return join(skills, 'agent-registry');
}

/** The skill folders that exist for this user and this project. */
export function installedSkills(place: Place): Install[] {
  return (['user', 'project'] as const).flatMap((scope) => {
    try {
      const path = skillDir(place, scope);
      return (scope === 'user' || place.project) && fs.lstatSync(path) ? { scope, path } : [];
    } catch {
      return [];
    }
  });
}

/** Where the hooks look for Bun first. It is in the home, so it outlives the skill folder and serves every install. */
export function runtimePath(place: Place): string {
  return join(homeDir(place), 'runtime/bun');
}
