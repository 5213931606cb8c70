import type { Env } from './context.ts';

/** Outside a repository, or without git, the answer is empty. The setting keeps a repository from naming a program. */
function ask(folder: string, args: string[], env: Env, input: string[] = []): Set<string> {
  if (!Bun.which('git', { PATH: env.PATH })) return new Set();
  const { stdout } = Bun.spawnSync(['git', '-c', 'core.fsmonitor=false', '-C', folder, ...args, '-z'], {
    env,
    stdin: Buffer.from(input.join('\0')),
    stderr: 'ignore',
  });
  return new Set(stdout.toString().split('\0'));
}

/** The files below a folder that git tracks, relative to it. */
export function trackedIn(folder: string, env: Env): Set<string> {
  return ask(folder, ['ls-files'], env);
}

/** Those of these files below a folder that git ignores. */
export function ignoredIn(folder: string, keys: string[], env: Env): string[] {
  // With "./" in front, no name reads as one of git's special path forms.
  const ignored = ask(
    folder,
    ['check-ignore', '--stdin'],
    env,
    keys.map((key) => `./${key}`),
  );
  return keys.filter((key) => ignored.has(`./${key}`));
}

/** The `.gitignore` lines that cover a file of a home's `agents/`, and its archived versions. */
export function ignoreLines(path: string): string[] {
  const pattern = path.replace(/[\\*?[\] ]/g, '\\$&').replace(/[\r\n]/g, '?');
  return [`/agents/${pattern}`, `/archive/*/${pattern}`];
}
