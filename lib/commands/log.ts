import { readChanges } from '../store/state/history.ts';
import { defineCommand, wholeNumber } from './cli/command.ts';
import { openRegistryIndex } from './cli/shared.ts';
import { atMost, dim, pad } from './cli/style.ts';

const LINES = 50;

export const command = defineCommand({
  usage: '[NAME]',
  arity: [0, 1],
  details: 'Newest first. A time is when the registry on this machine noticed the change.',
  options: { limit: { value: 'N', help: 'Only this many entries', parse: wholeNumber(1) } },
  async run(invocation) {
    const limit = invocation.flags.limit;
    await openRegistryIndex(invocation);
    const wanted = invocation.args[0]?.toLowerCase() ?? '';
    const entries = readChanges(invocation.context)
      .filter(({ id }) => id.toLowerCase().includes(wanted))
      .reverse()
      .slice(0, limit);
    const lines = entries.map(
      ({ at, event, id, source }) =>
        `${dim(`${at.slice(0, 19).replace('T', ' ')} UTC`)}  ${pad(event, 11)}${id}  ${dim(source)}`,
    );
    return {
      json: { entries },
      count: entries.length,
      lines: () => (lines.length > 0 ? atMost(lines, limit ?? LINES) : ['No changes are recorded.']),
    };
  },
});
