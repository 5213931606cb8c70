import { dirname, join, resolve } from 'node:path';
import { configDir, userFolder } from './config-dir.ts';
import { exists } from './without-fs.ts';

export type Env = Record<string, string | undefined>;

/** Where a run takes place. Everything that touches the machine starts from one of these. */
export interface Context {
  env: Env;
  cwd: string;
  /** The user's home folder. */
  userDir: string;
  /** Claude Code's configuration folder. */
  config: string;
  project?: string;
  /** The folder that this code runs from. */
  packageRoot: string;
  now(): Date;
}

export function realOrSelf(path: string): string {
  try {
    // Loaded on demand, since the prompt hook has this module too.
    return require('node:fs').realpathSync(path);
  } catch {
    return path;
  }
}

/** The user's home folder is no project, though it holds a `.claude`; nor is any other that holds the config. */
export function canBeProject(folder: string, context: Pick<Context, 'userDir' | 'config'>, real = realOrSelf): boolean {
  return real(folder) !== real(context.userDir) && real(join(folder, '.claude')) !== real(context.config);
}

/** Finds the config and the project for a folder. `real` resolves the links in a folder's path. */
export function locate(env: Env, cwd: string, real = realOrSelf): Context {
  const userDir = resolve(userFolder(env) || require('node:os').homedir());
  const config = resolve(cwd, configDir({ CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR, HOME: userDir }));
  const packageRoot = dirname(dirname(import.meta.dir));
  const context: Context = { env, cwd, userDir, config, packageRoot, now: () => new Date() };
  for (let folder = real(cwd); ; folder = dirname(folder)) {
    const marked = ['.claude', '.git', '.agents'].some((mark) => exists(join(folder, mark)));
    if (marked && canBeProject(folder, context, real)) return { ...context, project: folder };
    if (folder === dirname(folder)) return context;
  }
}

export function isSwitchedOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}
