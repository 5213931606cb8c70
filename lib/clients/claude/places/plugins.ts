import { join } from 'node:path';
import type { Upstream } from '../../../catalog/upstream.ts';
import { isWithin } from '../../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { namesIn } from '../../shared/skill-files.ts';
import { agentFolders, type PluginLayout, pluginAgents } from './plugin-files.ts';
import { enabledPlugins } from './settings.ts';

/** The name of our own plugin and skill, which are never indexed. */
export const OWN_NAME = 'agent-registry';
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

/** Older clients keep no copy of a plugin's marketplace entry with its install. */
function marketplaceEntry(id: string, context: Context, fingerprint?: Fingerprint): unknown {
  const known = readObject(join(context.config, 'plugins/known_marketplaces.json'), fingerprint);
  const { installLocation } = asObject(known[id.slice(id.lastIndexOf('@') + 1)]);
  if (typeof installLocation !== 'string') return undefined;
  const file = installLocation.endsWith('.json') ? '' : '.claude-plugin/marketplace.json';
  const entries = [readObject(join(installLocation, file), fingerprint).plugins].flat();
  return entries.find((entry) => asObject(entry).name === nameIn(id));
}

/** The installed version of each plugin that is enabled here. Older versions linger in the cache, so none is guessed. */
export function activePlugins(context: Context, fingerprint?: Fingerprint): Plugin[] {
  const enabled = enabledPlugins(context, fingerprint);
  const installed = asObject(readObject(join(context.config, 'plugins/installed_plugins.json'), fingerprint).plugins);
  return Object.entries(installed).flatMap(([id, list]) => {
    const installs = [list].flat().map(asObject);
    const here = installs.find(
      (item) => typeof item.projectPath === 'string' && realOrSelf(item.projectPath) === context.project,
    );
    const { installPath: path, entryDeclarations } = here ?? installs.find((item) => !item.projectPath) ?? {};
    if (!enabled[id] || typeof path !== 'string') return [];
    const manifest = readObject(join(path, MANIFEST), fingerprint);
    const entry = asObject(entryDeclarations ?? marketplaceEntry(id, context, fingerprint));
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

/** The user's home mirrors a plugin's agents, and they show only where it is enabled. */
export function pluginSources(context: Context, fingerprint: Fingerprint): Upstream[] {
  return loadedPlugins(context, fingerprint).map((plugin) => ({
    ...pluginIdentity(plugin),
    foldersOf: (key) => agentFolders(plugin, key),
    list: (listFingerprint) => pluginAgents(plugin, listFingerprint),
  }));
}
