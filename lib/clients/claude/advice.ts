import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readObject } from '../../platform/json.ts';
import { shellQuote } from '../../platform/shell.ts';
import type { HostAdvice } from '../client.ts';

const OTHER_KEYS = ['hooks', 'mcpServers', 'lspServers', 'outputStyles'];
const OTHER_FILES = ['hooks/hooks.json', '.mcp.json', '.lsp.json', 'output-styles'];

export const claudeAdvice: HostAdvice = {
  // For a project's plugin the client would otherwise edit the settings that the team shares.
  disablePlugin: (id, isProjects) => `claude plugin disable ${shellQuote(id)}${isProjects ? ' --scope local' : ''}`,
  hasOtherParts(root) {
    const manifest = readObject(join(root, '.claude-plugin/plugin.json'));
    return OTHER_KEYS.some((key) => manifest[key]) || OTHER_FILES.some((file) => existsSync(join(root, file)));
  },
  installSkills: (location, paths, { config }) =>
    paths.includes('.claude-plugin/marketplace.json')
      ? `It is a marketplace of plugins: run "claude plugin marketplace add ${shellQuote(location)}", then "claude plugin install NAME".`
      : `Copy or link each skill's folder into ${join(config, 'skills')}, or into a project's .claude/skills.`,
};
