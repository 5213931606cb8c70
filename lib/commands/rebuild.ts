import { existsSync } from 'node:fs';
import { homeDir } from '../platform/paths.ts';
import { count } from '../platform/text.ts';
import { indexContext } from '../store/index/index-context.ts';
import { readIndex } from '../store/index/registry-index.ts';
import { isFresh } from '../store/index/saved-fingerprint.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun } from './cli/command.ts';

interface Outcome {
  rebuilt: boolean;
  agents: number;
  /** Snapshots that were added or brought up to date. */
  upserted: number;
  archived: number;
  skipped: { path: string; cause: string }[];
  /** What could not be used. */
  problems: string[];
}

async function rebuild(
  invocation: Invocation,
  wasFresh: boolean,
  fromScratch: boolean,
): Promise<Outcome & { refused: boolean }> {
  const [{ change }, { buildRegistryIndex }, { sum }] = await Promise.all([
    import('./cli/change.ts'),
    import('../store/index/build.ts'),
    import('../store/resolve/totals.ts'),
  ]);
  const transaction = change(invocation, (opened) => opened, {
    updateProject: 'if-there',
    fromScratch,
  });
  const index =
    (!transaction.dryRun && readIndex(indexContext(invocation.context))) || buildRegistryIndex(transaction)();
  // Only of sources that the user has taken agents from: another tool's odd files are not this command's news.
  const passed = transaction.sources.filter(({ originals }) => originals.size > 0).flatMap((source) => source.passed);
  return {
    rebuilt: !wasFresh || transaction.notices.length > 0,
    agents: index.count(),
    upserted: sum(transaction.sources, ({ upserted }) => upserted),
    archived: sum(transaction.sources, ({ archived }) => archived),
    skipped: passed.filter(({ bystander }) => !bystander).map(({ path, cause }) => ({ path, cause })),
    problems: [...new Set([...index.header.warnings, ...index.header.partial])],
    refused: transaction.projectFault !== undefined,
  };
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details:
    'Every conversation and command updates the index unasked. This also updates the project\'s manifest, registry.json and generated files. Git sources are fetched by "sources sync".',
  options: { force: { help: 'Read every file again, even if none has changed' }, ...DRY_RUN },
  async run(invocation) {
    const context = indexContext(invocation.context);
    const index = !invocation.flags.force && isFresh(context) ? readIndex(context) : undefined;
    // A fresh index says nothing of the project's own files, which only a command brings up to date.
    const hasHome = context.project && existsSync(homeDir(context, 'project'));
    const isSettled = index && !hasHome && index.header.warnings.length + index.header.partial.length === 0;
    const unchanged = {
      rebuilt: false,
      agents: index?.count() ?? 0,
      upserted: 0,
      archived: 0,
      skipped: [],
      problems: [],
      refused: false,
    };
    const { refused, ...outcome } = isSettled
      ? unchanged
      : await rebuild(invocation, index !== undefined, invocation.flags.force === true);
    for (const { path, cause } of outcome.skipped) invocation.warn(`skipped ${path}: ${cause}`);
    for (const problem of outcome.problems) invocation.warn(problem);
    const verb = !outcome.rebuilt ? 'Up to date:' : isDryRun(invocation) ? 'Would index' : 'Indexed';
    const changes =
      outcome.upserted + outcome.archived > 0
        ? ` (${outcome.upserted} new or changed, ${outcome.archived} archived)`
        : '';
    return {
      json: outcome,
      count: outcome.agents,
      status: refused ? 1 : 0,
      lines: () => [`${verb} ${count(outcome.agents, 'agent')}${changes}.`],
    };
  },
});
