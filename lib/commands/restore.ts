import { count } from '../platform/text.ts';
import { type RestoreReport, restoreAgents } from '../store/move/restore.ts';
import { inspect } from '../store/transact.ts';
import { change, confirmed, did, dryRunNote } from './cli/change.ts';
import { ANY, DRY_RUN, defineCommand, isDryRun, UsageError, YES } from './cli/command.ts';
import { atMost } from './cli/style.ts';

export function restoredLines({ restored }: Pick<RestoreReport, 'restored'>, dryRun: boolean): string[] {
  const of = (outcome: string) => restored.filter((item) => item.outcome === outcome);
  return [
    ...(restored.length > 0 ? [`${did(dryRun, 'Restored', 'restore')} ${count(restored.length, 'agent')}:`] : []),
    ...atMost(
      of('restored').map(({ name, path }) => `  ${name}  ${path}`),
      20,
    ),
    ...of('registered').map(({ name }) => `  ${name}  back in the registry`),
    ...of('beside').map(({ name, path }) => `  ${name}  ${path} (a different file has its old path; both are kept)`),
  ];
}

function describe(report: RestoreReport, dryRun: boolean): string[] {
  const { restored, failed, unchanged, still_archived: archived } = report;
  return [
    ...restoredLines(report, dryRun),
    ...unchanged.map((name) => `${name} was neither moved nor archived, so there is nothing to restore.`),
    ...(restored.length + failed.length + unchanged.length === 0 ? ['Nothing to restore.'] : []),
    ...(archived > 0
      ? [
          `${count(archived, 'agent')} whose original was deleted ${archived === 1 ? 'stays' : 'stay'} in the archive; see --archived.`,
        ]
      : []),
  ];
}

export const command = defineCommand({
  usage: '[NAME…]',
  arity: [0, ANY],
  details:
    'They go back to their old paths with the same bytes, modes and links, and stay registered as copies. No file is overwritten.',
  options: {
    all: { help: 'Every moved agent' },
    archived: { help: 'Every agent whose original was deleted' },
    ...YES,
    ...DRY_RUN,
  },
  async run(invocation) {
    const { args, flags, context, terminal } = invocation;
    const request = { names: args, all: flags.all === true, archived: flags.archived === true };
    if (args.length === 0 && !request.all && !request.archived)
      throw new UsageError('Name the agents to restore, or give --all.');
    // A restore overwrites nothing, so a script needs no --yes for it.
    const plan = terminal.canAsk() && !flags.json && !flags.yes ? restoreAgents(inspect(context), request) : undefined;
    if (plan?.restored.length && !(await confirmed(invocation, 'Restore them?', () => describe(plan, true))))
      return { status: 1 };

    const report = change(invocation, (transaction) => restoreAgents(transaction, request));
    for (const { path, cause } of report.failed) invocation.warn(`${path}: ${cause}`);
    const lines = (): string[] => [...describe(report, isDryRun(invocation)), ...dryRunNote(invocation)];
    return { json: report, count: report.restored.length, status: report.failed.length > 0 ? 1 : 0, lines };
  },
});
