import { Directory } from '../catalog/directory.ts';
import { type IndexedAgent, isOfKind, type KindChoice, nounFor } from '../catalog/record.ts';
import { canRewriteListings } from '../clients/claude/hooks/conversation.ts';
import { RegistryError } from '../platform/errors.ts';
import type { HomeScope } from '../platform/paths.ts';
import { shellQuote } from '../platform/shell.ts';
import { someOf } from '../platform/text.ts';
import { asProject } from '../setup/install/locations.ts';
import { registerListed } from '../store/move/register-listed.ts';
import { type Exclusion, isGlob } from '../store/resolve/exclusion.ts';
import * as settings from '../store/settings/disable.ts';
import { readList } from '../store/settings/name-lists.ts';
import type { Transaction } from '../store/transaction.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, type Invocation, isDryRun, UsageError } from './cli/command.ts';
import { EITHER_KIND_OPTION } from './cli/shared.ts';

const OPTIONS = {
  project: { short: 'p', help: "Change the project's settings, not your own" },
  ...EITHER_KIND_OPTION,
  ...DRY_RUN,
} as const;

const SKILLS_STAY_LISTED =
  'The listing of skills cannot be rewritten here, so a disabled skill is no longer suggested but stays listed. "skillOverrides" in the settings of Claude Code can unlist it.';

interface Selection {
  agents: IndexedAgent[];
  /** The arguments that are globs or categories, and can be saved as they were typed. */
  patterns: string[];
}

/** A name comes before a pattern. Every argument is checked before anything changes. */
function select(args: string[], exclusion: Exclusion, kind: KindChoice, saved: string[] = []): Selection {
  const ofKind = (agents: IndexedAgent[]): IndexedAgent[] => agents.filter((agent) => isOfKind(agent, kind));
  const directory = new Directory(ofKind(exclusion.directory.agents), kind);
  const patterns: string[] = [];
  const agents = args.flatMap((arg) => {
    if (directory.whole(arg).length > 0) return directory.meant(arg, 'whole');
    const matches = ofKind(exclusion.matches(arg));
    if (matches.length === 0 && !saved.includes(arg)) {
      if (!isGlob(arg)) return directory.meant(arg, 'whole');
      throw new RegistryError(`No ${nounFor(kind)} matches "${arg}". "agent-registry list --kind all" shows them all.`);
    }
    // A saved pattern covers both kinds.
    if (kind === 'all') patterns.push(arg);
    return matches;
  });
  return { agents: [...new Set(agents)], patterns };
}

function changeSettings<T>(
  given: Invocation<typeof OPTIONS>,
  work: (transaction: Transaction, scope: HomeScope) => T,
): T & { path: string } {
  const scope = given.flags.project ? 'project' : 'user';
  const invocation = scope === 'project' ? { ...given, context: asProject(given.context) } : given;
  return change(invocation, (transaction) => ({
    path: transaction.home(scope).at('settings.json'),
    ...work(transaction, scope),
  }));
}

const idsOf = (agents: IndexedAgent[]): string[] => [...new Set(agents.map(({ id }) => id))];
const labelsOf = (agents: IndexedAgent[]): string =>
  someOf(
    agents.map(({ id, kind }) => (kind === 'skill' ? `the skill ${id}` : id)),
    12,
  );

export const disable = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details:
    'NAME is an agent, a skill, a category, or a glob in quotes. What is disabled is unlisted and never offered; its file stays as it is.',
  options: OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    if (args.some((arg) => arg.startsWith('!')))
      throw new UsageError('A pattern cannot start with "!". Disable a glob, then enable the exceptions.');
    const { path, changed, unchanged, earlier } = changeSettings(invocation, (transaction, scope) => {
      const earlier = readList(transaction, scope, 'exclude');
      let exclusion = settings.exclusionFor(transaction);
      if (flags.kind !== 'skill' && registerListed(transaction, scope, args, exclusion.directory))
        exclusion = settings.exclusionFor(transaction);
      const { agents, patterns } = select(args, exclusion, flags.kind ?? 'all');
      const before = exclusion.disabledBy(transaction.homeSettings[scope]?.values);
      settings.disable(transaction, scope, agents, patterns, exclusion);
      return {
        changed: agents.filter((agent) => !before.has(agent)),
        unchanged: agents.filter((agent) => before.has(agent)),
        earlier,
      };
    });
    if (changed.some(({ kind }) => kind === 'skill') && !canRewriteListings(invocation.context))
      invocation.warn(SKILLS_STAY_LISTED);
    // `enable` would also bring back those that were disabled before.
    const words = unchanged.length > 0 ? ['config', 'set', 'exclude', JSON.stringify(earlier)] : ['enable', ...args];
    const undo = ['agent-registry', ...words.map(shellQuote), ...(flags.project ? ['--project'] : [])].join(' ');
    const done = [
      `${did(isDryRun(invocation), 'Disabled', 'disable')} ${labelsOf(changed)}. The listing changes with the next conversation.`,
      `To undo it: ${undo}`,
    ];
    return {
      json: { disabled: idsOf(changed), unchanged: idsOf(unchanged), path },
      count: changed.length,
      lines: () => [
        ...(changed.length > 0 ? done : []),
        ...(unchanged.length > 0 ? [`Already disabled: ${labelsOf(unchanged)}.`] : []),
        ...dryRunNote(invocation),
      ],
    };
  },
});

export const enable = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details:
    'NAME is an agent, a skill, a category, or a glob in quotes. A glob that disabled it goes on disabling the others.',
  options: OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const { path, changed, unchanged, still, dropped } = changeSettings(invocation, (transaction, scope) => {
      const exclusion = settings.exclusionFor(transaction);
      const saved = readList(transaction, scope, 'exclude');
      // An entry can outlive its agent, and must still be removable.
      const { agents, patterns } = select(args, exclusion, flags.kind ?? 'all', saved);
      settings.enable(transaction, scope, agents, patterns, exclusion);
      const elsewhere = exclusion.disabledBy(transaction.homeSettings[scope === 'user' ? 'project' : 'user']?.values);
      return {
        changed: agents.filter((agent) => agent.excluded && !elsewhere.has(agent)),
        unchanged: agents.filter((agent) => !agent.excluded),
        still: agents.filter((agent) => elsewhere.has(agent)),
        dropped: patterns.filter((pattern) => saved.includes(pattern)),
      };
    });
    if (still.length > 0) {
      const [whose, flag] = flags.project ? ['Your own', ''] : ["The project's", ' --project'];
      const remedy = `agent-registry enable ${args.map(shellQuote).join(' ')}${flag}`;
      invocation.warn(`${whose} settings still disable ${labelsOf(still)}. To enable there too: ${remedy}`);
    }
    const dryRun = isDryRun(invocation);
    return {
      json: { enabled: idsOf(changed), unchanged: idsOf(unchanged), still_disabled: idsOf(still), path },
      count: changed.length,
      status: still.length > 0 ? 1 : 0,
      lines: () => [
        ...(changed.length > 0 ? [`${did(dryRun, 'Enabled', 'enable')} ${labelsOf(changed)}.`] : []),
        ...(dropped.length > 0 ? [`${did(dryRun, 'Took', 'take')} ${dropped.join(', ')} out of "exclude".`] : []),
        ...(unchanged.length > 0 ? [`Not disabled: ${labelsOf(unchanged)}.`] : []),
        ...dryRunNote(invocation),
      ],
    };
  },
});
