import fs from 'node:fs';
import { join } from 'node:path';
import { confine, destinationOf, isWithin } from '../../platform/boundary.ts';
import { type Context, canBeProject, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { trackedIn } from '../../platform/git-files.ts';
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

/** A project's `.claude` may be a link to a shared folder. Its `skills` must then lie in that folder or the project. */
function projectSkills(project: string): string {
  const skills = join(project, '.claude/skills');
  return isWithin(destinationOf(skills), destinationOf(join(project, '.claude'))) ? skills : confine(skills, project);
}

export function skillDir(context: Context, scope: HomeScope): string {
  const { project } = context;
  return join(
    scope === 'project' && project ? projectSkills(project) : join(context.config, 'skills'),
    'agent-registry',
  );
}

/** The part of a project's install that the team commits. It lies beside the skill, which git ignores. */
export function teamSetupDir(skill: string): string {
  return `${skill}-setup`;
}

/** Whether git tracks the skill's own files, as it does where a team committed release 0.1. */
export function isCommitted({ path }: Install, context: Context): boolean {
  return trackedIn(path, context.env).has('package.json');
}

/** The skill folders that exist for this user and this project. Where both do, Claude Code loads the first. */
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
