import { BUILT_IN_AGENTS, qualifiedIds } from '../../agent/ids.ts';
import type { Indexed } from '../../agent/record.ts';

export interface Claimant {
  agent: Indexed;
  /** A plugin's agents always go by `plugin:name`. */
  namespace?: string;
}

/** Names in use outside the registry, with the rank of whoever has them. */
export type Reserved = Map<string, number>;

function soleBest<T>(group: T[], rank: (item: T) => number): T | undefined {
  const [first, second] = group.toSorted((a, b) => rank(a) - rank(b));
  return first !== undefined && (second === undefined || rank(first) < rank(second)) ? first : undefined;
}

/** An unregistered agent keeps its name, unless Claude Code itself would give that name to ours. */
function isReserved(name: string, agent: Indexed, reserved: Reserved): boolean {
  const rank = reserved.get(name);
  return (
    BUILT_IN_AGENTS.includes(name) || (rank !== undefined && (rank <= agent.internal.rank || !agent.internal.listed))
  );
}

/**
 * Gives each agent a unique `id` and `name`. The best-ranked claimant of a name gets it; where several rank alike none
 * does, so that the bare name lists the choices instead of picking one by luck.
 */
export function assignNames(claimants: Claimant[], reserved: Reserved): void {
  const wanted = ({ agent, namespace }: Claimant): string => (namespace ? `${namespace}:` : '') + agent.internal.slug;
  const taken = new Set([...claimants.map(wanted), ...reserved.keys()]);
  for (const [id, group] of Map.groupBy(claimants, wanted)) {
    // An agent that is really called `code-reviewer` has a better claim to it than one called `Code Reviewer`.
    const winner = soleBest(
      group,
      ({ agent }) => agent.internal.rank * 2 + (agent.declared_name === agent.internal.slug ? 0 : 1),
    );
    const losers = group.filter((claimant) => claimant !== winner || isReserved(id, claimant.agent, reserved));
    if (winner) winner.agent.id = id;
    const options = losers.map(({ agent }) => qualifiedIds(agent));
    const demand = Map.groupBy(options.flat(), (option) => option);
    for (const [at, { agent }] of losers.entries()) {
      const free = options[at]?.find((option) => demand.get(option)?.length === 1 && !taken.has(option));
      agent.id = free ?? `${agent.internal.uid}:${agent.internal.slug}`;
      taken.add(agent.id);
    }
  }

  for (const { agent } of claimants) agent.name = agent.id;
  const plain = claimants.filter(({ namespace }) => !namespace).map(({ agent }) => agent);
  for (const [name, group] of Map.groupBy(plain, (agent) => agent.declared_name)) {
    const winner = soleBest(group, (agent) => agent.internal.rank);
    if (winner && !taken.has(name) && !isReserved(name, winner, reserved)) winner.name = name;
  }
}
