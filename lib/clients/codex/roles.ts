import { dirname, isAbsolute, join, normalize } from 'node:path';
import { isRecord } from '../../catalog/header.ts';
import type { FileList, UpstreamFile } from '../../catalog/upstream.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import { decode } from '../../platform/decode.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { asObject } from '../../platform/json.ts';
import { findPrompt, joinedFile, type ReadRelated, readConfig } from '../shared/related-files.ts';

type Table = Record<string, unknown>;

/** The path that a reference in `file` means. `~/.codex/x` is taken from the folder above Codex's. */
function pathOf(reference: string, file: string, folder: string): string {
  if (reference.startsWith('~/')) return join(dirname(folder), reference.slice(2));
  return isAbsolute(reference) ? normalize(reference) : join(dirname(file), reference);
}

/** The role's own file, with what only config.toml says of it put in front. */
function completeRole(
  name: string,
  role: Table,
  text: string,
  readPrompt: (path: string) => string | undefined,
): string {
  const own = asObject(Bun.TOML.parse(text));
  const description = own.description ?? role.description;
  const promptFile = own.model_instructions_file;
  const developer_instructions = typeof promptFile === 'string' ? readPrompt(promptFile) : description;
  const lines = Object.entries({ name, description, developer_instructions, enabled: role.enabled })
    .filter(([key, value]) => !(key in own) && ['string', 'boolean'].includes(typeof value))
    .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return lines.join('') + text;
}

/**
 * Adds the roles that `[agents.NAME]` tables of a config.toml declare. A role's `config_file` is read only within
 * Codex's folder. `keyOf` gives the key of a role that has no file in the listing.
 */
export function joinCodexRoles(
  listing: FileList,
  read: ReadRelated,
  configPath: string,
  keyOf: (name: string) => string,
): FileList {
  let roles: [string, unknown][];
  try {
    roles = Object.entries(asObject(readConfig(read, configPath, Bun.TOML.parse)?.agents));
  } catch (error) {
    // The files in the agents folder are complete without it.
    return {
      ...listing,
      skipped: [...listing.skipped, { key: 'config.toml', path: configPath, cause: causeOf(error) }],
    };
  }
  const folder = dirname(configPath);
  const files = new Map(listing.files.map((file): [string, UpstreamFile] => [file.key, file]));
  for (const [name, role] of roles) {
    if (!isRecord(role) || !(role.description || role.config_file) || !isSafeKey(keyOf(name))) continue;
    const path = typeof role.config_file === 'string' ? pathOf(role.config_file, configPath, folder) : undefined;
    const listed = listing.files.find((file) => (path ? normalize(file.path) === path : file.key === keyOf(name)));
    // Several roles may share one file, and only the first keeps that file's key.
    const key = listed && files.get(listed.key) === listed ? listed.key : keyOf(name);
    const readPrompt = (reference: string): string | undefined =>
      findPrompt(read, [pathOf(reference, path ?? configPath, folder)], folder)?.text;
    const complete = (): string => {
      const text = listed ? decode(listed.read()) : path ? read(path, folder) : '';
      if (text === undefined) throw new RegistryError(`the config_file of "${name}" is not a file within ${folder}`);
      return completeRole(name, role, text, readPrompt);
    };
    files.set(key, joinedFile({ key, path: listed?.path ?? configPath, format: 'codex' }, complete));
  }
  return { ...listing, files: [...files.values()] };
}
