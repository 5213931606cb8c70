import { locate } from './context.ts';
import { BUN_RANGE, cachedPackages, hasDependencies } from './package.ts';
import { incomplete } from './shell.ts';

/** On demand, since starting processes is slow to load and seldom needed. */
const bunFinder = (): typeof import('./find-bun.js') => require('./find-bun.js');

/**
 * Every script that Bun starts calls this before it loads the rest from source. Under a Bun that is too old, or with
 * the packages elsewhere, it runs the script again as it should be run, and exits. It returns what to tell the user if
 * that cannot be done. Bytecode needs no such check, as it is kept for one Bun and one set of packages.
 */
export function prepare(): string | undefined {
  const { env, argv, execPath } = process;
  const { packageRoot: root, config } = locate(env, env.AGENT_REGISTRY_CWD ?? process.cwd());
  if (!Bun.semver.satisfies(Bun.version, BUN_RANGE)) {
    const { BUN_VERSION, findBun, handOver } = bunFinder();
    const bun = findBun(env, root);
    if (bun) handOver(bun, root, argv.slice(1));
    return incomplete(root, `needs Bun ${BUN_VERSION} or later and found ${Bun.version}`);
  }
  if (hasDependencies(root)) return undefined;
  const packages = cachedPackages(config, env);
  if (!packages) return incomplete(root, 'lacks its dependencies');
  // Bun reads NODE_PATH only as it starts.
  if (env.NODE_PATH !== packages) bunFinder().handOver(execPath, root, argv.slice(1), { NODE_PATH: packages });
  return undefined;
}
