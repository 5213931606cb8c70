// Plain JavaScript, so that help and wrong usage are answered before any Bun is fetched.
import { parseArgs } from 'node:util';

export const USAGE = `Usage: ./install.sh [options]      (on Windows: node bin/install.js [options])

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

const flag = /** @type {const} */ ({ type: 'boolean' });

/** @typedef {ReturnType<typeof readOptions>} InstallOptions */

/**
 * Throws on wrong usage.
 * @param {string[]} args
 */
export function readOptions(args) {
  const { values } = parseArgs({
    args,
    options: {
      yes: { ...flag, short: 'y' },
      client: { type: 'string', multiple: true },
      project: { ...flag, short: 'p' },
      join: flag,
      managed: { type: 'string' },
      here: flag,
      'install-deps': flag,
      uninstall: flag,
      'dry-run': flag,
      help: { ...flag, short: 'h' },
    },
  });
  const { managed, project, join, here, uninstall, client } = values;
  if (managed !== undefined && (!managed || project || join || here || uninstall || client))
    throw new Error('--managed takes a folder, and goes with --dry-run alone');
  return values;
}
