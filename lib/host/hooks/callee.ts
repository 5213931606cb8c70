import { Directory, listIds } from '../../agent/directory.ts';
import { BUILT_IN_AGENTS, ruleNames } from '../../agent/ids.ts';
import type { Indexed } from '../../agent/record.ts';
import type { Place } from '../../platform/context.ts';
import { currentView } from '../../store/index/current.ts';
import { movedAbove } from '../../store/index/enclosing.ts';
import { savedView, type View } from '../../store/index/registry-index.ts';

/** Claude Code puts the plugin's name before each agent type that the mod registers. */
export const OUR_PREFIX = 'agent-registry:';

export type Callee =
  | { kind: 'built-in' | 'unregistered' }
  /** Several agents share the name, and the client has loaded one of them under it. */
  | { kind: 'client-decides' }
  | { kind: 'refused'; reason: string }
  | { kind: 'agent'; agent: Indexed };

/** A call must not wait for a rebuild that it can do without. */
export async function viewForCall(place: Place): Promise<View> {
  return savedView(place) ?? (await currentView(place)).view;
}

/** Whom an Agent call means. */
export async function findCallee(view: View, type: string, place: Place): Promise<Callee> {
  if (BUILT_IN_AGENTS.includes(type)) return { kind: 'built-in' };
  const name = type.startsWith(OUR_PREFIX) ? type.slice(OUR_PREFIX.length) : type;
  const callee = findInView(view, type, name, place);
  const isNearer = callee.kind === 'agent' ? callee.agent.scope === 'project' : view.header.reserved.includes(type);
  const [above] = isNearer ? [] : new Directory(await movedAbove(place)).exact(name);
  // A pin of it is in the other project's folder, which the client may not have read.
  return above ? { kind: 'agent', agent: { ...above, internal: { ...above.internal, native: undefined } } } : callee;
}

function findInView(view: View, type: string, name: string, place: Place): Callee {
  const agents = view.agents();
  const listed = agents.find(({ internal }) => internal.native && internal.listed?.name === type);
  const matches = listed ? [listed] : new Directory(agents).exact(name);
  const [agent] = matches;
  if (!agent || (!listed && view.header.reserved.includes(type))) return { kind: 'unregistered' };
  if (matches.length > 1) {
    if (matches.some(({ internal }) => internal.listed?.name === type)) return { kind: 'client-decides' };
    return {
      kind: 'refused',
      reason: `Several agents are named "${name}": ${listIds(matches)}. Each runs under its own id.`,
    };
  }
  if (agent.expires_at && Date.parse(agent.expires_at) <= place.now().getTime()) {
    return { kind: 'refused', reason: `The runtime agent "${agent.id}" expired at ${agent.expires_at}.` };
  }
  return { kind: 'agent', agent };
}

/** The user's rules are read afresh, since one may have been added during the conversation. */
export async function denialOf(agent: Indexed, type: string, place: Place): Promise<string | undefined> {
  const { deniedAgents } = await import('../../sources/claude-settings.ts');
  const names = [type, ...ruleNames(agent)];
  const rule = deniedAgents(place).find((name) =>
    names.some((candidate) => candidate === name || new Bun.Glob(name).match(candidate)),
  );
  return rule && `Agent type '${type}' has been denied by permission rule 'Agent(${rule})'.`;
}
