import fs from 'node:fs';
import { dirname, join } from 'node:path';
import type { Env } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { DEPENDENCIES, hasDependencies } from './setup.ts';

export type Say = (line: string) => void;

function findPackage(name: string, from: string): string | undefined {
  const candidate = join(from, 'node_modules', name);
  if (fs.existsSync(join(candidate, 'package.json'))) return fs.realpathSync(candidate);
  return from === dirname(from) ? undefined : findPackage(name, dirname(from));
}

/** Copies the packages that the source already has, which needs no network. False if that will not do. */
function copyInstalled(source: string, target: string): boolean {
  const found = new Map<string, string>();
  const queue = DEPENDENCIES.map((name) => ({ name, from: source }));
  for (const { name, from } of queue) {
    const path = findPackage(name, from);
    if (!path || (found.get(name) ?? path) !== path) return false;
    if (found.has(name)) continue;
    found.set(name, path);
    const { dependencies = {} } = JSON.parse(fs.readFileSync(join(path, 'package.json'), 'utf8'));
    queue.push(...Object.keys(dependencies).map((dependency) => ({ name: dependency, from: path })));
  }
  for (const [name, path] of found)
    fs.cpSync(path, join(target, 'node_modules', name), { recursive: true, dereference: true });
  return true;
}

function download(target: string, env: Env): void {
  // The cache goes with the rest, so that nothing is left outside the skill.
  const cache = join(target, '.download-cache');
  const npm = Bun.which('npm', { PATH: env.PATH });
  const verb = fs.existsSync(join(target, 'package-lock.json')) ? ['ci'] : ['install', '--no-package-lock'];
  const command = npm
    ? [
        npm,
        ...verb,
        '--omit=dev',
        '--ignore-scripts',
        '--no-audit',
        '--no-fund',
        '--no-update-notifier',
        '--loglevel=error',
        '--cache',
        cache,
      ]
    : [
        process.execPath,
        'install',
        '--production',
        '--ignore-scripts',
        '--no-save',
        '--backend=copyfile',
        `--cache-dir=${cache}`,
      ];
  const { success, stderr } = Bun.spawnSync(command, { cwd: target, env });
  fs.rmSync(cache, { recursive: true, force: true });
  if (!success)
    throw new RegistryError(
      `The dependencies could not be installed in ${target}: ${stderr.toString().trim().slice(0, 600)}`,
    );
}

/** Gives `target` the packages that the product runs on. */
export function installDependencies(source: string, target: string, env: Env, say: Say): void {
  if (source === target ? hasDependencies(target) : copyInstalled(source, target)) return;
  say('Installing dependencies...');
  download(target, env);
}
