import { isAbsolute, join, resolve } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import type { FileList, Upstream } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { isSafeKey } from '../../platform/boundary.ts';
import type { Context } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { parseJson } from '../../platform/json.ts';
import { type ToolScope, toolSource, xdgConfig } from '../shared/places.ts';
import { readConfig, relatedOnDisk, skipAll } from '../shared/related-files.ts';
import { type ConfigEntry, configEntries, definesAgent, joinOpenCodeAgent } from './config.ts';

/** OpenCode's folders and settings files in one scope. A later one wins. */
function placesOf(context: Context, { project }: ToolScope): { folders: string[]; configs: string[] } {
  const { env, cwd, userDir } = context;
  const custom = (path: string | undefined): string[] => (path && !project ? [resolve(cwd, path)] : []);
  const configsIn = (folder: string): string[] => [join(folder, 'opencode.json'), join(folder, 'opencode.jsonc')];
  const first = project ?? join(xdgConfig(context), 'opencode');
  const later = [join(project ?? userDir, '.opencode'), ...custom(env.OPENCODE_CONFIG_DIR)];
  return {
    folders: [...new Set([...(project ? [] : [first]), ...later])],
    configs: [...new Set([...configsIn(first), ...custom(env.OPENCODE_CONFIG), ...later.flatMap(configsIn)])],
  };
}

/** Undefined when there is no settings file at all. */
function readEntries(context: Context, scope: ToolScope, fingerprint: Fingerprint): ConfigEntry[] | undefined {
  const read = relatedOnDisk(fingerprint, scope.project);
  const inline = scope.project ? undefined : context.env.OPENCODE_CONFIG_CONTENT || undefined;
  const found = [
    ...placesOf(context, scope).configs.map((path) => ({ path, config: readConfig(read, path, parseJson) })),
    { path: 'OPENCODE_CONFIG_CONTENT', config: readConfig(() => inline, 'OPENCODE_CONFIG_CONTENT', parseJson) },
  ].flatMap(({ path, config }) =>
    config ? [configEntries(config, path, isAbsolute(path) ? read : () => undefined)] : [],
  );
  return found.length > 0 ? found.flat() : undefined;
}

function list(context: Context, scope: ToolScope, name: 'agents' | 'agent', fingerprint: Fingerprint): FileList {
  const { folders } = placesOf(context, scope);
  const walkIn = (folder = ''): FileList =>
    walk(join(folder, name), { match: MARKDOWN, format: 'opencode', boundary: scope.project }, fingerprint);
  const walked = folders.filter((folder) => fingerprint.add(join(folder, name))).map((folder) => walkIn(folder));
  const listing = { files: walked.flatMap(({ files }) => files), skipped: walked.flatMap(({ skipped }) => skipped) };
  let entries: ConfigEntry[] | undefined;
  try {
    entries = walked.length > 0 || name === 'agents' ? readEntries(context, scope, fingerprint) : undefined;
  } catch (error) {
    return skipAll(listing, error);
  }
  // With nothing there, this fails as any missing folder does.
  if (walked.length === 0 && !entries) return walkIn(folders[0]);

  const entriesByKey = Map.groupBy(entries ?? [], (entry) => `${entry.name}.md`);
  const filesByKey = Map.groupBy(listing.files, ({ key }) => key);
  const hasOldFile = (key: string): boolean => folders.some((folder) => fingerprint.add(join(folder, 'agent', key)));
  const declared = [...entriesByKey]
    .filter(([key, group]) => name === 'agents' && isSafeKey(key) && group.some(definesAgent) && !hasOldFile(key))
    .map(([key]) => key);
  const files = [...new Set([...filesByKey.keys(), ...declared])].map((key) =>
    joinOpenCodeAgent(key, entriesByKey.get(key) ?? [], filesByKey.get(key) ?? []),
  );
  return { ...listing, files };
}

/** Two sources, for `agents/` and the older `agent/`. Agents that only a settings file defines go with the first. */
export function openCodeSources(context: Context, scope: ToolScope): Upstream[] {
  const [folder = ''] = placesOf(context, scope).folders;
  return (['agents', 'agent'] as const).map((name) =>
    toolSource(name === 'agents' ? 'opencode' : 'opencode-agent', scope, join(folder, name), (fingerprint) =>
      list(context, scope, name, fingerprint),
    ),
  );
}
