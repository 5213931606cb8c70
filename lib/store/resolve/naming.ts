import { BUILT_IN_AGENTS, qualifiedIds } from '../../agent/ids.ts';
import type { IndexedAgent } from '../../agent/record.ts';
import type { ResolvedAgent } from './resolved-agent.ts';

/** Names in use outside the registry, with the rank of whoever has them. */
export type Reserved = Map<string, number>;

function soleBest<T>(group: T[], rank: (item: T) => number): T | undefined {
  const [first, second] = group.toSorted((a, b) => rank(a) - rank(b));
  return first !== undefined && (second === undefined || rank(first) < rank(second)) ? first : undefined;
}

/** An unregistered agent keeps its name, unless Claude Code itself would give that name to ours. */
function isReserved(name: string, agent: IndexedAgent, reserved: Reserved): boolean {
  const rank = reserved.get(name);
  return (
    BUILT_IN_AGENTS.includes(name) || (rank !== undefined && (rank <= agent.internal.rank || !agent.internal.listed))
  );
}

/** Gives each of these agents, which lost one name, the first qualified id that fits no other of them. */
export function qualify(agents: IndexedAgent[], taken: Set<string>): void {
  const options = agents.map(qualifiedIds);
  const demand = Map.groupBy(options.flat(), (option) => option);
  for (const [at, agent] of agents.entries()) {
    const free = options[at]?.find((option) => demand.get(option)?.length === 1 && !taken.has(option));
    agent.id = free ?? `${agent.internal.uid}:${agent.internal.slug}`;
    taken.add(agent.id);
  }
}

/**
 * Gives each agent a unique `id` and `name`. The best-ranked agent of a name gets it; where several rank alike none
 * does, so that the bare name lists the choices instead of picking one by luck.
 */
export function assignNames(members: ResolvedAgent[], reserved: Reserved): void {
  const wanted = ({ agent, namespace }: ResolvedAgent): string =>
    (namespace ? `${namespace}:` : '') + agent.internal.slug;
  const taken = new Set([...members.map(wanted), ...reserved.keys()]);
  for (const [id, group] of Map.groupBy(members, wanted)) {
    // An agent that is really called `code-reviewer` has a better claim to it than one called `Code Reviewer`.
    const winner = soleBest(
      group,
      ({ agent }) => agent.internal.rank * 2 + (agent.declared_name === agent.internal.slug ? 0 : 1),
    );
    const losers = group.filter((member) => member !== winner || isReserved(id, member.agent, reserved));
    if (winner) winner.agent.id = id;
    qualify(
      losers.map(({ agent }) => agent),
      taken,
    );
  }

  for (const { agent } of members) agent.name = agent.id;
  const plain = members.filter(({ namespace }) => !namespace).map(({ agent }) => agent);
  for (const [name, group] of Map.groupBy(plain, (agent) => agent.declared_name)) {
    const winner = soleBest(group, (agent) => agent.internal.rank);
    if (winner && !taken.has(name) && !isReserved(name, winner, reserved)) winner.name = name;
  }
}
