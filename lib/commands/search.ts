import { findAgents, toResult } from '../governance/discovery.ts';
import { ANY, defineCommand, wholeNumber } from './cli/command.ts';
import { blockedLines, NO_MATCH, resultLines } from './cli/results.ts';
import {
  BOTH_KINDS_OPTION,
  CLIENT_OPTION,
  FILTER_OPTIONS,
  filterFrom,
  openRegistryIndex,
  queryFrom,
} from './cli/shared.ts';
import { bold, dim, wrap } from './cli/style.ts';
import { matchLines } from './why/match-lines.ts';

export const command = defineCommand({
  usage: 'QUERY',
  arity: [1, ANY],
  details: "A score is a confidence from 0 to 1. Hits below the hook's threshold are listed too, as weak.",
  options: {
    top: { value: 'N', help: 'How many to show (default 5)', parse: wholeNumber(1) },
    explain: { help: 'Show which words and fields counted, and what the hook would do' },
    ...FILTER_OPTIONS,
    ...BOTH_KINDS_OPTION,
    ...CLIENT_OPTION,
  },
  async run(invocation) {
    const { context, terminal, flags } = invocation;
    const query = queryFrom(invocation);
    const options = { ...filterFrom(invocation, 'all'), client: flags.client, limit: flags.top ?? 5 };
    const index = await openRegistryIndex(invocation, { recordsOnly: true });
    const { found, blocked } = findAgents(index, query, context.now(), options);
    const why = flags.explain
      ? (await import('../conversation/explanation.ts')).explainSearch(index, query, found, {
          kind: flags.kind ?? 'all',
          now: context.now(),
          situation: (await import('../conversation/situation.ts')).situationHere(context),
        })
      : undefined;
    return {
      count: found.length,
      json: found.map((verdict, at) => ({ ...toResult(verdict), explain: why?.results[at] })),
      lines: () => [
        ...(found.length === 0 ? [NO_MATCH] : []),
        ...found.flatMap((verdict, at) => {
          const reason = why?.results[at];
          const notes = reason ? [...matchLines(reason.terms), `hook: ${reason.hook.reason}`] : [];
          return [
            ...resultLines(verdict, at + 1, terminal),
            ...(flags.client ? [`   ${verdict.agent.path}`] : []),
            ...notes.flatMap((note) => wrap(note, 5, terminal).map(dim)),
          ];
        }),
        ...blockedLines(blocked, terminal),
        ...(why ? ['', ...wrap(why.verdict, 0, terminal).map(bold)] : []),
      ],
    };
  },
});
