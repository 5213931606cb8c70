import { Directory } from '../agent/directory.ts';
import { readObject } from '../platform/json.ts';
import { storedByName } from '../store/migrate/remove.ts';
import { agentsOf, assembleFleet } from '../store/resolve/fleet.ts';
import { editSetting } from '../store/settings/edit-settings.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, type Invocation, isDryRun, type Result } from './cli/command.ts';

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
  details: 'A pinned agent costs its line in every request, and runs without the mod.',
  options: DRY_RUN,
  run(invocation) {
    const ids = change(invocation, (transaction) => {
      const stored = storedByName(transaction, invocation.args);
      for (const [{ scope }, group] of Map.groupBy(stored, ({ home }) => home)) {
        // As written, so that a list with a fault in it is refused rather than replaced.
        const pins = [readObject(transaction.home(scope).at('settings.json')).pins ?? []].flat();
        editSetting(transaction, scope, ['pins'], [...new Set([...pins, ...group.map(({ agent }) => agent.id)])]);
      }
      return stored.map(({ agent }) => agent.id);
    });
    return result(invocation, 'pinned', ids);
  },
});

export const unpin = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  options: DRY_RUN,
  run(invocation) {
    const ids = change(invocation, (transaction) => {
      const directory = new Directory(agentsOf(assembleFleet(transaction).members));
      // A pin may outlive its agent, and must still be removable.
      const agents = invocation.args
        .filter((name) => !transaction.settings.pins.includes(name))
        .map((name) => directory.one(name, 'whole'));
      const isMeant = (name: string): boolean =>
        invocation.args.includes(name) || directory.exact(name).some((agent) => agents.includes(agent));
      return transaction.homes.flatMap(({ scope }) => {
        const pins = transaction.homeSettings[scope]?.values.pins ?? [];
        if (pins.some(isMeant))
          editSetting(
            transaction,
            scope,
            ['pins'],
            pins.filter((name) => !isMeant(name)),
          );
        return pins.filter(isMeant);
      });
    });
    return result(invocation, 'unpinned', ids);
  },
});
