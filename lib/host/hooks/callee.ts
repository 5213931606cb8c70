import { Directory, listIds } from '../../agent/directory.ts';
import { BUILT_IN_AGENTS, ruleNames } from '../../agent/ids.ts';
import type { IndexedAgent } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { currentIndex } from '../../store/index/current.ts';
import { type RegistryIndex, savedIndex } from '../../store/index/registry-index.ts';

/** Claude Code puts the plugin's name before each agent type that the mod registers. */
export const OUR_PREFIX = 'agent-registry:';

export type Callee =
  | { kind: 'built-in' | 'unregistered' }
  /** Several agents share the name, and the client has loaded one of them under it. */
  | { kind: 'client-decides' }
  | { kind: 'refused'; reason: string }
  | { kind: 'agent'; agent: IndexedAgent };

/** A call must not wait for a rebuild that it can do without. */
export async function indexForCall(context: Context): Promise<RegistryIndex> {
  return savedIndex(context) ?? (await currentIndex(context)).index;
}

/** Whom an Agent call means. */
export async function findCallee(index: RegistryIndex, type: string, context: Context): Promise<Callee> {
  if (BUILT_IN_AGENTS.includes(type)) return { kind: 'built-in' };
  const name = type.startsWith(OUR_PREFIX) ? type.slice(OUR_PREFIX.length) : type;
  const agents = index.agents();
  const listed = agents.find(({ internal }) => internal.native && internal.listed?.name === type);
  const matches = listed ? [listed] : new Directory(agents).exact(name);
  const [agent] = matches;
  if (!agent || (!listed && index.header.reserved.includes(type))) return { kind: 'unregistered' };
  if (matches.length > 1) {
    if (matches.some(({ internal }) => internal.listed?.name === type)) return { kind: 'client-decides' };
    return {
      kind: 'refused',
      reason: `Several agents are named "${name}": ${listIds(matches)}. Each runs under its own id.`,
    };
  }
  if (agent.expires_at && Date.parse(agent.expires_at) <= context.now().getTime()) {
    return { kind: 'refused', reason: `The runtime agent "${agent.id}" expired at ${agent.expires_at}.` };
  }
  return { kind: 'agent', agent };
}

/** The user's rules are read afresh, since one may have been added during the conversation. */
export async function denialOf(agent: IndexedAgent, type: string, context: Context): Promise<string | undefined> {
  const { deniedAgents } = await import('../../sources/claude-settings.ts');
  const names = [type, ...ruleNames(agent)];
  const rule = deniedAgents(context).find((name) =>
    names.some((candidate) => candidate === name || new Bun.Glob(name).match(candidate)),
  );
  return rule && `Agent type '${type}' has been denied by permission rule 'Agent(${rule})'.`;
}
