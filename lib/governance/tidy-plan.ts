import type { IndexedAgent } from '../catalog/record.ts';
import { collectionOf, type DuplicateSet } from './duplicates.ts';

/** Of two skills with one name Claude Code runs one, and only it can run a skill. An agent can run from the store. */
export const canRun = (agent: IndexedAgent): boolean => agent.kind === 'agent' || agent.internal.listed !== undefined;

/** Whether it is in this collection, plugin or folder. */
export function isIn(agent: IndexedAgent, collection: string): boolean {
  const places = [collectionOf(agent), agent.category, ...agent.internal.key.split('/').slice(0, -1)];
  return places.some((place) => place.toLowerCase() === collection.toLowerCase());
}

/** One agent or skill to disable, and the one kept in its place. */
export interface Step {
  agent: IndexedAgent;
  kept?: IndexedAgent;
}

/** What `tidy` will disable. Choices add up, and none of them leaves a set empty or disables what is pinned. */
export class TidyPlan {
  /** Each with the one that is kept in its place, or with none if it goes for being unused. */
  readonly disabled = new Map<IndexedAgent, IndexedAgent | undefined>();
  /** Those that the user asked for by name. No wider choice disables them. */
  private readonly named = new Set<IndexedAgent>();

  constructor(
    private readonly sets: DuplicateSet[],
    private readonly unused: IndexedAgent[],
  ) {}

  /** The set as the choices so far leave it, while there is still something to choose. */
  remainder({ likeness, members }: DuplicateSet): DuplicateSet | undefined {
    const left = members.filter((agent) => !this.disabled.has(agent));
    return left.length > 1 ? { likeness, members: left } : undefined;
  }

  openSets(): DuplicateSet[] {
    return this.sets.flatMap((set) => this.remainder(set) ?? []);
  }

  /** Keeps these of one set, and disables its other members. */
  choose({ members }: DuplicateSet, wanted: (agent: IndexedAgent) => boolean): void {
    const left = members.filter((agent) => !this.disabled.has(agent));
    const kept = left.find((agent) => wanted(agent) && canRun(agent));
    for (const agent of kept ? left : []) {
      if (!wanted(agent) && !agent.pinned && !this.named.has(agent)) this.disabled.set(agent, kept);
    }
  }

  keep(agents: IndexedAgent[]): void {
    for (const agent of agents) this.named.add(agent);
    for (const set of this.sets) this.choose(set, (agent) => this.named.has(agent));
  }

  prefer(collection: string): void {
    for (const set of this.sets) this.choose(set, (agent) => isIn(agent, collection));
  }

  /** Similar descriptions may still belong to different jobs, so those sets are left to the user. */
  keepFirst(): void {
    for (const set of this.sets.filter(({ likeness }) => likeness !== 'similar')) {
      const first = this.remainder(set)?.members.find(canRun);
      this.choose(set, (agent) => agent === first);
    }
  }

  /** The unused that no choice so far has disabled or kept. */
  openUnused(): IndexedAgent[] {
    const kept = new Set([...this.disabled.values(), ...this.named]);
    return this.unused.filter((agent) => !this.disabled.has(agent) && !kept.has(agent));
  }

  disableUnused(agents = this.openUnused()): void {
    for (const agent of agents) this.disabled.set(agent, undefined);
  }

  steps(): Step[] {
    return [...this.disabled].map(([agent, first]) => {
      let kept = first;
      // The one that was kept for it may have lost in a later set.
      while (kept && this.disabled.has(kept)) kept = this.disabled.get(kept);
      return { agent, kept };
    });
  }
}
