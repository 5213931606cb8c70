import * as clack from '@clack/prompts';
import { count } from '../../platform/text.ts';
import { type SurveyedFile, survey } from '../../store/move/survey.ts';
import { inspect } from '../../store/transact.ts';
import type { Transaction } from '../../store/transaction.ts';
import { change } from '../cli/change.ts';
import { type Invocation, isDryRun, type Result, type Terminal } from '../cli/command.ts';
import { actionsFor } from '../stats/actions.ts';
import { screenOf } from '../stats/screen.ts';
import { type Answers, projectUpdate } from './answers.ts';
import { applyAnswers, type InitRequest, savedSkillsAnswer, skillCost } from './apply-answers.ts';
import { askSelection, askSkills, overviewTable } from './questions.ts';
import { cancelled, screenText } from './screen.ts';
import { changeLines, firstLook, noteLines, warningLines, withPath } from './summary.ts';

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

/** What a file costs depends on which of its namesakes Claude Code lists, so all are registered in a dry run first. */
function showOverview(open: SurveyedFile[], answers: Answers, { context, terminal }: Invocation): void {
  const selection = new Set(open.map(({ ref }) => ref));
  const { tokensByRef } = applyAnswers(inspect(context), { ...answers, selection, move: false, skills: undefined });
  const title = `Found ${count(open.length, answers.move ? 'agent' : 'new agent')}`;
  clack.note(overviewTable(open, tokensByRef, terminal), title);
}

/** Undefined when the user cancels. */
async function askRequest(
  invocation: Invocation,
  answers: Answers,
  transaction: Transaction,
  open: SurveyedFile[],
): Promise<InitRequest | undefined> {
  const saved = savedSkillsAnswer(transaction);
  const cost = skillCost(transaction);
  const given = answers.skills(saved);
  const isAboutEverything = !answers.project && answers.from === undefined;
  const skills = (given ?? saved) === undefined && isAboutEverything ? cost.count : 0;
  if (open.length > 0) showOverview(open, answers, invocation);
  const offer = { isImport: answers.from !== undefined, skills };
  const selection =
    answers.select?.(transaction) ??
    (open.length > 0 ? await askSelection(open, offer, invocation.terminal) : new Set<string>());
  if (!selection) return undefined;

  const request = { ...answers, selection, move: answers.move ?? false, skills: given };
  // "All" means what --all does, which takes in skills that are installed later too.
  if (selection === 'all' && isAboutEverything) return { ...request, skills: given ?? saved ?? true };
  if (skills === 0) return request;
  const answer = await askSkills(cost, invocation);
  return answer === undefined ? undefined : { ...request, skills: answer };
}

/** Asks what the flags left open. Nothing is written before the last answer, so Ctrl-C changes nothing. */
export async function runWizard(invocation: Invocation, answers: Answers): Promise<Result> {
  const { context, terminal } = invocation;
  const text = (lines: string[]): string => screenText(lines, invocation);

  clack.intro('Agent Registry');
  const transaction = inspect(context);
  const { candidates } = survey(transaction, answers);
  // Once the user has chosen "all", every sync registers new files, so none is left to ask about.
  const open = candidates.filter(({ entry }) => !entry || answers.move);
  const request = await askRequest(invocation, answers, transaction, open);
  if (!request) return cancelled();

  const plan = applyAnswers(transaction, request).report;
  const warnings = warningLines(plan);
  if (warnings.length > 0) clack.log.warn(text(warnings));
  const steps = plan.added.length + plan.updated.length + plan.moved.length;
  if (steps > 0 || isDryRun(invocation)) clack.log.info(text(changeLines(plan, context, true)));
  if (isDryRun(invocation)) {
    clack.outro('Dry run: nothing was changed.');
    return {};
  }
  if (steps > 0 && (await clack.confirm({ message: 'Go ahead?' })) !== true) return cancelled();

  const bar = progressBar(steps, terminal);
  const notices: string[] = [];
  const quiet = { ...invocation, warn: (notice: string) => void notices.push(notice) };
  const { report } = change(quiet, (live) => applyAnswers(live, request, bar.advance), {
    updateProject: projectUpdate(answers),
  });
  bar.clear();
  const trouble = [...notices, ...report.failed.map(withPath)];
  if (trouble.length > 0) clack.log.warn(text(trouble));
  const known = candidates.filter(({ entry }) => entry).length;
  // The plan has shown why files were skipped or only copied.
  const shown = { ...report, skipped: [], ...(steps > 0 ? { kept: [] } : { already_registered: known }) };
  clack.log.success(text([...changeLines(shown, context, false), ...noteLines(shown)]));
  const look = firstLook(context);
  clack.outro(candidates.length > 0 ? 'Done.' : 'The starter agents stand in until you have your own.');
  // Outside Clack's frame, so that its commands can be copied whole.
  const lines = (): string[] =>
    look ? screenOf(look.overview, actionsFor(look.overview, look.index, context.now()), terminal) : [];
  return { status: report.failed.length > 0 ? 1 : 0, count: report.added.length, lines };
}
