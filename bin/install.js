#!/usr/bin/env node
// The installer's first step, which Node or any Bun can run: it finds or fetches a recent Bun, and hands over to that.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { BUN_VERSION, findBun, handOver, runtimeIn, userFolders } from '../lib/platform/find-bun.js';
import { fetchBun } from '../lib/setup/install/npm.js';
import { readOptions } from '../lib/setup/install/options.js';

const USAGE = `Usage: ./install.sh [options]      (on Windows: node bin/install.js [options])

Installs Agent Registry, then offers to register your agents.

  -y, --yes           Ask nothing: register every agent by copy, include skills, and set up each --client
      --client NAME   The client to serve: claude (the default), opencode, codex or pi; may be repeated
  -p, --project       Install into this project's .claude/skills, and make the folder that a team commits
      --join          As a teammate: ask nothing, and change no file that git tracks
      --managed DIR   As an administrator: install for every user, and print the managed settings
      --here          Complete a copy that is already in place (from a skill manager or a marketplace)
      --install-deps  Accepted; the dependencies are always installed
      --uninstall     Put moved agents back, then remove the skill
      --dry-run       Show what would happen, and change nothing
  -h, --help          Show this help
`;

const root = dirname(dirname(fileURLToPath(import.meta.url)));
const args = process.argv.slice(2);

/** @type {(status: number, text: string) => never} */
function end(status, text) {
  fs.writeSync(status === 0 ? 1 : 2, text);
  process.exit(status);
}

/** @type {<T>(status: number, advice: string, work: () => T) => T} */
function orEnd(status, advice, work) {
  try {
    return work();
  } catch (error) {
    return end(status, `install.sh: ${/** @type {Error} */ (error).message}\n${advice}`);
  }
}

/** Under sudo, the home may be that of a user who could then not write it. */
function scratchFolder() {
  const folder = fs.mkdtempSync(join(tmpdir(), 'agent-registry-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

const options = orEnd(2, `\n${USAGE}`, () => readOptions(args));
if (options.help) end(0, USAGE);

let bun = findBun(process.env, root);
if (!bun) {
  fs.writeSync(1, `Bun ${BUN_VERSION} or later was not found. Getting a private copy from the npm package "bun"...\n`);
  if (options['dry-run']) end(0, 'Dry run: stopping here, since the rest needs Bun.\n');
  const target = runtimeIn(options.managed ? scratchFolder() : userFolders(process.env).home);
  orEnd(1, '', () => fetchBun(target));
  if (!options.managed) fs.writeSync(1, `The private copy of Bun is ${target}\n`);
  bun = target;
}
handOver(bun, root, ['lib/setup/install/main.ts', ...args]);
