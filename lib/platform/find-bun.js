// Plain JavaScript for Node and for any Bun, since it runs before a Bun that can run the rest is known.
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import path from 'node:path';

/** @typedef {Record<string, string | undefined>} Env */

/** The oldest Bun that we run on, and the one that the installer fetches. Older ones misread agents' headers. */
export const BUN_VERSION = '1.5.0';

/** @type {(version: string | undefined) => boolean} */
export function isRecent(version) {
  /** @type {(text: string) => number} */
  const rank = (text) => Number(text.split('.')[0]) * 1000 + Number(text.split('.')[1]);
  return version !== undefined && rank(version) >= rank(BUN_VERSION);
}

/**
 * The Bun that belongs to a home, or to an administrator's install.
 * @type {(folder: string, paths?: typeof path) => string}
 */
export function runtimeIn(folder, paths = path) {
  return paths.join(folder, 'runtime', paths.sep === '/' ? 'bun' : 'bun.exe');
}

/**
 * The user's home, by the rule of config-dir.ts, which Node cannot load.
 * @type {(env: Env, paths?: typeof path) => { user: string, home: string }}
 */
export function userFolders(env, paths = path) {
  const user = (paths.sep === '/' ? env.HOME : env.USERPROFILE) || homedir();
  const config = env.CLAUDE_CONFIG_DIR || paths.join(user, '.claude');
  return { user, home: paths.resolve(env.AGENT_REGISTRY_CWD ?? '.', config, 'agent-registry') };
}

/**
 * Where a Bun may be, best first. A relative entry in PATH is left out, as it would let a project supply the program.
 * @type {(env: Env, root: string, paths?: typeof path) => string[]}
 */
export function bunPlaces(env, root, paths = path) {
  const { user, home } = userFolders(env, paths);
  const folders = [
    ...(env.PATH ?? '').split(paths.delimiter),
    paths.join(env.BUN_INSTALL || paths.join(user, '.bun'), 'bin'),
    ...(paths.sep === '/' ? ['/opt/homebrew/bin', '/usr/local/bin'] : []),
  ];
  const name = paths.basename(runtimeIn(home, paths));
  return [
    runtimeIn(root, paths),
    runtimeIn(home, paths),
    ...folders.filter((folder) => paths.isAbsolute(folder)).map((folder) => paths.join(folder, name)),
    paths.join(root, 'node_modules/bun/bin/bun.exe'),
  ];
}

/**
 * Undefined if the program is missing or does not start, as when a synced home holds another machine's.
 * @type {(bun: string) => string | undefined}
 */
export function versionOf(bun) {
  try {
    const { stdout } = spawnSync(bun, ['--version'], { stdio: ['ignore', 'pipe', 'ignore'], timeout: 10_000 });
    return /^\d+\.\d+\.\d+/.exec(String(stdout))?.[0];
  } catch {
    return undefined;
  }
}

/** @type {(env: Env, root: string) => string | undefined} */
export function findBun(env, root) {
  return bunPlaces(env, root).find((bun) => isRecent(versionOf(bun)));
}

/**
 * Bun's arguments for one of our scripts. Started in a project, it would obey that project's bunfig.toml and .env.
 * @type {(root: string, script: string) => string[]}
 */
export function bunArguments(root, script) {
  return [`--cwd=${root}`, '--no-install', '--no-env-file', path.resolve(root, script)];
}

/**
 * Runs a script in this process's place: on the same streams, for the same caller's folder, and with its exit status.
 * @type {(bun: string, root: string, command: string[], env?: Env) => never}
 */
export function handOver(bun, root, [script = '', ...args], env = {}) {
  // Ctrl-C reaches the child too, which decides what it means.
  process.on('SIGINT', () => {});
  const { status } = spawnSync(bun, [...bunArguments(root, script), ...args], {
    stdio: 'inherit',
    env: { AGENT_REGISTRY_CWD: process.cwd(), BUN_RUNTIME_TRANSPILER_CACHE_PATH: '0', ...process.env, ...env },
  });
  process.exit(status ?? 1);
}
