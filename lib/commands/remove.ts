import { shellQuote } from '../platform/shell.ts';
import { removeAgent, storedByName } from '../store/migrate/remove.ts';
import { change, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, isDryRun } from './cli/command.ts';

export const command = defineCommand({
  usage: 'NAME…',
  arity: [1, ANY],
  details: 'An original is never touched. The registry\'s copy goes to the archive, and "restore NAME" brings it back.',
  options: { yes: { short: 'y', help: 'Accepted; nothing is asked, as nothing is lost' }, ...DRY_RUN },
  run(invocation) {
    const removed = change(invocation, (transaction) => storedByName(transaction, invocation.args).map(removeAgent));
    const lines = removed.flatMap(({ id, restore_as, original, archived_as }) => [
      `${did(isDryRun(invocation), 'Removed', 'remove')} ${id}. "agent-registry restore ${shellQuote(restore_as)}" brings it back.`,
      original ? `  Its original stays at ${original}` : `  Its copy is kept as ${archived_as}`,
    ]);
    return { json: { removed }, count: removed.length, lines: () => [...lines, ...dryRunNote(invocation)] };
  },
});
