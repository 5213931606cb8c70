import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import manifest from '../../../package.json';
import type { Env } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { DEPENDENCIES, hasDependencies } from '../../platform/package.ts';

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

const NPM_INSTALL = [
  'install',
  '--ignore-scripts',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--loglevel=error',
];
const BUN_INSTALL = ['install', '--ignore-scripts', '--no-save', '--backend=copyfile'];

/** Works in a folder whose package.json names only what the product runs on. The lock file, if any, gives the versions. */
function download(target: string, env: Env): void {
  const work = join(target, '.download');
  fs.rmSync(work, { recursive: true, force: true });
  fs.mkdirSync(work);
  try {
    fs.writeFileSync(join(work, 'package.json'), JSON.stringify({ dependencies: manifest.dependencies }));
    const lock = join(target, 'package-lock.json');
    const npm = Bun.which('npm', { PATH: env.PATH });
    if (npm && fs.existsSync(lock)) fs.copyFileSync(lock, join(work, 'package-lock.json'));
    const command = npm
      ? [npm, ...NPM_INSTALL, '--cache=cache']
      : [process.execPath, ...BUN_INSTALL, `--cache-dir=${work}/cache`];
    const { success, stderr } = Bun.spawnSync(command, { cwd: work, env });
    if (!success)
      throw new RegistryError(
        `The dependencies could not be installed in ${target}: ${stderr.toString().trim().slice(0, 600)}`,
      );
    fs.cpSync(join(work, 'node_modules'), join(target, 'node_modules'), {
      recursive: true,
      filter: (path) => !['.bin', '.package-lock.json'].includes(basename(path)),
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
