import fs from 'node:fs';
import { join, posix } from 'node:path';
import { isSafeKey } from '../platform/boundary.ts';
import { type Context, realOrSelf } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';
import { asObject, readObject } from '../platform/json.ts';
import { enabledPlugins } from './claude-settings.ts';
import { MARKDOWN } from './folder.ts';
import type { Listing, Upstream } from './upstream.ts';
import { walk } from './walk.ts';

export interface InstalledPlugin {
  /** `name@marketplace`. */
  id: string;
  path: string;
  /** Set when it was installed for one project. */
  project?: string;
}

/** The installed version of each plugin that is enabled here. Older versions linger in the cache, so none is guessed. */
export function activePlugins(context: Context, fingerprint?: Fingerprint): InstalledPlugin[] {
  const enabled = enabledPlugins(context, fingerprint);
  const installed = asObject(readObject(join(context.config, 'plugins/installed_plugins.json'), fingerprint).plugins);
  return Object.entries(installed).flatMap(([id, list]) => {
    const installs = [list].flat().map(asObject);
    const here = installs.find(
      (item) => typeof item.projectPath === 'string' && realOrSelf(item.projectPath) === context.project,
    );
    const path = (here ?? installs.find((item) => !item.projectPath))?.installPath;
    return enabled[id] && typeof path === 'string' ? { id, path, project: here && context.project } : [];
  });
}

function listAgents(root: string, declared: unknown, fingerprint: Fingerprint): Listing {
  fingerprint.add(root);
  const boundary = fs.realpathSync(root);
  const places = (declared === undefined ? ['agents'] : [declared].flat())
    .map((path) => posix.normalize(String(path)).replace(/\/$/, ''))
    .filter((key) => isSafeKey(key) && fingerprint.add(join(root, key)));
  const listing: Listing = { files: [], skipped: [] };
  for (const key of new Set(places)) {
    const isFile = MARKDOWN.test(key);
    const folder = isFile ? posix.dirname(key) : key;
    const narrow = isFile ? (): string[] => [posix.basename(key)] : undefined;
    const found = walk(join(root, folder), { match: MARKDOWN, format: 'claude', boundary, narrow }, fingerprint);
    listing.files.push(...found.files.map((file) => ({ ...file, key: posix.join(folder, file.key) })));
    listing.skipped.push(...found.skipped.map((file) => ({ ...file, key: posix.join(folder, file.key) })));
  }
  return listing;
}

/** A plugin's files lie outside any project, so the user's home mirrors them; they show only where it is enabled. */
export function pluginSources(context: Context, fingerprint: Fingerprint): Upstream[] {
  return activePlugins(context, fingerprint).map(({ id, path, project }) => {
    const manifest = readObject(join(path, '.claude-plugin/plugin.json'), fingerprint);
    return {
      id: `plugin:${id}${project ? `#${Bun.hash.crc32(project).toString(16)}` : ''}`,
      kind: 'plugin',
      scope: 'user',
      location: path,
      root: path,
      namespace: typeof manifest.name === 'string' ? manifest.name : id.replace(/@[^@]*$/, ''),
      list: (listFingerprint) => listAgents(path, manifest.agents, listFingerprint),
    };
  });
}
