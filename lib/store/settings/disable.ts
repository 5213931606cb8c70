import type { IndexedAgent } from '../../catalog/record.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { type Exclusion, isGlob } from '../resolve/exclusion.ts';
import type { Transaction } from '../transaction.ts';
import { type Choice, NameList } from './name-lists.ts';

function listsOf(transaction: Transaction, scope: HomeScope, exclusion: Exclusion): [NameList, NameList] {
  return [
    new NameList(transaction, scope, 'exclude', exclusion),
    new NameList(transaction, scope, 'include', exclusion),
  ];
}

/** Disables exactly these agents and skills in one home's settings, which keep what they had. */
export function disable(transaction: Transaction, scope: HomeScope, choice: Choice, exclusion: Exclusion): void {
  const [exclude, include] = listsOf(transaction, scope, exclusion);
  include.remove({ ...choice, patterns: [] }, (entry) => exclusion.named(entry));
  exclude.add(choice, (entry) => exclusion.disabledByEntry(entry));
  exclude.save();
  include.save();
}

/**
 * Undoes `disable` in one home's settings. An entry that names only these agents goes, and so do the patterns and the
 * globs within them. Any other entry that covers one of them stays, and gets an exception in `include`.
 */
export function enable(transaction: Transaction, scope: HomeScope, choice: Choice, exclusion: Exclusion): void {
  const [exclude, include] = listsOf(transaction, scope, exclusion);
  const targets = new Set(choice.agents);
  const underPatterns = new Set(choice.patterns.filter(isGlob).flatMap((pattern) => exclusion.matches(pattern)));
  exclude.entries = exclude.without(choice.patterns).filter((entry) => {
    const [meant, freed] = [
      exclusion.matches(entry),
      isGlob(exclusion.withoutPlace(entry) ?? '') ? underPatterns : targets,
    ];
    return meant.length === 0 || !meant.every((agent) => freed.has(agent));
  });
  const named = (entry: string): IndexedAgent[] => exclusion.named(entry);
  const covered = exclusion.disabledBy({ exclude: exclude.entries });
  // An exception that has outlived its pattern would undo the next one unnoticed.
  include.entries = include.entries.filter(
    (entry) => named(entry).length === 0 || named(entry).some((agent) => covered.has(agent)),
  );
  include.add({ agents: choice.agents.filter((agent) => covered.has(agent)), patterns: [] }, named);
  exclude.save();
  include.save();
}
