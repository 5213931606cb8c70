import { join } from 'node:path';
import { SETUPS } from '../clients/setups.ts';
import { CONFIG_FOLDER } from '../platform/config-dir.ts';
import { homeDir } from '../platform/paths.ts';
import { count } from '../platform/text.ts';
import { type UninstallReport, uninstall } from '../setup/install/uninstall.ts';
import { confirmed, did, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, isDryRun, UsageError, YES } from './cli/command.ts';
import { restoredLines } from './restore.ts';

function describe(report: UninstallReport, home: string, dryRun: boolean): string[] {
  if (report.failed.length > 0)
    return [
      ...restoredLines(report, dryRun),
      'The skill stays, as not every agent can be put back. Fix that, and run this again.',
    ];
  return [
    ...restoredLines(report, dryRun),
    ...report.removed.map((path) => `${did(dryRun, 'Removed', 'remove')} ${path}`),
    ...report.kept.map((path) => `Files in the skill's folder that were not ours are kept in ${path}`),
    ...report.remaining.map(
      ({ folder, agents }) => `${count(agents, 'imported agent remains', 'imported agents remain')} in ${folder}`,
    ),
    ...report.archived.map(
      ({ folder, agents }) =>
        `${count(agents, 'agent')} whose original was deleted ${agents === 1 ? 'is' : 'are'} only in ${folder}. ${dryRun ? 'To have them back, run "agent-registry restore --archived" first.' : 'Copy them from there to have them back.'}`,
    ),
    ...report.notes,
    ...report.other_installs.map((project) => `${project} has its own install, which stays; uninstall it from there.`),
    ...report.missing_projects.map(
      (project) =>
        `${project} is no longer there. If you moved it, its moved agents are in its ${CONFIG_FOLDER}/agent-registry/agents, and those that git ignores below ${join(home, 'projects')}.`,
    ),
    `The home stays, with your settings and archive: ${home}`,
  ];
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: "The registry's home is never deleted.",
  options: {
    project: { short: 'p', help: "Only this project's install, and what the team committed for it" },
    client: { value: 'NAME', multiple: true, help: 'Only from this client; may be repeated' },
    ...YES,
    ...DRY_RUN,
  },
  async run(invocation) {
    const { context, flags } = invocation;
    const unknown = flags.client?.find((name) => !Object.hasOwn(SETUPS, name));
    if (unknown !== undefined)
      throw new UsageError(`There is no client "${unknown}". The clients are: ${Object.keys(SETUPS).join(', ')}.`);
    if (flags.client && flags.project) throw new UsageError('Give --client or --project, not both.');
    const run = (dryRun: boolean): UninstallReport =>
      uninstall(context, { project: flags.project === true, clients: flags.client, dryRun });
    if (!(await confirmed(invocation, 'Uninstall?', () => describe(run(true), homeDir(context), true))))
      return { status: 1 };
    const report = run(isDryRun(invocation));
    for (const { path, cause } of report.failed) invocation.warn(`${path}: ${cause}`);
    const lines = (): string[] => [
      ...describe(report, homeDir(context), isDryRun(invocation)),
      ...dryRunNote(invocation),
    ];
    return { json: report, count: report.restored.length, status: report.failed.length > 0 ? 1 : 0, lines };
  },
});
