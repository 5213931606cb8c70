import fs from 'node:fs';
import { dirname, join } from 'node:path';
import manifest from '../../package.json';
import { pluginCache } from './config-dir.ts';

export const VERSION: string = manifest.version;
export const BUN_RANGE: string = manifest.engines.bun;
export const DEPENDENCIES: string[] = Object.keys(manifest.dependencies);

/** The folder of a package, as an import in `from` would find it. */
export function findPackage(name: string, from: string): string | undefined {
  const candidate = join(from, 'node_modules', name);
  if (fs.existsSync(join(candidate, 'package.json'))) return candidate;
  return from === dirname(from) ? undefined : findPackage(name, dirname(from));
}

export function hasDependencies(root: string): boolean {
  return DEPENDENCIES.every((name) => findPackage(name, root));
}

/**
 * The packages that a marketplace installed for us. A marketplace that is a folder has its plugin run in that folder,
 * while the dependencies go into the client's cache.
 */
export function cachedPackages(config: string, env: Record<string, string | undefined>): string | undefined {
  const cache = pluginCache(config, env);
  const markets = fs.existsSync(cache) ? fs.readdirSync(cache) : [];
  const copy = markets.map((market) => join(cache, market, manifest.name, VERSION)).find(hasDependencies);
  return copy && join(copy, 'node_modules');
}
