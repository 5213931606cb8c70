// What git does with a file. Where git cannot say, the answer is the cautious one: the file is private, and tracked.

import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isWithin } from './boundary.ts';
import { type Env, realOrSelf } from './context.ts';
import { statOrMissing } from './fingerprint.ts';
import { askGit } from './git.ts';
import { slashed } from './paths.ts';

/** The paths that git prints, or undefined if it fails. */
function ask(folder: string, args: string[], env: Env, input: string[] = []): Set<string> | undefined {
  const { status, output = '' } = askGit(['-C', folder, ...args], env, input.join('\0')) ?? {};
  // check-ignore exits with 1 when it ignores none of the paths.
  return status === 0 || status === 1 ? new Set(output.split('\0').filter(Boolean)) : undefined;
}

/** The root of the repository that a folder is in, or will be in. Git too passes over an empty `.git` folder. */
export function repositoryOf(folder: string): string | undefined {
  const git = join(folder, '.git');
  if (statOrMissing(git)?.isFile() || existsSync(join(git, 'objects'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** A path with the links in its folders followed, as git gives up on a path through one. It need not exist. */
function placeOf(path: string): string {
  const folder = dirname(path);
  return join(existsSync(folder) || folder === path ? realOrSelf(folder) : placeOf(folder), basename(path));
}

/** Each path's place and repository. The disk is asked once for each folder. */
function locateAll(paths: string[]): { path: string; place: string; repository?: string }[] {
  return [...Map.groupBy(paths, dirname).values()].flatMap((siblings) => {
    const folder = dirname(placeOf(siblings[0] as string));
    const repository = repositoryOf(folder);
    return siblings.map((path) => ({ path, place: join(folder, basename(path)), repository }));
  });
}

/** The files below a folder that git tracks, relative to it. */
export function trackedIn(folder: string, env: Env): Set<string> {
  return ask(folder, ['ls-files', '-z'], env) ?? new Set();
}

/** Those of these files that some repository tracks, or may track. */
export function trackedAmong(paths: string[], env: Env): Set<string> {
  const groups = [...Map.groupBy(locateAll(paths), ({ repository }) => repository)];
  return new Set(
    groups.flatMap(([repository, files]) => {
      if (!repository) return [];
      const tracked = ask(repository, ['ls-files', '-z'], env);
      const isTracked = (place: string): boolean => tracked?.has(slashed(relative(repository, place))) ?? true;
      return files.flatMap(({ path, place }) => (isTracked(place) ? path : []));
    }),
  );
}

/**
 * Those of these files that a commit of `folder` could hold already, so that a copy there lets nothing out. They lie in
 * the same repository, and git does not ignore them. With no repository, they lie in the folder.
 */
export function committableIn(folder: string, paths: string[], env: Env): Set<string> {
  const real = realOrSelf(folder);
  const root = repositoryOf(real);
  const inside = locateAll(paths).filter(
    ({ place, repository }) => repository === root && isWithin(place, root ?? real),
  );
  if (!root || inside.length === 0) return new Set(inside.map(({ path }) => path));
  // With "./" in front, no name reads as one of git's special forms.
  const asked = inside.map(({ place }) => `./${slashed(relative(root, place))}`);
  const ignored = ask(root, ['check-ignore', '--stdin', '-z'], env, asked);
  return new Set(inside.flatMap(({ path }, at) => (ignored?.has(asked[at] as string) === false ? path : [])));
}
