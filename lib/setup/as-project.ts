import { type Context, canBeProject, realOrSelf } from '../platform/context.ts';
import { RegistryError } from '../platform/errors.ts';

/** For `--project`: a folder that is in no project yet becomes one. */
export function asProject(context: Context): Context {
  if (context.project) return context;
  if (canBeProject(context.cwd, context)) return { ...context, project: realOrSelf(context.cwd) };
  throw new RegistryError(
    `${context.cwd} is your home folder, which is no project. Run this in a project, or leave out --project.`,
  );
}
