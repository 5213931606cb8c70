import { Directory } from '../catalog/directory.ts';
import { type IndexedAgent, isOfKind, type KindChoice } from '../catalog/record.ts';
import { RegistryError } from '../platform/errors.ts';
import { shellQuote } from '../platform/shell.ts';
import { agentsOf, assembleFleet } from '../store/resolve/fleet.ts';
import { entriesFor, type Meaning, readList, saveList, withoutAgents } from '../store/settings/name-lists.ts';
import type { Transaction } from '../store/transaction.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, type Invocation, isDryRun, type Result } from './cli/command.ts';
import { EITHER_KIND_OPTION } from './cli/shared.ts';

const OPTIONS = { ...EITHER_KIND_OPTION, ...DRY_RUN };

/** The agents and skills that the names mean, and what each entry of `pins` means. */
function lookUp(transaction: Transaction, names: string[], kind: KindChoice = 'all'): [IndexedAgent[], Meaning] {
  const { members, skills } = assembleFleet(transaction);
  const all = new Directory(agentsOf([...members, ...skills]));
  const ofKind = new Directory(
    all.agents.filter((agent) => isOfKind(agent, kind)),
    kind,
  );
  return [[...new Set(names.flatMap((name) => ofKind.meant(name, 'whole')))], (entry) => all.exact(entry)];
}

function result(invocation: Invocation, field: 'pinned' | 'unpinned', ids: string[]): Result {
  const verb =
    field === 'pinned' ? did(isDryRun(invocation), 'Pinned', 'pin') : did(isDryRun(invocation), 'Unpinned', 'unpin');
  const line =
    ids.length > 0
      ? `${verb} ${ids.join(', ')}. The listing changes with the next conversation.`
      : 'Nothing of that name is pinned.';
  return { json: { [field]: ids }, count: ids.length, lines: () => [line, ...dryRunNote(invocation)] };
}

export const pin = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: 'A pinned agent or skill costs its line in every request. A pinned agent runs without the mod.',
  options: OPTIONS,
  run(invocation) {
    const pinned = change(invocation, (transaction) => {
      const [agents, meaning] = lookUp(transaction, invocation.args, invocation.flags.kind);
      const bundled = agents.find(({ mode }) => mode === 'bundled');
      if (bundled) throw new RegistryError(`"${bundled.id}" ships with the skill and is not in the registry.`);
      for (const [scope, group] of Map.groupBy(agents, (agent) => (agent.scope === 'project' ? 'project' : 'user'))) {
        saveList(transaction, scope, 'pins', [...readList(transaction, scope, 'pins'), ...entriesFor(group, meaning)]);
      }
      return agents;
    });
    for (const { id } of pinned.filter(({ excluded }) => excluded))
      invocation.warn(`"${id}" is disabled, and stays unlisted until: agent-registry enable ${shellQuote(id)}`);
    return result(invocation, 'pinned', [...new Set(pinned.map(({ id }) => id))]);
  },
});

export const unpin = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  options: OPTIONS,
  run(invocation) {
    const { args, flags } = invocation;
    const entries = change(invocation, (transaction) => {
      // A pin may outlive its agent, and must still be removable.
      const asWritten = flags.kind ? [] : args.filter((name) => transaction.settings.pins.includes(name));
      const [agents, meaning] = lookUp(
        transaction,
        args.filter((name) => !asWritten.includes(name)),
        flags.kind,
      );
      const meant = [...agents, ...asWritten.flatMap(meaning)];
      return (['user', 'project'] as const).flatMap((scope) => {
        const pins = transaction.homeSettings[scope]?.values.pins ?? [];
        const left = withoutAgents(pins, meant, meaning).filter((entry) => !asWritten.includes(entry));
        if (pins.length > 0) saveList(transaction, scope, 'pins', left);
        return pins.filter((entry) => !left.includes(entry));
      });
    });
    return result(invocation, 'unpinned', entries);
  },
});
