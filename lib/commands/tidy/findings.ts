import { type IndexedAgent, isOfKind, type KindChoice } from '../../catalog/record.ts';
import { canJudgeUse, findUnused } from '../../governance/disuse.ts';
import { type DuplicateSet, findDuplicates, isOnOffer } from '../../governance/duplicates.ts';
import { assembleFleet } from '../../store/resolve/fleet.ts';
import { settleListing } from '../../store/resolve/listing.ts';
import { listingTokens } from '../../store/resolve/totals.ts';
import type { Transaction } from '../../store/transaction.ts';
import { useOfRecord } from '../../store/use/record.ts';
import { updateUse } from '../../store/use/update.ts';

export interface Findings {
  /** All that was looked at. */
  agents: IndexedAgent[];
  sets: DuplicateSet[];
  /** Costliest first. What is pinned is wanted, used or not. */
  unused: IndexedAgent[];
  /** When the record of use begins, if it is long enough to call anything unused. */
  usageSince?: Date;
  uses(agent: IndexedAgent): number;
}

/** What would go if each set kept only its first. */
export function spares(sets: DuplicateSet[]): IndexedAgent[] {
  return [...new Set(sets.flatMap(({ members }) => members.slice(1)))];
}

export function gatherFindings(transaction: Transaction, kind: KindChoice, dryRun: boolean): Findings {
  const fleet = assembleFleet(transaction);
  settleListing(fleet);
  const ofKind = [...fleet.members, ...fleet.skills].filter(({ agent }) => isOfKind(agent, kind));
  const { context } = transaction;
  const history = updateUse(context, { dryRun });
  const uses = (agent: IndexedAgent): number => useOfRecord(history.use, agent).uses;
  const agents = ofKind.map(({ agent }) => agent).filter(isOnOffer);
  // The model is never offered a manual-only one, so there is nothing to gain by disabling it.
  const unused = findUnused(agents, history, context.now()).filter((agent) => !agent.pinned && !agent.manual_only);
  const period = history.periods[kind === 'agent' ? kind : 'skill'];
  return {
    agents,
    sets: findDuplicates(ofKind, uses),
    unused: unused.sort((a, b) => listingTokens([b]) - listingTokens([a])),
    usageSince: period && canJudgeUse(history, kind) ? new Date(period.first) : undefined,
    uses,
  };
}
