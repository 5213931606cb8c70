// Plain JavaScript, since Node runs it on a machine that has no Bun.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BUN_VERSION, isRecent, versionOf } from '../../platform/find-bun.js';

const FLAGS = '--ignore-scripts --no-audit --no-fund --no-update-notifier --loglevel=error --cache=cache';

/**
 * Installs packages in a scratch folder, which holds npm's cache too. Returns what went wrong, if anything.
 * @type {(work: string, dependencies: Record<string, string>, env: Record<string, string | undefined>) => string | undefined}
 */
export function npmInstall(work, dependencies, env) {
  fs.writeFileSync(join(work, 'package.json'), JSON.stringify({ dependencies }));
  // On Windows npm is a batch file, which only cmd can start.
  const { status, stderr, error } =
    process.platform === 'win32'
      ? spawnSync(`npm install ${FLAGS}`, { cwd: work, env, shell: true })
      : spawnSync('npm', ['install', ...FLAGS.split(' ')], { cwd: work, env });
  if (error) return 'npm was not found';
  return status === 0 ? undefined : String(stderr).trim().slice(0, 600);
}

/**
 * Puts a Bun from the npm package "bun" at a path. The program comes in a package for the platform, so no install
 * script has to run.
 * @type {(target: string) => void}
 */
export function fetchBun(target) {
  const work = join(dirname(target), 'download');
  fs.rmSync(work, { recursive: true, force: true });
  fs.mkdirSync(work, { recursive: true });
  try {
    const fault = npmInstall(work, { bun: BUN_VERSION }, process.env);
    const packages = join(work, 'node_modules/@oven');
    const bun = (fs.existsSync(packages) ? fs.readdirSync(packages) : [])
      .map((name) => join(packages, name, 'bin', basename(target)))
      .find((path) => isRecent(versionOf(path)));
    if (!bun)
      throw new Error(
        `Bun could not be fetched: ${fault ?? 'npm has none that runs here'}. Install it as https://bun.sh describes, then run this again.`,
      );
    fs.renameSync(bun, target);
  } finally {
    fs.rmSync(work, { recursive: true, force: true });
  }
}
