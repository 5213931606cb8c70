import { dirname, join, resolve } from 'node:path';
import { CONFIG_FOLDER, configDir, userFolder } from './config-dir.ts';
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
  return real(folder) !== real(context.userDir) && real(join(folder, CONFIG_FOLDER)) !== real(context.config);
}

/** Finds the config and the project for a folder. `real` resolves the links in a folder's path. */
export function locate(env: Env, cwd: string, real = realOrSelf): Context {
  const userDir = resolve(userFolder(env) || require('node:os').homedir());
  const config = resolve(cwd, configDir(env, userDir));
  const packageRoot = dirname(dirname(import.meta.dir));
  const context: Context = { env, cwd, userDir, config, packageRoot, now: () => new Date() };
  const folders = [real(cwd)];
  for (let folder = folders[0] as string; folder !== dirname(folder); folder = dirname(folder))
    folders.push(dirname(folder));
  const nearestWith = (...marks: string[]): string | undefined =>
    folders.find((folder) => marks.some((mark) => exists(join(folder, mark))) && canBeProject(folder, context, real));
  // Shared skills alone make a project too, but never one that would hide the settings of a project around it.
  const project = nearestWith(CONFIG_FOLDER, '.git') ?? nearestWith('.agents');
  return project ? { ...context, project } : context;
}

export function isSwitchedOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}
