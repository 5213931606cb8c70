import { shellQuote } from '../platform/shell.ts';
import { heldByName, removeAgent } from '../store/migrate/remove.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, type Command, DRY_RUN, isDryRun } from './cli/command.ts';

export const command: Command = {
  usage: 'NAME…',
  arity: [1, ANY],
  details: 'An original is never touched. The registry\'s copy goes to the archive, and "restore NAME" brings it back.',
  options: { yes: { short: 'y', help: 'Accepted; nothing is asked, as nothing is lost' }, ...DRY_RUN },
  run(invocation) {
    const removed = change(invocation, (session) => heldByName(session, invocation.args).map(removeAgent));
    const lines = removed.flatMap(({ id, restore_as, original, archived_as }) => [
      `${did(isDryRun(invocation), 'Removed', 'remove')} ${id}. "agent-registry restore ${shellQuote(restore_as)}" brings it back.`,
      original ? `  Its original stays at ${original}` : `  Its copy is kept as ${archived_as}`,
    ]);
    return { json: { removed }, count: removed.length, lines: () => [...lines, ...dryRunNote(invocation)] };
  },
};
