import { ruleNames } from '../../catalog/ids.ts';
import type { Client, HostFiles } from '../client.ts';
import { denyingRule } from './deny-rules.ts';
import { readClaude } from './files/agent.ts';
import { checkAgent, checkSkill, checkUnread } from './files/check.ts';
import { agentFile, carryEdit } from './files/generated.ts';
import { listingLine } from './files/listing-entry.ts';
import { readSkill } from './files/skill.ts';
import { claudeHost } from './host.ts';
import { loadSkills } from './load-skills.ts';
import { claudeFolder } from './places/agents.ts';
import { pluginSources } from './places/plugins.ts';
import { denyRules } from './places/settings.ts';
import { skillSources } from './places/skills.ts';

export const claude: Client = {
  id: claudeHost.id,
  title: claudeHost.title,
  agents: {
    format: 'claude',
    folders: ['.claude/agents'],
    read: readClaude,
    sources: (context, scope, fingerprint) => [
      claudeFolder(context, scope),
      ...(scope === 'user' ? pluginSources(context, fingerprint) : []),
    ],
  },
  skills: { sources: skillSources, load: loadSkills },
};

export const claudeFiles: HostFiles = {
  agentFile,
  carryEdit,
  listingLine,
  readSkill,
  checkAgent,
  checkUnread,
  checkSkill,
  deniedAgents(context, fingerprint) {
    const rules = denyRules(context, fingerprint);
    return (agent) => rules.length > 0 && denyingRule(rules, 'agent', ruleNames(agent)) !== undefined;
  },
};
