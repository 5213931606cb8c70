import * as clack from '@clack/prompts';
import { count } from '../../platform/text.ts';
import { type MigrationRequest, migrate } from '../../store/migrate/migrate.ts';
import { survey } from '../../store/migrate/survey.ts';
import { inspect } from '../../store/transact.ts';
import { change } from '../cli/change.ts';
import { type Invocation, isDryRun, type Result, type Terminal } from '../cli/command.ts';
import { renderLines, wrap } from '../cli/style.ts';
import type { Answers } from './answers.ts';
import { askMove, askSelection, overviewTable } from './questions.ts';
import { migrationLines, migrationWarnings } from './summary.ts';

const CANCELLED = 130;
const BAR_WIDTH = 30;

/** The work holds the lock and never yields, so a timer could not draw this. */
function progressBar(total: number, terminal: Terminal): { advance(): void; clear(): void } {
  let [done, drawn] = [0, -1];
  return {
    advance() {
      const filled = Math.min(BAR_WIDTH, Math.floor((++done / total) * BAR_WIDTH));
      if (filled === drawn) return;
      drawn = filled;
      terminal.out(
        `\r\x1b[K◒  ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${filled < BAR_WIDTH ? 'Saving' : 'Indexing'}`,
      );
    },
    clear: () => terminal.out('\r\x1b[K'),
  };
}

/** Asks what the flags left open. Nothing is written before the last answer, so Ctrl-C changes nothing. */
export async function runWizard(invocation: Invocation, answers: Answers): Promise<Result> {
  const { context, terminal } = invocation;
  const text = (lines: string[]): string => {
    const short = lines.map((line) => renderLines([line], false).trimEnd().replaceAll(` ${context.userDir}/`, ' ~/'));
    return short.flatMap((line) => wrap(line, 0, { columns: (terminal.columns ?? 80) - 4 })).join('\n');
  };
  const cancelled = (): Result => {
    clack.cancel('Cancelled. Nothing was changed.');
    return { status: CANCELLED };
  };

  clack.intro('Agent Registry');
  const transaction = inspect(context);
  const { candidates } = survey(transaction, answers);
  // A dry look has already mirrored what "all" covers; saying so is for the real run.
  const open = candidates.filter(({ entry }) => !entry || answers.move);
  if (open.length > 0)
    clack.note(overviewTable(open, terminal), `Found ${count(open.length, answers.move ? 'agent' : 'new agent')}`);

  const selection =
    answers.select?.(transaction) ??
    (open.length > 0 ? await askSelection(open, answers.from !== undefined, terminal) : new Set<string>());
  if (!selection) return cancelled();
  const move = answers.move ?? (open.length > 0 && (await askMove()));
  if (move === undefined) return cancelled();

  const request: MigrationRequest = { ...answers, selection, move };
  const plan = migrate(transaction, request);
  const warnings = migrationWarnings(plan, context);
  if (warnings.length > 0) clack.log.warn(text(warnings));
  const steps = plan.added.length + plan.updated.length + plan.moved.length;
  if (steps > 0 || isDryRun(invocation))
    clack.log.info(
      text(migrationLines(plan, context, true, false).filter((line) => /^(Would|Nothing|No )/.test(line))),
    );
  if (isDryRun(invocation)) {
    clack.outro('Dry run: nothing was changed.');
    return {};
  }
  if (steps > 0 && (await clack.confirm({ message: 'Go ahead?' })) !== true) return cancelled();

  const bar = progressBar(steps, terminal);
  const notices: string[] = [];
  const report = change(
    { ...invocation, warn: (notice) => notices.push(notice) },
    (live) => migrate(live, request, bar.advance),
    { undoProjectMoves: true },
  );
  bar.clear();
  const trouble = [...notices, ...report.failed.map(({ path, cause }) => `${path}: ${cause}`)];
  if (trouble.length > 0) clack.log.warn(text(trouble));
  const known = candidates.filter(({ entry }) => entry).length;
  clack.log.success(
    text(migrationLines(steps > 0 ? report : { ...report, already_registered: known }, context, false, false)),
  );
  clack.outro(candidates.length > 0 ? 'Done.' : 'The starter agents stand in until you have your own.');
  return { status: report.failed.length > 0 ? 1 : 0, count: report.added.length };
}
