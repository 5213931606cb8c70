import { addressOf } from '../../catalog/ids.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { Exclusion, isGlob } from '../resolve/exclusion.ts';
import { agentsOf, assembleFleet } from '../resolve/fleet.ts';
import type { Transaction } from '../transaction.ts';
import { entriesFor, readList, saveList, withoutAgents } from './name-lists.ts';

/** Every agent and skill that shows here, ready to be matched. */
export function exclusionFor(transaction: Transaction): Exclusion {
  const { members, skills } = assembleFleet(transaction);
  return new Exclusion(agentsOf([...members, ...skills]), transaction.settings);
}

/** The caller's records may come from the saved index, or from another look at the fleet. */
function recordsOf(agents: IndexedAgent[], { directory }: Exclusion): IndexedAgent[] {
  const uids = new Set(agents.map(({ internal }) => internal.uid));
  return directory.agents.filter(({ internal }) => uids.has(internal.uid));
}

/**
 * Disables exactly these agents and skills in one home's settings, which keep what they had. `patterns` are saved as
 * they are, and so cover what is installed later too.
 */
export function disable(
  transaction: Transaction,
  scope: HomeScope,
  agents: IndexedAgent[],
  patterns: string[] = [],
  exclusion = exclusionFor(transaction),
): void {
  const targets = recordsOf(agents, exclusion);
  const exclude = [...readList(transaction, scope, 'exclude'), ...patterns];
  const include = withoutAgents(readList(transaction, scope, 'include'), targets, (name) =>
    exclusion.directory.exact(name),
  );
  const covered = exclusion.disabledBy({ exclude });
  const added = entriesFor(
    targets.filter((agent) => !covered.has(agent)),
    (entry) => exclusion.matches(entry),
  );
  // While skills are not included, a name that an agent shares does not reach the skill.
  const reached = exclusion.disabledBy({ exclude: [...exclude, ...added] });
  const addresses = targets.filter((agent) => !reached.has(agent)).map(addressOf);
  saveList(transaction, scope, 'exclude', [...exclude, ...added, ...addresses]);
  saveList(transaction, scope, 'include', include);
}

/**
 * Undoes `disable` in one home's settings. An entry that names only these agents goes, and so do `patterns` and the
 * globs within them. Any other entry that covers one of them stays, and gets an exception in `include`.
 */
export function enable(
  transaction: Transaction,
  scope: HomeScope,
  agents: IndexedAgent[],
  patterns: string[] = [],
  exclusion = exclusionFor(transaction),
): void {
  const targets = new Set(recordsOf(agents, exclusion));
  const underPatterns = new Set(patterns.filter(isGlob).flatMap((pattern) => exclusion.matches(pattern)));
  const exclude = readList(transaction, scope, 'exclude').filter((entry) => {
    const [meant, freed] = [exclusion.matches(entry), isGlob(entry) ? underPatterns : targets];
    return !patterns.includes(entry) && (meant.length === 0 || !meant.every((agent) => freed.has(agent)));
  });
  const exact = (name: string): IndexedAgent[] => exclusion.directory.exact(name);
  const covered = exclusion.disabledBy({ exclude });
  // An exception that has outlived its pattern would undo the next one unnoticed.
  const kept = readList(transaction, scope, 'include').filter(
    (name) => exact(name).length === 0 || exact(name).some((agent) => covered.has(agent)),
  );
  const still = exclusion.disabledBy({ exclude, include: kept });
  const added = entriesFor(
    [...targets].filter((agent) => still.has(agent)),
    exact,
  );
  saveList(transaction, scope, 'exclude', exclude);
  saveList(transaction, scope, 'include', [...kept, ...added]);
}
