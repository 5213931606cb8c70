import { dirname, join } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import { asObject } from '../../../platform/json.ts';
import type { SkillSource } from '../../client.ts';
import { commandsIn, namesIn, skillsIn } from '../../shared/skill-files.ts';
import { pluginSkills } from './plugin-files.ts';
import { loadedPlugins, pluginIdentity } from './plugins.ts';
import { projectPaths } from './project-folders.ts';
import { claudeSettings, claudeState } from './settings.ts';

/** The user's folder of this name, then the project's and those above it, nearest first. */
function folderSources(context: Context, folder: 'skills' | 'commands', fingerprint: Fingerprint): SkillSource[] {
  const list = folder === 'skills' ? skillsIn : commandsIn;
  const source = (id: string, scope: 'user' | 'project', root: string): SkillSource => ({
    id,
    kind: 'claude',
    scope,
    root,
    location: join(root, folder),
    list: (listFingerprint) => list(root, folder, listFingerprint),
  });
  const projects = projectPaths(context, folder, fingerprint).map((path, at) =>
    source(
      path === join(context.project ?? '', '.claude', folder) ? 'project' : `parent-${at}`,
      'project',
      dirname(path),
    ),
  );
  return [source('user', 'user', context.config), ...projects];
}

/** The client keeps the skills of each claude.ai account in a folder of its own, and loads those of the one signed in. */
function syncedSources(context: Context, fingerprint: Fingerprint): SkillSource[] {
  const root = join(context.config, 'skills/synced');
  const folders = namesIn(root, fingerprint);
  if (folders.length === 0) return [];
  if (claudeSettings(context, fingerprint).some((settings) => settings.syncClaudeAiSkills === false)) return [];
  const state = claudeState(context);
  const { organizationUuid, accountUuid } = asObject(state.oauthAccount);
  const folder = folders.find((name) => [organizationUuid, accountUuid].every((id) => name.includes(String(id))));
  if (!folder) return [];
  const list: SkillSource['list'] = (seen) => ({
    files: skillsIn(root, folder, seen).files.map((file) => ({ ...file, name: `anthropic-skills:${file.name}` })),
    skipped: [],
  });
  return [{ id: 'synced', kind: 'claude', scope: 'user', root, location: join(root, folder), list }];
}

/** Where Claude Code finds skills and commands here, in its order: of two with one name, it takes the first. */
export function skillSources(context: Context, fingerprint: Fingerprint): SkillSource[] {
  const plugins = loadedPlugins(context, fingerprint).map(
    (plugin): SkillSource => ({
      ...pluginIdentity(plugin),
      list: (listFingerprint) => pluginSkills(plugin, listFingerprint),
    }),
  );
  return [
    ...folderSources(context, 'skills', fingerprint),
    ...folderSources(context, 'commands', fingerprint),
    ...plugins,
    ...syncedSources(context, fingerprint),
  ];
}
