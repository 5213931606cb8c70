import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import type { Client } from '../client.ts';
import { scopeOf, xdgConfig } from '../shared/places.ts';
import {
  borrowedSources,
  loadFirstOfEachName,
  projectSkillTrees,
  skillTree,
  standardSources,
} from '../shared/standard-skills.ts';
import { readOpenCode } from './agent.ts';
import { openCodeSources } from './places.ts';

export function openCodeFolder(context: Context): string {
  return join(xdgConfig(context), 'opencode');
}

export const openCode: Client = {
  id: 'opencode',
  title: 'OpenCode',
  agents: {
    format: 'opencode',
    folders: ['.opencode/agent', '.opencode/agents', 'opencode/agent', 'opencode/agents'],
    read: readOpenCode,
    sources: (context, scope) => openCodeSources(context, scopeOf(context, scope)),
  },
  skills: {
    sources(context, fingerprint) {
      const folder = openCodeFolder(context);
      return [
        ...standardSources('opencode', { project: '.opencode/skills', user: join(folder, 'skills') }, context),
        // Earlier releases named the folder in the singular, and it is still read.
        ...projectSkillTrees('opencode-skill', '.opencode/skill', context),
        skillTree('opencode-skill', 'user', join(folder, 'skill')),
        ...borrowedSources(folder, context, fingerprint),
      ];
    },
    load: loadFirstOfEachName,
  },
};
