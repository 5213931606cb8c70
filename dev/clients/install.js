// Installs OpenCode, Codex and pi for the tests and the benchmark that run them. They take over 1 GB, so `npm install`
// leaves them out. It does nothing when they are there already.
import { execFileSync, execSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const here = fileURLToPath(new URL('.', import.meta.url));
// npm leaves this folder alone, and git and Claude Code ignore it.
const target = join(here, '../../node_modules/.clients');
const stamp = join(target, 'installed');
const manifest = fs.readFileSync(join(here, 'package.json'), 'utf8');
if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === manifest) process.exit(0);

fs.rmSync(target, { recursive: true, force: true });
fs.cpSync(join(here, 'package.json'), join(target, 'package.json'));
// No scripts: OpenCode's would start the client in the developer's own home.
execSync('npm install --ignore-scripts --no-audit --no-fund --loglevel=error', { cwd: target, stdio: 'inherit' });

const node = join(target, 'node');
if (process.versions.node.localeCompare('22.19', 'en', { numeric: true }) >= 0) {
  fs.mkdirSync(join(node, 'bin'), { recursive: true });
  fs.symlinkSync(process.execPath, join(node, 'bin/node'));
} else {
  try {
    const places = ['--root-prefix', join(target, 'mamba'), '--prefix', node];
    execFileSync('micromamba', ['create', '--yes', '--quiet', ...places, '--channel', 'conda-forge', 'nodejs=22']);
  } catch (error) {
    console.error(
      `pi needs Node 22.19 or later. Run this with one, or install micromamba to fetch it. ${error.message}`,
    );
    process.exit(1);
  }
}
fs.writeFileSync(stamp, manifest);
