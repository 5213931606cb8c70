import { join, resolve } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import { type WalkOptions, walk } from '../../catalog/walk.ts';
import type { Context } from '../../platform/context.ts';

export interface ToolScope {
  /** The project's folder. Absent for the user's own agents. */
  project?: string;
}

/** The folder that an environment variable names, or else `fallback` in the user's home. */
export function folderFromEnv({ env, cwd, userDir }: Context, variable: string, fallback: string): string {
  const value = env[variable]?.trim();
  return value
    ? resolve(
        cwd,
        value.replace(/^~(?=\/|$)/, () => userDir),
      )
    : join(userDir, fallback);
}

export function xdgConfig(context: Context): string {
  return folderFromEnv(context, 'XDG_CONFIG_HOME', '.config');
}

/** A source whose files belong to another tool, and are only read. */
export function toolSource(id: string, { project }: ToolScope, root: string, list: Upstream['list']): Upstream {
  const scope = project ? 'project' : 'user';
  return { id: project ? `project-${id}` : id, kind: 'tool', scope, location: root, root, list };
}

export function scopeOf({ project }: Context, scope: 'user' | 'project'): ToolScope {
  return { project: scope === 'project' ? project : undefined };
}

/** Such a source, with one file to an agent. */
export function plainFolder(id: string, scope: ToolScope, root: string, options: WalkOptions): Upstream {
  return toolSource(id, scope, root, (fingerprint) => walk(root, { ...options, boundary: scope.project }, fingerprint));
}
