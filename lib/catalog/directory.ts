import { RegistryError } from '../platform/errors.ts';
import { someOf } from '../platform/text.ts';
import { addressOf, qualifiedIds, stemOf, typeName, uniqueName } from './ids.ts';
import { nearest } from './near-names.ts';
import { type IndexedAgent, type Kind, type KindChoice, nounFor } from './record.ts';

type Names = (agent: IndexedAgent) => string[];

const MAX_CHOICES = 12;
const fold = (text: string): string => text.toLowerCase().normalize('NFC');

/** Tried in order. The first that matches anything decides. */
const EXACT: Names[] = [
  (agent) => [agent.id],
  (agent) => [agent.name],
  (agent) => (agent.scope === 'plugin' && agent.internal.listed ? [agent.internal.listed.name] : []),
  (agent) => [agent.declared_name, agent.internal.slug],
  (agent) => agent.internal.aliases ?? [],
  (agent) => [...qualifiedIds(agent), typeName(agent), addressOf(agent), uniqueName(agent)],
];
const LOOSE: Names[] = [...EXACT, (agent) => [stemOf(agent.internal.key)]];

function bestRanked(agents: IndexedAgent[]): IndexedAgent[] {
  const best = agents.reduce((rank, agent) => Math.min(rank, agent.internal.rank), Number.POSITIVE_INFINITY);
  return agents.filter((agent) => agent.internal.rank === best);
}

export function listIds(agents: IndexedAgent[]): string {
  const ids = agents.map((agent) => agent.id);
  return someOf(ids, MAX_CHOICES);
}

/** Finds agents and skills by any of their names. The two kinds never compete for a name. */
export class Directory {
  private readonly tables = new Map<string, Map<string, IndexedAgent[]>>();

  /** `kind` says what to call them in an error. */
  constructor(
    readonly agents: IndexedAgent[],
    private readonly kind: KindChoice = 'agent',
  ) {}

  /** Those that go by exactly this name: of each kind one, or several with an equal claim. */
  exact(name: string): IndexedAgent[] {
    return this.firstMatch(EXACT, name, false);
  }

  /** Those that go by this whole name: exactly, or failing that in any case. */
  whole(name: string): IndexedAgent[] {
    const exact = this.exact(name);
    return exact.length > 0 ? exact : this.firstMatch(LOOSE, fold(name.trim()), true);
  }

  /** As a person types it: a whole name, or failing that a part of one. */
  loose(name: string): IndexedAgent[] {
    const [whole, wanted] = [this.whole(name), fold(name.trim())];
    if (whole.length > 0 || !wanted) return whole;
    return this.agents.filter((agent) => fold(agent.id).includes(wanted) || fold(agent.name).includes(wanted));
  }

  /** What a name means: one agent, one skill, or one of each. With `whole`, a fragment cannot hit by luck. */
  meant(name: string, match: 'whole' | 'part'): [IndexedAgent, ...IndexedAgent[]] {
    const found = match === 'part' ? this.loose(name) : this.whole(name);
    const [first, second, third] = found;
    if (third || (first && first.kind === second?.kind))
      throw new RegistryError(`"${name}" could be any of: ${listIds(found)}. Give one of these.`);
    if (first) return second ? [first, second] : [first];
    const near = nearest(name, this.agents, (agent) => [agent.internal.slug, agent.declared_name]);
    const hint = near.length > 0 ? `Near names: ${listIds(near)}.` : 'Try "agent-registry search" or "list".';
    throw new RegistryError(`No ${nounFor(this.kind)} is named "${name}". ${hint}`);
  }

  /** The one that a name means. A command that changes something passes `whole`. */
  one(name: string, match: 'whole' | 'part' = 'part'): IndexedAgent {
    const [first, second] = this.meant(name, match);
    if (!second) return first;
    if ((first.id === name) !== (second.id === name)) return first.id === name ? first : second;
    const both = `the ${first.kind} ${first.id} or the ${second.kind} ${second.id}`;
    throw new RegistryError(`"${name}" could be ${both}. Choose with --kind.`);
  }

  private firstMatch(steps: Names[], name: string, folded: boolean): IndexedAgent[] {
    let skills: IndexedAgent[] = [];
    for (const [step, names] of steps.entries()) {
      const found = this.table(`${step} ${folded}`, folded ? (agent) => names(agent).map(fold) : names).get(name) ?? [];
      const best = (kind: Kind): IndexedAgent[] => bestRanked(found.filter((agent) => agent.kind === kind));
      if (skills.length === 0) skills = best('skill');
      // The search goes on past a skill, so that installing one never takes a name from an agent.
      if (best('agent').length > 0) return [...best('agent'), ...skills];
    }
    return skills;
  }

  private table(label: string, names: Names): Map<string, IndexedAgent[]> {
    let table = this.tables.get(label);
    if (table) return table;
    table = new Map();
    for (const agent of this.agents) {
      for (const name of new Set(names(agent))) {
        if (!table.get(name)?.push(agent)) table.set(name, [agent]);
      }
    }
    this.tables.set(label, table);
    return table;
  }
}
