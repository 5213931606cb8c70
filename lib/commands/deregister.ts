import { RegistryError } from '../platform/errors.ts';
import { removeAgent, storedByName } from '../store/move/remove.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, isDryRun } from './cli/command.ts';

export const command = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  options: DRY_RUN,
  run(invocation) {
    const removed = change(invocation, (transaction) => {
      const stored = storedByName(transaction, invocation.args);
      const lasting = stored.find(({ agent }) => !agent.runtime);
      if (lasting)
        throw new RegistryError(
          `"${lasting.agent.id}" is a static agent, not a runtime one. "agent-registry remove" takes those out.`,
        );
      return stored.map(removeAgent);
    });
    const line = `${did(isDryRun(invocation), 'Deregistered', 'deregister')} ${removed.map(({ id }) => id).join(', ')}.`;
    return { json: { removed }, count: removed.length, lines: () => [line, ...dryRunNote(invocation)] };
  },
});
