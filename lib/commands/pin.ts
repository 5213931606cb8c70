import { RegistryError } from '../platform/errors.ts';
import { shellQuote } from '../platform/shell.ts';
import { someOf } from '../platform/text.ts';
import { isGlob } from '../store/resolve/exclusion.ts';
import { exclusionFor, type Meaning, NameList } from '../store/settings/name-lists.ts';
import { did, dryRunNote } from './cli/change.ts';
import { CHOICE_OPTIONS, changeSettings, choose, idsOf, NAME_HELP } from './cli/choice.ts';
import { ANY, defineCommand, type Invocation, isDryRun, type Result } from './cli/command.ts';

function result(invocation: Invocation, field: 'pinned' | 'unpinned', ids: string[]): Result {
  const verb =
    field === 'pinned' ? did(isDryRun(invocation), 'Pinned', 'pin') : did(isDryRun(invocation), 'Unpinned', 'unpin');
  const line = ids.length > 0 ? `${verb} ${someOf(ids, 12)}.` : 'Nothing of that name is pinned.';
  return { json: { [field]: ids }, count: ids.length, lines: () => [line, ...dryRunNote(invocation)] };
}

export const pin = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: `${NAME_HELP} What is pinned keeps its whole description, outside the working set's budget. A project's own are pinned in its settings.`,
  options: CHOICE_OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const { pinned } = changeSettings(invocation, (transaction, scope) => {
      const exclusion = exclusionFor(transaction);
      const { agents, patterns } = choose(args, exclusion, flags.kind);
      const pinned = agents.filter(({ mode }) => mode !== 'bundled');
      if (agents.length > pinned.length && (patterns.length === 0 || pinned.length === 0))
        throw new RegistryError(
          `"${agents.find((agent) => !pinned.includes(agent))?.id}" ships with the skill and is not in the registry.`,
        );
      for (const [home, group] of Map.groupBy(pinned, (agent) => (agent.scope === 'project' ? agent.scope : scope))) {
        const list = new NameList(transaction, home, 'pins', exclusion);
        const globs = home === scope ? patterns.filter(isGlob) : [];
        list.add({ agents: group, patterns: globs }, (entry) => exclusion.pinnedBy(entry));
        list.save();
      }
      return { pinned };
    });
    for (const { id } of pinned.filter(({ excluded }) => excluded))
      invocation.warn(`"${id}" is disabled, and stays unlisted until: agent-registry enable ${shellQuote(id)}`);
    return result(invocation, 'pinned', idsOf(pinned));
  },
});

export const unpin = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: `${NAME_HELP} Without --project it takes the pins out of both your settings and the project's.`,
  options: CHOICE_OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const { unpinned } = changeSettings(invocation, (transaction) => {
      const exclusion = exclusionFor(transaction);
      const meaning: Meaning = (entry) => exclusion.pinnedBy(entry);
      const choice = choose(args, exclusion, flags.kind, transaction.settings.pins);
      const scopes = flags.project ? (['project'] as const) : (['user', 'project'] as const);
      const unpinned = scopes.flatMap((scope) => {
        if (!transaction.homeSettings[scope]?.values.pins?.length) return [];
        const list = new NameList(transaction, scope, 'pins', exclusion);
        const covered = new Set(list.entries.flatMap(meaning));
        const strays = choice.patterns.filter((entry) => list.entries.includes(entry) && meaning(entry).length === 0);
        list.remove(choice, meaning);
        list.save();
        return [...idsOf(choice.agents.filter((agent) => covered.has(agent))), ...strays];
      });
      return { unpinned: [...new Set(unpinned)] };
    });
    return result(invocation, 'unpinned', unpinned);
  },
});
