import { Directory, listIds } from '../../../catalog/directory.ts';
import type { IndexedAgent, Scope } from '../../../catalog/record.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { BUILT_IN_AGENTS } from '../built-in.ts';
import { denyingRule } from '../deny-rules.ts';
import { asCallable } from '../listing/callable.ts';
import { looseName } from '../mod/conversation.ts';
import { callableUnder, type Limits } from '../mod/limits.ts';
import { OUR_PREFIX } from '../mod/protocol.ts';

export type Callee =
  { kind: 'built-in' | 'unregistered' } | { kind: 'refused'; reason: string } | { kind: 'agent'; agent: IndexedAgent };

/** The agents that a name means: by the client's own name first, then by any of ours, then loosely as the client does. */
function matchesOf(agents: IndexedAgent[], name: string): IndexedAgent[] {
  const listed = agents.filter(({ internal }) => internal.native && internal.listed?.name === name);
  // The client never runs a plugin's agent by its bare name.
  const isMeant = ({ scope }: IndexedAgent): boolean => scope !== 'plugin' || name.includes(':');
  const exact = listed.length > 0 ? listed : new Directory(agents).exact(name).filter(isMeant);
  if (exact.length > 0) return exact;
  const isAlike = (other: string): boolean => looseName(other) === looseName(name);
  return agents.filter((agent) => [agent.id, agent.name].some(isAlike));
}

/** Whom an Agent call means. */
export function findCallee(index: RegistryIndex, type: string, now: Date, closed: Scope[] = []): Callee {
  // Where a scope is closed, its agents' names go to their namesakes.
  const open = index.agents().filter(({ scope }) => !closed.includes(scope));
  const name = type.replace(OUR_PREFIX, '');
  const isAmong = (names: string[]): boolean => names.some((other) => looseName(other) === looseName(type));
  const matches = BUILT_IN_AGENTS.includes(type) ? [] : matchesOf(open, name);
  const [agent] = matches;
  if (!agent) return { kind: isAmong(BUILT_IN_AGENTS) ? 'built-in' : 'unregistered' };
  if (agent.id !== name && !agent.internal.native && isAmong(index.header.reserved)) return { kind: 'unregistered' };
  if (matches.length > 1)
    return {
      kind: 'refused',
      reason: `Several agents are named "${name}": ${listIds(matches)}. Each runs under its own id.`,
    };
  if (agent.expires_at && Date.parse(agent.expires_at) <= now.getTime()) {
    return { kind: 'refused', reason: `The runtime agent "${agent.id}" expired at ${agent.expires_at}.` };
  }
  return { kind: 'agent', agent };
}

/** Why the store must not run an agent in this conversation, in the client's own words, if it must not. */
export function refusalOf(agent: IndexedAgent, type: string, limits: Limits): string | undefined {
  const callable = asCallable(agent);
  const rule = denyingRule(limits.deny, 'agent', [type, ...callable.names]);
  if (rule) return `Agent type '${type}' has been denied by permission rule '${rule}'.`;
  return callableUnder(limits)(callable)
    ? undefined
    : `Agent type '${type}' not found. It is not loaded in this conversation.`;
}
