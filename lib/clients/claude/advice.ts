import { join } from 'node:path';
import { shellQuote } from '../../platform/shell.ts';
import type { HostAdvice } from '../client.ts';

export const claudeAdvice: HostAdvice = {
  // For a project's plugin the client would otherwise edit the settings that the team shares.
  disablePlugin: (id, isProjects) => `claude plugin disable ${shellQuote(id)}${isProjects ? ' --scope local' : ''}`,
  installSkills: (location, paths, { config }) =>
    paths.includes('.claude-plugin/marketplace.json')
      ? `It is a marketplace of plugins: run "claude plugin marketplace add ${shellQuote(location)}", then "claude plugin install NAME".`
      : `Copy or link each skill's folder into ${join(config, 'skills')}, or into a project's .claude/skills.`,
};
