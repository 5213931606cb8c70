import { basename } from 'node:path';
import { installRoots } from '../../host/doctor/install-checks.ts';
import type { Context } from '../../platform/context.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';
import { count, someOf } from '../../platform/text.ts';
import type { MigrationReport } from '../../store/migrate/migrate.ts';
import { did } from '../cli/change.ts';
import { atMost, figure } from '../cli/style.ts';

const MOST_WARNINGS = 5;
const named = ({ path, cause }: { path: string; cause: string }): string => `${path}: ${cause}`;

/** Every skipped file is named, however many there are. */
export function migrationWarnings(report: MigrationReport, context: Context): string[] {
  const isAdrift = report.moved.length > 0 && installRoots(context).length === 0;
  return [
    ...report.skipped.map(({ path, cause }) => `skipped ${path}: ${cause}`),
    ...report.failed.map(named),
    ...atMost(report.warnings.map(named), MOST_WARNINGS),
    ...(isAdrift
      ? ['The skill is not installed, so Claude Code cannot reach moved agents until you run ./install.sh']
      : []),
  ];
}

/** What a migration did or would do. `itemize` lists the files of a dry run. */
export function migrationLines(report: MigrationReport, context: Context, dryRun: boolean, itemize: boolean): string[] {
  const { added, updated, moved, kept, ignored, skipped, already_registered: already, listing_tokens: tokens } = report;
  const lines = [...Map.groupBy(added, ({ scope }) => scope as HomeScope)].flatMap(([scope, group]) => [
    `${did(dryRun, 'Registered', 'register')} ${count(group.length, 'agent')} in ${homeDir(context, scope)}`,
    ...(dryRun && itemize
      ? atMost(
          group.map(({ name, path }) => `  ${name}  ${path}`),
          30,
        )
      : []),
  ]);
  if (updated.length > 0)
    lines.push(
      `${did(dryRun, 'Updated', 'update')} ${count(updated.length, 'imported agent')}; earlier versions go to the archive.`,
    );
  if (moved.length > 0)
    lines.push(
      `${did(dryRun, 'Moved', 'move')} ${count(moved.length, 'agent')}; "agent-registry restore --all" puts them back.`,
    );
  for (const [reason, group] of Map.groupBy(kept, (item) => item.reason)) {
    const names = someOf(group.map(({ name }) => name));
    lines.push(`${did(dryRun, 'Only copied', 'only copy')} ${names}: ${reason}.`);
  }
  if (lines.length === 0)
    lines.push(
      already > 0
        ? `Nothing new: ${count(already, 'agent is', 'agents are')} already registered.`
        : 'No agents found to register.',
    );
  else if (already > 0 && moved.length === 0)
    lines.push(`${count(already, 'agent was', 'agents were')} already registered.`);
  if (report.left_out.length > 0)
    lines.push(
      `Left out, as you removed them: ${someOf(report.left_out)}. "agent-registry restore NAME" brings one back.`,
    );
  if (skipped.length > 0) lines.push(`Skipped ${count(skipped.length, 'file')} that could not be read.`);
  if (ignored.length > 0)
    lines.push(
      `Left ${count(ignored.length, 'file that is no agent', 'files that are no agents')}: ${[...new Set(ignored.map((path) => basename(path)))].slice(0, 5).join(', ')}`,
    );
  if (tokens > 0 && added.length + moved.length > 0) {
    lines.push(
      `Listing them costs an estimated ${figure(tokens)} tokens a request. "agent-registry stats" shows the net saving.`,
    );
  }
  return lines;
}
