import { dirname, join, relative, resolve } from 'node:path';
import { type Context, canBeProject } from '../../platform/context.ts';
import { type Fingerprint, statOrMissing } from '../../platform/fingerprint.ts';
import { asObject, readObject } from '../../platform/json.ts';
import { claudeSettingsFiles } from '../../sources/claude-settings.ts';
import { MARKDOWN } from '../../sources/folder.ts';
import { activePlugins } from '../../sources/plugins.ts';
import { type WalkOptions, walk } from '../../sources/walk.ts';
import { type FieldValue, inHooks, inMarkdown, inSettings, inWorkflow } from './fields.ts';

/** A field of one of Claude Code's files that names agents. */
export interface Reference extends FieldValue {
  path: string;
}

interface FolderReader {
  options(root: string): WalkOptions;
  read(bytes: Uint8Array): FieldValue[];
}

/** By the folder's name, which is also the key under which a plugin's manifest lists further places. */
const FOLDERS: Record<string, FolderReader> = {
  agents: { options: () => ({ match: MARKDOWN }), read: (bytes) => inMarkdown(bytes, 'agent') },
  commands: { options: () => ({ match: MARKDOWN }), read: (bytes) => inMarkdown(bytes, 'skill') },
  skills: {
    // A skill's other files, which can be thousands, are not visited.
    options: (root) => ({ match: /^SKILL\.md$/, narrow: (names, at) => (relative(root, at) ? ['SKILL.md'] : names) }),
    read: (bytes) => inMarkdown(bytes, 'skill'),
  },
  workflows: { options: () => ({ match: /\.js$/ }), read: inWorkflow },
};

const inFile = (path: string, values: FieldValue[]): Reference[] => values.map((value) => ({ ...value, path }));

/** What is missing or cannot be read names nothing, for Claude Code as for us. */
function orNone(read: () => Reference[]): Reference[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** `place` is a folder, or one file that a plugin's manifest names. */
function inPlace(place: string, reader: FolderReader, fingerprint: Fingerprint): Reference[] {
  return orNone(() => {
    const isFile = fingerprint.add(place)?.isFile();
    const root = isFile ? dirname(place) : place;
    const options = { ...reader.options(root), ...(isFile && { narrow: () => [relative(root, place)] }) };
    const { files } = walk(root, options, fingerprint);
    return files.flatMap(({ path, read }) => orNone(() => inFile(path, reader.read(read()))));
  });
}

function inPlugin(root: string, fingerprint: Fingerprint): Reference[] {
  const manifestPath = join(root, '.claude-plugin/plugin.json');
  const manifest = readObject(manifestPath, fingerprint);
  const placesOf = (key: string, usual: string): string[] => {
    const places = [usual, manifest[key]].flat().filter((place) => typeof place === 'string');
    return [...new Set(places.map((place) => resolve(root, place)))];
  };
  const inHookConfig = (config: unknown): FieldValue[] => inHooks(asObject(config).hooks ?? config);
  const settingsPath = join(root, 'settings.json');
  return [
    ...Object.entries(FOLDERS).flatMap(([name, reader]) =>
      placesOf(name, name).flatMap((place) => inPlace(place, reader, fingerprint)),
    ),
    ...inPlace(join(root, 'SKILL.md'), FOLDERS.commands as FolderReader, fingerprint),
    ...placesOf('hooks', 'hooks/hooks.json').flatMap((path) =>
      inFile(path, inHookConfig(readObject(path, fingerprint))),
    ),
    ...inFile(manifestPath, [manifest.hooks].flat().flatMap(inHookConfig)),
    ...inFile(settingsPath, inSettings(readObject(settingsPath, fingerprint))),
  ];
}

/** The project and the folders above it, up to the root of its repository. */
function projectFolders(folder: string | undefined, context: Context): string[] {
  if (!folder || !canBeProject(folder, context)) return [];
  const isTop = folder === dirname(folder) || statOrMissing(join(folder, '.git'));
  return [folder, ...(isTop ? [] : projectFolders(dirname(folder), context))];
}

/** The references in the user's files, and in those that Claude Code reads in each of `projects`. */
export function readReferences(
  context: Context,
  fingerprint: Fingerprint,
  projects: (string | undefined)[] = [context.project],
): Reference[] {
  const folders = new Set(projects.flatMap((project) => projectFolders(project, context)));
  const contexts = [context, ...[...folders].map((project) => ({ ...context, project }))];
  const configs = [context.config, ...[...folders].map((folder) => join(folder, '.claude'))];
  const settings = new Set(contexts.flatMap((each) => claudeSettingsFiles(each)));
  const plugins = new Set(contexts.flatMap((each) => activePlugins(each, fingerprint).map(({ path }) => path)));
  return [
    ...[...settings].flatMap((path) => inFile(path, inSettings(readObject(path, fingerprint)))),
    ...configs.flatMap((config) =>
      Object.entries(FOLDERS).flatMap(([name, reader]) => inPlace(join(config, name), reader, fingerprint)),
    ),
    ...[...plugins].flatMap((root) => inPlugin(root, fingerprint)),
  ];
}
