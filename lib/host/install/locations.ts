import fs from 'node:fs';
import { join } from 'node:path';
import { confine } from '../../platform/boundary.ts';
import { type Context, canBeProject, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';

export interface Install {
  scope: HomeScope;
  path: string;
}

/** Lists the files that an install put there, with their hashes, so that anything else is known to be the user's. */
export const RECEIPT = '.installed.json';

/** For `--project`: a folder that is in no project yet becomes one. */
export function asProject(context: Context): Context {
  if (context.project) return context;
  if (canBeProject(context.cwd, context)) return { ...context, project: realOrSelf(context.cwd) };
  throw new RegistryError(
    `${context.cwd} is your home folder, which is no project. Run this in a project, or leave out --project.`,
  );
}

export function skillDir(context: Context, scope: HomeScope): string {
  const { project } = context;
  const skills =
    scope === 'project' && project ? confine(join(project, '.claude/skills'), project) : join(context.config, 'skills');
  return join(skills, 'agent-registry');
}

/** The skill folders that exist for this user and this project. */
export function installedSkills(context: Context): Install[] {
  return (['user', 'project'] as const).flatMap((scope) => {
    try {
      const path = skillDir(context, scope);
      return (scope === 'user' || context.project) && fs.lstatSync(path) ? { scope, path } : [];
    } catch {
      return [];
    }
  });
}

/** Where the hooks look for Bun first. It is in the home, so it outlives the skill folder and serves every install. */
export function runtimePath(context: Context): string {
  return join(homeDir(context), 'runtime/bun');
}
