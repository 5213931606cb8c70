// What `pin`, `unpin`, `disable` and `enable` share.
import { Directory } from '../../catalog/directory.ts';
import { type IndexedAgent, isOfKind, type KindChoice, nounFor } from '../../catalog/record.ts';
import { RegistryError } from '../../platform/errors.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { someOf } from '../../platform/text.ts';
import { asProject } from '../../setup/as-project.ts';
import { type Exclusion, isGlob } from '../../store/resolve/exclusion.ts';
import type { Choice } from '../../store/settings/name-lists.ts';
import type { Transaction } from '../../store/transaction.ts';
import { change } from './change.ts';
import { DRY_RUN, type Invocation, UsageError } from './command.ts';
import { EITHER_KIND_OPTION } from './shared.ts';

export const CHOICE_OPTIONS = {
  project: { short: 'p', help: "Change the project's settings, which a team shares" },
  ...EITHER_KIND_OPTION,
  ...DRY_RUN,
} as const;

export const NAME_HELP = 'NAME is an agent, a skill, a category, or a glob in quotes.';

/** A name comes before a pattern. An entry of `saved` may have outlived its agent, and must still be removable. */
export function choose(args: string[], exclusion: Exclusion, kind: KindChoice = 'all', saved: string[] = []): Choice {
  const ofKind = (agents: IndexedAgent[]): IndexedAgent[] => agents.filter((agent) => isOfKind(agent, kind));
  const directory = new Directory(ofKind(exclusion.directory.agents), kind);
  const patterns: string[] = [];
  const agents = args.flatMap((arg) => {
    if (directory.whole(arg).length > 0) return directory.meant(arg, 'whole');
    const isSaved = saved.some((entry) => entry === arg || exclusion.withoutPlace(entry) === arg);
    if (arg.startsWith('!') && !isSaved)
      throw new UsageError('A pattern cannot start with "!". Choose by a glob, then undo that for the exceptions.');
    const matches = ofKind(exclusion.matches(arg));
    if (matches.length === 0 && !isSaved) {
      if (!isGlob(arg)) return directory.meant(arg, 'whole');
      throw new RegistryError(`No ${nounFor(kind)} matches "${arg}". "agent-registry list --kind all" shows them all.`);
    }
    // A saved pattern covers both kinds.
    if (kind === 'all') patterns.push(arg);
    return matches;
  });
  return { agents: [...new Set(agents)], patterns };
}

export function changeSettings<T>(
  given: Invocation<{ project: object }>,
  work: (transaction: Transaction, scope: HomeScope) => T,
): T & { path: string } {
  const scope = given.flags.project ? 'project' : 'user';
  const invocation = scope === 'project' ? { ...given, context: asProject(given.context) } : given;
  return change(invocation, (transaction) => ({
    path: transaction.home(scope).at('settings.json'),
    ...work(transaction, scope),
  }));
}

export const idsOf = (agents: IndexedAgent[]): string[] => [...new Set(agents.map(({ id }) => id))];

export const labelsOf = (agents: IndexedAgent[]): string =>
  someOf(
    agents.map(({ id, kind }) => (kind === 'skill' ? `the skill ${id}` : id)),
    12,
  );
