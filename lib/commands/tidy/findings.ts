import { type IndexedAgent, isOfKind, type KindChoice } from '../../catalog/record.ts';
import { currentFigures } from '../../conversation/figures.ts';
import { canJudgeUse, findUnused } from '../../governance/disuse.ts';
import { type DuplicateSet, findDuplicates, isOnOffer } from '../../governance/duplicates.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { assembleFleet } from '../../store/resolve/fleet.ts';
import { sum } from '../../store/resolve/totals.ts';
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
  /** What their entries take of each request without us. */
  tokens(agents: IndexedAgent[]): number;
}

/** What would go if each set kept only its first. */
export function spares(sets: DuplicateSet[]): IndexedAgent[] {
  return [...new Set(sets.flatMap(({ members }) => members.slice(1)))];
}

export function gatherFindings(
  transaction: Transaction,
  index: RegistryIndex,
  kind: KindChoice,
  dryRun: boolean,
): Findings {
  const { context } = transaction;
  const history = updateUse(context, { dryRun });
  const uses = (agent: IndexedAgent): number => useOfRecord(history.use, agent).uses;
  const listed = new Map(
    currentFigures(index, context, { use: history.use }).items.map((item) => [item.record, item.native]),
  );
  const tokens = (agents: IndexedAgent[]): number => sum(agents, (agent) => listed.get(agent)?.token_estimate ?? 0);
  // The index has the records as `stats` sees them, and only the fleet has the texts to compare.
  const records = new Map(index.agents(kind).map((agent) => [agent.internal.uid, agent]));
  const { members, skills } = assembleFleet(transaction);
  const compared = [...members, ...skills].flatMap((member) => {
    const agent = records.get(member.agent.internal.uid);
    return agent ? { ...member, agent } : [];
  });
  const unused = findUnused(index.agents('all').filter(isOnOffer), history, context.now());
  const period = history.periods[kind === 'agent' ? kind : 'skill'];
  return {
    agents: index.agents(kind).filter(isOnOffer),
    sets: findDuplicates(compared, uses),
    unused: unused.filter((agent) => isOfKind(agent, kind)).sort((a, b) => tokens([b]) - tokens([a])),
    usageSince: period && canJudgeUse(history, kind) ? new Date(period.first) : undefined,
    uses,
    tokens,
  };
}
