import { Directory } from '../catalog/directory.ts';
import { addressOf } from '../catalog/ids.ts';
import { RegistryError } from '../platform/errors.ts';
import { shellQuote } from '../platform/shell.ts';
import { removeAgent, storedByName } from '../store/move/remove.ts';
import { agentsOf, assembleFleet, type Fleet } from '../store/resolve/fleet.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, isDryRun } from './cli/command.ts';

const disableHint = (name: string): string => `To turn it off: agent-registry disable ${shellQuote(name)}`;

function refuseSkills({ members, skills }: Fleet, names: string[]): void {
  const directory = new Directory(agentsOf([...members, ...skills]));
  // Where an agent has the name too, it comes first.
  const skill = names.map((name) => directory.whole(name)[0]).find((found) => found?.kind === 'skill');
  if (!skill) return;
  throw new RegistryError(
    `"${skill.id}" is a skill. The registry holds no copy of it, and only reads ${skill.path}. ${disableHint(skill.id)}`,
  );
}

export const command = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details:
    'An original is never touched, so the client lists it again; "disable NAME" turns it off instead. The registry\'s copy goes to the archive, and "restore NAME" brings it back.',
  options: DRY_RUN,
  run(invocation) {
    const outcomes = change(invocation, (transaction) => {
      const fleet = assembleFleet(transaction);
      refuseSkills(fleet, invocation.args);
      const byName = Map.groupBy(agentsOf(fleet.stored), (agent) => agent.declared_name);
      return storedByName(transaction, invocation.args).map((item) => {
        const removal = removeAgent(item);
        // In the archive it has no id, and its name alone would not tell it from its namesakes.
        if (byName.get(item.agent.declared_name)?.[1]) removal.restore_as = addressOf(item.agent);
        return { removal, listed: item.agent.internal.listed };
      });
    });
    const lines = outcomes.flatMap(({ removal: { id, restore_as, original, archived_as }, listed }) => [
      `${did(isDryRun(invocation), 'Removed', 'remove')} ${id}. "agent-registry restore ${shellQuote(restore_as)}" brings it back.`,
      original ? `  Its original stays at ${original}` : `  Its copy is kept as ${archived_as}`,
      ...(listed ? [`  It goes back into the client's listing. ${disableHint(listed.name)}`] : []),
    ]);
    const removed = outcomes.map(({ removal }) => removal);
    return { json: { removed }, count: removed.length, lines: () => [...lines, ...dryRunNote(invocation)] };
  },
});
