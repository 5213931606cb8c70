import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export type Env = Record<string, string | undefined>;

/** Where a run takes place. Everything that touches the machine starts from one of these. */
export interface Place {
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
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The user's home folder is no project, though it holds a `.claude`; nor is any other that holds the config. */
export function canBeProject(folder: string, place: Pick<Place, 'userDir' | 'config'>): boolean {
  return (
    realOrSelf(folder) !== realOrSelf(place.userDir) && realOrSelf(join(folder, '.claude')) !== realOrSelf(place.config)
  );
}

export function locate(env: Env, cwd: string): Place {
  const userDir = resolve(env.HOME || env.USERPROFILE || require('node:os').homedir());
  const config = resolve(cwd, env.CLAUDE_CONFIG_DIR || join(userDir, '.claude'));
  const packageRoot = dirname(dirname(import.meta.dir));
  const place: Place = { env, cwd, userDir, config, packageRoot, now: () => new Date() };
  for (let folder = realOrSelf(cwd); ; folder = dirname(folder)) {
    const marked = existsSync(join(folder, '.claude')) || existsSync(join(folder, '.git'));
    if (marked && canBeProject(folder, place)) return { ...place, project: folder };
    if (folder === dirname(folder)) return place;
  }
}

export function isSwitchedOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}
