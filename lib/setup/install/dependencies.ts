import fs from 'node:fs';
import { join } from 'node:path';
import manifest from '../../../package.json';
import type { Say } from '../../clients/client-setup.ts';
import type { Env } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { DEPENDENCIES, findPackage, hasDependencies } from '../../platform/package.ts';
import { npmInstall } from './npm.js';

/** Declarations and source maps are nearly half of the files, and nothing runs them or npm's own. */
const isNeeded = (path: string): boolean => !/\.(d\.[cm]?ts|map)$|[\\/]\.(bin|package-lock\.json)$/.test(path);

/** Copies the packages that the source already has, which needs no network. False if that will not do. */
function copyInstalled(source: string, target: string): boolean {
  const found = new Map<string, string>();
  const queue = DEPENDENCIES.map((name) => ({ name, from: source }));
  for (const { name, from } of queue) {
    const link = findPackage(name, from);
    const path = link && fs.realpathSync(link);
    if (!path || (found.get(name) ?? path) !== path) return false;
    if (found.has(name)) continue;
    found.set(name, path);
    const { dependencies = {} } = JSON.parse(fs.readFileSync(join(path, 'package.json'), 'utf8'));
    queue.push(...Object.keys(dependencies).map((dependency) => ({ name: dependency, from: path })));
  }
  for (const [name, path] of found)
    fs.cpSync(path, join(target, 'node_modules', name), { recursive: true, dereference: true, filter: isNeeded });
  return true;
}

function bunInstall(work: string, env: Env): string | undefined {
  fs.writeFileSync(join(work, 'package.json'), JSON.stringify({ dependencies: manifest.dependencies }));
  const flags = ['--ignore-scripts', '--no-save', '--backend=copyfile', `--cache-dir=${join(work, 'cache')}`];
  const { success, stderr } = Bun.spawnSync([process.execPath, 'install', ...flags], { cwd: work, env });
  return success ? undefined : stderr.toString().trim().slice(0, 600);
}

/** Works in a folder whose package.json names only what the product runs on. The lock file, if any, gives the versions. */
function download(target: string, env: Env): void {
  const work = join(target, '.download');
  fs.rmSync(work, { recursive: true, force: true });
  fs.mkdirSync(work);
  try {
    const lock = join(target, 'package-lock.json');
    const hasNpm = Bun.which('npm', { PATH: env.PATH }) !== null;
    if (hasNpm && fs.existsSync(lock)) fs.copyFileSync(lock, join(work, 'package-lock.json'));
    const fault = hasNpm ? npmInstall(work, manifest.dependencies, env) : bunInstall(work, env);
    if (fault !== undefined) throw new RegistryError(`The dependencies could not be installed in ${target}: ${fault}`);
    fs.cpSync(join(work, 'node_modules'), join(target, 'node_modules'), {
      recursive: true,
      filter: isNeeded,
    });
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}

/** Gives `target` the packages that the product runs on. */
export function installDependencies(source: string, target: string, env: Env, say: Say): void {
  if (source === target ? hasDependencies(target) : copyInstalled(source, target)) return;
  say('Installing dependencies...');
  download(target, env);
  // A skill manager's copy may have no .gitignore of its own.
  fs.writeFileSync(join(target, 'node_modules/.gitignore'), '*\n');
}
