import { findAgents, toResult } from '../governance/discovery.ts';
import { count } from '../platform/text.ts';
import { ANY, defineCommand, UsageError, wholeNumber } from './cli/command.ts';
import { NO_MATCH, resultLines } from './cli/results.ts';
import { BOTH_KINDS_OPTION, FILTER_OPTIONS, filterFrom, openRegistryIndex, queryFrom } from './cli/shared.ts';
import { dim } from './cli/style.ts';

export const command = defineCommand({
  usage: 'QUERY',
  arity: [1, ANY],
  options: {
    page: { value: 'N', help: 'Which page (default 1)', parse: wholeNumber(1) },
    'page-size': { value: 'N', help: 'Results on a page (default 20)', parse: wholeNumber(1) },
    offset: { value: 'N', help: 'Skip this many results, instead of --page', parse: wholeNumber(0) },
    limit: { value: 'N', help: 'The same as --page-size', parse: wholeNumber(1) },
    ...FILTER_OPTIONS,
    ...BOTH_KINDS_OPTION,
  },
  async run(invocation) {
    const query = queryFrom(invocation);
    const size = invocation.flags.limit ?? invocation.flags['page-size'] ?? 20;
    const [page, offset] = [invocation.flags.page, invocation.flags.offset];
    if (page !== undefined && offset !== undefined) throw new UsageError('Give --page or --offset, not both.');
    const filter = filterFrom(invocation, 'all');
    const { found } = findAgents(
      await openRegistryIndex(invocation, { recordsOnly: true }),
      query,
      invocation.context.now(),
      filter,
    );
    const start = offset ?? ((page ?? 1) - 1) * size;
    const shown = found.slice(start, start + size);
    const json = {
      query,
      total_results: found.length,
      page: Math.floor(start / size) + 1,
      page_size: size,
      total_pages: Math.ceil(found.length / size),
      has_next: start + size < found.length,
      has_prev: start > 0,
      results: shown.map(toResult),
    };
    const next = offset === undefined ? `--page ${json.page + 1}` : `--offset ${start + size}`;
    const footer = `Page ${json.page} of ${json.total_pages}; ${count(found.length, 'result')}.${json.has_next ? ` Next: ${next}` : ''}`;
    const lines = (): string[] => [
      ...shown.flatMap((verdict, at) => resultLines(verdict, start + at + 1, invocation.terminal)),
      dim(footer),
    ];
    return { json, count: shown.length, lines: found.length > 0 ? lines : () => [NO_MATCH] };
  },
});
