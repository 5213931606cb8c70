// Plain JavaScript, so that wrong usage is answered before any Bun is fetched.
import { parseArgs } from 'node:util';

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
