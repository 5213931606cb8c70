// What OpenCode will list for a message. Its system prompt is made later, too late for a suggestion to rest on.
import { standardEntry } from '../../plugin/ask.ts';
import { type ListItem, type Lists, SEARCH_TOOL } from '../../plugin/protocol.ts';
import { agentItem } from './agents.ts';
import { type Agent, accessTo, type PluginInput, type Session, type Skill, type UserMessage } from './api.ts';

export interface Loaded {
  agents: Agent[];
  skills: ListItem[];
}

export interface OfferedLists {
  lists: Lists;
  /** All that OpenCode's block of skills holds, in its order. */
  skills: ListItem[];
}

export const isBuiltIn = ({ path }: ListItem): boolean => path === '<built-in>';

/** OpenCode finds our own skill in Claude Code's folder. It has nothing to say here. */
export const isOurs = ({ name }: ListItem): boolean => name === 'agent-registry';

function skillItem({ name, description, location: path }: Skill): ListItem[] {
  if (typeof description !== 'string') return [];
  const location = Bun.escapeHTML(path).replaceAll('&#x27;', '&#39;');
  return [{ kind: 'skill', name, description, path, text: standardEntry(name, description, location) }];
}

export async function load(client: PluginInput['client']): Promise<Loaded> {
  const [agents, skills] = await Promise.all([client.app.agents(), client._client.get({ url: '/skill' })]);
  return { agents: agents.data, skills: skills.data.flatMap(skillItem).sort((a, b) => a.name.localeCompare(b.name)) };
}

/** `hidden` are the agents that have lost their descriptions. */
export function listedFor(
  message: UserMessage['message'],
  loaded: Loaded,
  hidden: ListItem[],
  session: Session,
): OfferedLists {
  const own = loaded.agents.find(({ name }) => name === message.agent)?.permission ?? [];
  const has = (tool: string): boolean =>
    message.tools?.[tool] !== false && accessTo(tool, [...own, ...(session.permission ?? [])]).isOffered;
  const [skill, task] = [accessTo('skill', own), accessTo('task', own)];
  const skills = (has('skill') ? loaded.skills : []).filter(({ name }) => skill.allows(name));
  const agents = (has('task') ? loaded.agents : []).flatMap(({ name, description, mode, native }) => {
    if (native || mode === 'primary' || !task.allows(name)) return [];
    return hidden.find((item) => item.name === name) ?? (description ? agentItem(name, description) : []);
  });
  const items = [...agents, ...skills.filter((item) => !isBuiltIn(item) && !isOurs(item))];
  const [canSearch, isSubagent] = [has(SEARCH_TOOL.name), Boolean(session.parentID)];
  return { skills, lists: { conversation: message.sessionID, items, canSearch, isSubagent } };
}
