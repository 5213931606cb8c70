import { RegistryError } from '../platform/errors.ts';
import { heldByName, removeAgent } from '../store/migrate/remove.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, type Command, DRY_RUN, isDryRun } from './cli/command.ts';

export const command: Command = {
  usage: 'NAME…',
  arity: [1, ANY],
  options: DRY_RUN,
  run(invocation) {
    const removed = change(invocation, (session) => {
      const held = heldByName(session, invocation.args);
      const lasting = held.find(({ agent }) => !agent.runtime);
      if (lasting)
        throw new RegistryError(
          `"${lasting.agent.id}" is a static agent, not a runtime one. "agent-registry remove" takes those out.`,
        );
      return held.map(removeAgent);
    });
    const line = `${did(isDryRun(invocation), 'Deregistered', 'deregister')} ${removed.map(({ id }) => id).join(', ')}.`;
    return { json: { removed }, count: removed.length, lines: () => [line, ...dryRunNote(invocation)] };
  },
};
