import { join } from 'node:path';
import type { Host } from '../client.ts';
import { BUILT_IN_AGENTS } from './built-in.ts';
import { mainCheckout, projectFolders } from './places/project-folders.ts';

export const claudeHost: Host = {
  id: 'claude',
  title: 'Claude Code',
  builtInAgents: BUILT_IN_AGENTS,
  placeVariables: ['CLAUDE_CODE_PLUGIN_CACHE_DIR'],
  agentsFolder: ({ project, config }, scope) =>
    scope === 'project' && project ? join(project, '.claude/agents') : join(config, 'agents'),
  projectFolders,
  mainCheckout,
  expand: (text, { internal: { pluginRoot } }) =>
    pluginRoot ? text.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/g, () => pluginRoot) : text,
};
