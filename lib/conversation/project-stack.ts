// Part of every prompt, so it does without node:fs. read-stack.ts writes what this reads.
import { relative, sep } from 'node:path';
import type { Context } from '../platform/context.ts';
import { mapFile } from '../platform/map-file.ts';
import { cachePath, digest } from '../platform/paths.ts';
import { exists } from '../platform/without-fs.ts';
import type { Stack } from '../search/situation/stack.ts';

export const STACKS_VERSION = 1;

export interface SavedStacks {
  version: number;
  /** By each package's folder, relative to the project and with "/" between its parts. '' is the whole project. */
  packages: Record<string, Stack>;
}

/** A folder that neither git nor Claude Code has marked as a project may still hold one. */
export const rootOf = ({ project, cwd }: Context): string => project ?? cwd;

export const stacksPath = (context: Context): string => cachePath(context, 'stacks', `${digest(rootOf(context))}.json`);

/** The stack of the package that a folder is in, as `refreshStack` last found it. */
export function projectStack(context: Context, folder = context.cwd): Stack | undefined {
  const path = stacksPath(context);
  if (!exists(path)) return undefined;
  try {
    const { version, packages }: SavedStacks = JSON.parse(new TextDecoder().decode(mapFile(path)));
    if (version !== STACKS_VERSION) return undefined;
    const parts = relative(rootOf(context), folder).split(sep);
    while (parts.length > 0 && !Object.hasOwn(packages, parts.join('/'))) parts.pop();
    return packages[parts.join('/')];
  } catch {
    // A damaged cache is written again at the next refresh.
    return undefined;
  }
}
