// OpenCode adds its agents to the task tool after every hook has run, so their descriptions can only be taken out of
// its config, for the whole process. Each conversation gets those of its working set back in the system prompt.
import { clip } from '../../../platform/text.ts';
import { type Ask, type ListItem, SEARCH_TOOL } from '../../plugin/protocol.ts';
import { type AgentConfig, accessTo, type Config, rulesOf } from './api.ts';

const BUILT_IN = ['build', 'plan', 'general', 'explore', 'compaction', 'title', 'summary'];
/** OpenCode's picker of main agents shows descriptions, so one that can be picked keeps the start of its own. */
const PICKER_CHARS = 40;

const leftOf = ({ mode, description = '' }: AgentConfig): string =>
  mode === 'subagent' ? '' : clip(description, PICKER_CHARS);

export function agentItem(name: string, description: string): ListItem {
  return { kind: 'agent', name, description, text: `- ${name}: ${description}`, stays: true };
}

/** Whether some main agent would be shown the bare names, and have no way to search. */
function deniesSearch({ permission, agent = {} }: Config): boolean {
  const main = Object.values(agent).filter(({ mode, disable }) => mode !== 'subagent' && !disable);
  return [{}, ...main].some((own: AgentConfig) => {
    const rules = [...rulesOf(permission), ...rulesOf(own.permission)];
    return accessTo('task', rules).isOffered && !accessTo(SEARCH_TOOL.name, rules).isOffered;
  });
}

/** Takes the descriptions out, if that is worth it. Returns those agents as they were. */
export async function hideAgents(config: Config, ask: Ask): Promise<ListItem[]> {
  const listed = Object.entries(config.agent ?? {}).flatMap(([key, agent]) => {
    const { name = key, description, mode, disable } = agent;
    if (!description || disable || mode === 'primary' || BUILT_IN.includes(key)) return [];
    return { agent, item: { ...agentItem(name, description), stays: false, kept: leftOf(agent) } };
  });
  const items = listed.map(({ item }) => item);
  if (items.length === 0 || deniesSearch(config) || !(await ask('worthHiding', { items }))) return [];
  for (const { agent } of listed) agent.description = leftOf(agent);
  return items;
}
