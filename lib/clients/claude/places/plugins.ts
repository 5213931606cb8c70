import { dirname, join, resolve } from 'node:path';
import type { Upstream } from '../../../catalog/upstream.ts';
import { isWithin } from '../../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { folderFromEnv } from '../../shared/places.ts';
import { namesIn, OWN_NAME } from '../../shared/skill-files.ts';
import { agentFolders, type PluginLayout, pluginAgents } from './plugin-files.ts';
import { enabledPlugins } from './settings.ts';

const PLUGINS_VARIABLE = 'CLAUDE_CODE_PLUGIN_CACHE_DIR';
const MANIFEST = '.claude-plugin/plugin.json';

export interface Plugin extends PluginLayout {
  /** `name@marketplace`. */
  id: string;
  /** The prefix of its agents' and skills' names. */
  name: string;
  /** Set when it was installed for one project. */
  project?: string;
}

const nameIn = (id: string): string => id.replace(/@[^@]*$/, '');

/** The variable can also come from the `env` of the user's settings, which a terminal does not have. */
function pluginsFolder(context: Context, fingerprint?: Fingerprint): string {
  const ofSettings = asObject(readObject(join(context.config, 'settings.json'), fingerprint).env)[PLUGINS_VARIABLE];
  const env = typeof ofSettings === 'string' ? { [PLUGINS_VARIABLE]: ofSettings } : context.env;
  return env[PLUGINS_VARIABLE]
    ? folderFromEnv({ ...context, env }, PLUGINS_VARIABLE, '')
    : join(context.config, 'plugins');
}

interface Offer {
  entry?: Record<string, unknown>;
  /** Set for a marketplace that is a folder on this machine. The client reads its plugins there, installed or not. */
  path?: string;
}

/** What a plugin's marketplace says of it now. */
function offerOf(id: string, known: Record<string, unknown>, fingerprint?: Fingerprint): Offer {
  const { installLocation: location, source } = asObject(known[id.slice(id.lastIndexOf('@') + 1)]);
  if (typeof location !== 'string') return {};
  const file = location.endsWith('.json') ? location : join(location, '.claude-plugin/marketplace.json');
  const { plugins, metadata } = readObject(file, fingerprint);
  const entry = [plugins]
    .flat()
    .map(asObject)
    .find(({ name }) => name === nameIn(id));
  const isLocal = ['directory', 'file'].includes(String(asObject(source).source));
  if (!isLocal || typeof entry?.source !== 'string') return { entry };
  const below = entry.source.startsWith('.') ? '' : String(asObject(metadata).pluginRoot ?? '');
  return { entry, path: resolve(dirname(dirname(file)), below, entry.source) };
}

/** The installed version of each plugin that is enabled here. Older versions linger in the cache, so none is guessed. */
export function activePlugins(context: Context, fingerprint?: Fingerprint): Plugin[] {
  const [enabled, folder] = [enabledPlugins(context, fingerprint), pluginsFolder(context, fingerprint)];
  const installed = asObject(readObject(join(folder, 'installed_plugins.json'), fingerprint).plugins);
  const known = readObject(join(folder, 'known_marketplaces.json'), fingerprint);
  return Object.keys(enabled).flatMap((id) => {
    if (!enabled[id]) return [];
    const installs = [installed[id]].flat().map(asObject);
    const here = installs.find(
      (item) => typeof item.projectPath === 'string' && realOrSelf(item.projectPath) === context.project,
    );
    // A worktree or a second clone that enables a plugin gets the one that was installed for the first.
    const { installPath, entryDeclarations } = here ?? installs.find((item) => !item.projectPath) ?? installs[0] ?? {};
    const offer = offerOf(id, known, fingerprint);
    const path = offer.path ?? installPath;
    if (typeof path !== 'string') return [];
    const manifest = readObject(join(path, MANIFEST), fingerprint);
    // Older clients keep no copy of the entry with an install.
    const entry = asObject(offer.path ? offer.entry : (entryDeclarations ?? offer.entry));
    const name = typeof manifest.name === 'string' ? manifest.name : nameIn(id);
    return { id, name, path, manifest, entry, project: here && context.project };
  });
}

/** A folder in `skills/` that has a manifest is a plugin too, with no install. */
function pluginsAmongSkills(context: Context, project: string | undefined, fingerprint: Fingerprint): Plugin[] {
  const enabled = enabledPlugins(context, fingerprint);
  const skills = project ? join(project, '.claude/skills') : join(context.config, 'skills');
  return namesIn(skills, fingerprint).flatMap((folder) => {
    const path = join(skills, folder);
    const manifest = readObject(join(path, MANIFEST), fingerprint);
    const id = `${manifest.name}@skills-dir`;
    if (typeof manifest.name !== 'string' || !(enabled[id] ?? manifest.defaultEnabled ?? true)) return [];
    // Its agents get copied, so a cloned project must not point us at files elsewhere.
    if (project && !isWithin(realOrSelf(path), realOrSelf(join(project, '.claude')))) return [];
    return { id, name: manifest.name, path, manifest, entry: {}, project };
  });
}

/** The plugins that Claude Code loads here, less our own. Of two with one name, the first counts. */
export function loadedPlugins(context: Context, fingerprint: Fingerprint): Plugin[] {
  const installed = activePlugins(context, fingerprint);
  const found = [
    ...pluginsAmongSkills(context, undefined, fingerprint),
    ...(context.project ? pluginsAmongSkills(context, context.project, fingerprint) : []),
  ];
  const isFirst = (plugin: Plugin): boolean =>
    [...installed, ...found].find(({ name }) => name === plugin.name) === plugin;
  return [...installed, ...found.filter(isFirst)].filter(({ name }) => name !== OWN_NAME);
}

/** What a plugin's source of agents and its source of skills have in common. */
export function pluginIdentity({ id, name, path, project }: Plugin): Omit<Upstream, 'list'> {
  const where = project ? `#${Bun.hash.crc32(project).toString(16)}` : '';
  return { id: `plugin:${id}${where}`, kind: 'plugin', scope: 'user', location: path, root: path, namespace: name };
}

/** A plugin's agents are read where they lie, and show only where it is enabled. */
export function pluginSources(context: Context, fingerprint: Fingerprint): Upstream[] {
  return loadedPlugins(context, fingerprint).map((plugin) => ({
    ...pluginIdentity(plugin),
    foldersOf: (key) => agentFolders(plugin, key),
    list: (listFingerprint) => pluginAgents(plugin, listFingerprint),
  }));
}
