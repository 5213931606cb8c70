import { type IndexedAgent, isOfKind, type KindChoice } from '../../catalog/record.ts';
import { type DuplicateSet, findDuplicates, isOnOffer } from '../../governance/duplicates.ts';
import { assembleFleet } from '../../store/resolve/fleet.ts';
import { settleListing } from '../../store/resolve/listing.ts';
import { listingTokens } from '../../store/resolve/totals.ts';
import { countUsage, readUsage } from '../../store/state/usage.ts';
import type { Transaction } from '../../store/transaction.ts';

export interface Findings {
  /** All that was looked at. */
  agents: IndexedAgent[];
  sets: DuplicateSet[];
  /** Costliest first. What is pinned is wanted, used or not. */
  unused: IndexedAgent[];
  /** When the record of uses begins. Without one, "unused" says nothing. */
  usageSince?: Date;
  uses(agent: IndexedAgent): number;
}

/** What would go if each set kept only its first. */
export function spares(sets: DuplicateSet[]): IndexedAgent[] {
  return [...new Set(sets.flatMap(({ members }) => members.slice(1)))];
}

export function gatherFindings(transaction: Transaction, kind: KindChoice): Findings {
  const fleet = assembleFleet(transaction);
  settleListing(fleet);
  const ofKind = [...fleet.members, ...fleet.skills].filter(({ agent }) => isOfKind(agent, kind));
  const counts = countUsage(transaction.context);
  const uses = ({ internal }: IndexedAgent): number => counts.get(internal.uid)?.used ?? 0;
  const firstUse = readUsage(transaction.context).find(({ event }) => event === 'started' || event === 'read');
  const agents = ofKind.map(({ agent }) => agent).filter(isOnOffer);
  // Claude is never offered a manual-only one, so there is nothing to gain by disabling it.
  const unused = agents.filter((agent) => uses(agent) === 0 && !agent.pinned && !agent.manual_only);
  return {
    agents,
    sets: findDuplicates(ofKind, uses),
    unused: unused.sort((a, b) => listingTokens([b]) - listingTokens([a])),
    usageSince: firstUse && new Date(firstUse.at),
    uses,
  };
}
