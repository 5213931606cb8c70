import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { type Env, realOrSelf } from './context.ts';

/** Undefined outside a repository, or without git. The setting keeps a repository from naming a program to run. */
function ask(folder: string, args: string[], env: Env, input: string[] = []): Set<string> | undefined {
  if (!Bun.which('git', { PATH: env.PATH })) return undefined;
  const { stdout, exitCode } = Bun.spawnSync(['git', '-c', 'core.fsmonitor=false', '-C', folder, ...args], {
    env,
    stdin: Buffer.from(input.join('\0')),
    stderr: 'ignore',
  });
  return exitCode === 0 || stdout.length > 0 ? new Set(stdout.toString().split('\0').filter(Boolean)) : undefined;
}

const listFiles = (only: string): string[] => ['--literal-pathspecs', 'ls-files', '-z', '--', only];

/** Whether the project is in a repository, and the checked-out commit has no file below the path. */
export function isUntracked(project: string, path: string, env: Env): boolean {
  return ask(project, listFiles(path), env)?.size === 0;
}

/** The root of the repository that a folder is in, or will be in. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return folder === dirname(folder) ? undefined : repositoryOf(dirname(folder));
}

/** The files below a folder that git tracks, relative to it. `only` narrows them to one path. */
export function trackedIn(folder: string, env: Env, only = '.'): Set<string> {
  return ask(folder, listFiles(only), env) ?? new Set();
}

/** Those of these files of a project that git ignores, or would ignore if they were there. */
export function ignoredIn(project: string, paths: string[], env: Env): Set<string> {
  // Git gives up on a path through a linked folder. With "./" in front, no name reads as one of its special forms.
  const asked = new Map(
    paths.map((path) => [path, `./${relative(project, realOrSelf(dirname(path)))}/${basename(path)}`]),
  );
  const inside = [...asked.values()].filter((path) => !path.startsWith('./../'));
  const ignored = inside.length > 0 ? ask(project, ['check-ignore', '--stdin', '-z'], env, inside) : undefined;
  return new Set(paths.filter((path) => ignored?.has(asked.get(path) ?? '')));
}
