import { resolve } from 'node:path';
import { savingsLine } from '../conversation/figures.ts';
import { asProject } from '../setup/as-project.ts';
import { type SurveyScope, survey } from '../store/move/survey.ts';
import { nameMatcher } from '../store/resolve/exclusion.ts';
import type { Transaction } from '../store/transaction.ts';
import { change, dryRunNote } from './cli/change.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun, UsageError } from './cli/command.ts';
import { type Answers, projectUpdate } from './wizard/answers.ts';
import { applyAnswers, type Registration, savedSkillsAnswer } from './wizard/apply-answers.ts';
import { changeLines, firstLook, noteLines, skillsLine, warningLines } from './wizard/summary.ts';

const OPTIONS = {
  all: { help: 'Every agent, and from now on every new one; skills too, unless you have declined' },
  select: { value: 'GLOB', multiple: true, help: 'Agents whose name, category or path matches; may be repeated' },
  yes: { short: 'y', help: 'Ask nothing: all, by copy, unless other options say otherwise' },
  copy: { help: 'Leave the originals in place (the default)' },
  move: { help: 'Take the originals into the registry, which saves even where mods are blocked' },
  force: { help: 'With --move: also files that git tracks, or in a linked folder' },
  skills: { help: 'Shorten and suggest skills and slash commands too' },
  'no-skills': { help: 'Leave skills as they are, and do not ask again' },
  project: { short: 'p', help: "Only this project's agents; with --from, import into the project" },
  from: { value: 'DIR', help: 'Import this folder once, instead' },
  ...DRY_RUN,
} as const;

function selectByPattern(patterns: string[], scope: SurveyScope, warn: Invocation['warn']): Answers['select'] {
  return (transaction) => {
    const { candidates } = survey(transaction, scope);
    const refs = patterns.flatMap((pattern) => {
      const matches = nameMatcher([pattern]);
      const chosen = candidates.filter(({ name, category, parsed: { file } }) =>
        matches([name, file.key, file.key.replace(/^.*\//, '')], category),
      );
      if (chosen.length === 0) warn(`--select "${pattern}" matches no agent's name, category or path.`);
      return chosen.map(({ ref }) => ref);
    });
    return new Set(refs);
  };
}

function answersFrom(invocation: Invocation<typeof OPTIONS>): Answers {
  const { flags, context } = invocation;
  if (flags.copy && flags.move) throw new UsageError('Give --copy or --move, not both.');
  if (flags.all && flags.select) throw new UsageError('Give --all or --select, not both.');
  if (flags.skills && flags['no-skills']) throw new UsageError('Give --skills or --no-skills, not both.');
  const from = invocation.flags.from;
  const scope = { project: flags.project === true, from: from === undefined ? undefined : resolve(context.cwd, from) };
  const select = flags.select && selectByPattern(flags.select, scope, invocation.warn);
  const takesEverything = (flags.all || flags.yes) && !flags.select && !scope.project && scope.from === undefined;
  const skills = flags.skills ? true : flags['no-skills'] ? false : undefined;
  return {
    ...scope,
    skills: (saved) => skills ?? (takesEverything ? (saved ?? true) : undefined),
    select: select ?? (flags.all ? () => 'all' : undefined),
    move: flags.move ? true : flags.copy ? false : undefined,
    force: flags.force === true,
  };
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details: 'On a terminal it asks whatever the options leave open. A second run adds only what is new.',
  options: OPTIONS,
  async run(given) {
    const invocation = given.flags.project ? { ...given, context: asProject(given.context) } : given;
    const { flags, terminal, context } = invocation;
    const answers = answersFrom(invocation);
    if (terminal.canAsk() && !flags.yes && !flags.json)
      return (await import('./wizard/wizard.ts')).runWizard(invocation, answers);
    // Alone, a flag about skills answers that question and takes no agent.
    const isAboutSkills = (flags.skills || flags['no-skills']) && !flags.yes && !answers.select && !answers.move;
    // Copying what the flags chose loses nothing. Moving, or choosing for the user, takes a --yes.
    if (!flags.yes && !isDryRun(invocation) && !isAboutSkills && (answers.move || !answers.select)) {
      throw new UsageError(
        `There is no terminal to ask on. ${answers.select ? 'Add --yes to confirm the move.' : 'Give --all --yes, or --select GLOB --yes.'}`,
      );
    }
    const work = (transaction: Transaction): Registration =>
      applyAnswers(transaction, {
        ...answers,
        move: answers.move ?? false,
        selection: answers.select?.(transaction) ?? (isAboutSkills ? new Set() : 'all'),
        skills: answers.skills(savedSkillsAnswer(transaction)),
      });
    const { report } = change(invocation, work, { updateProject: projectUpdate(answers) });
    for (const warning of warningLines(report)) invocation.warn(warning);
    const dryRun = isDryRun(invocation);
    const figures = dryRun ? undefined : firstLook(context)?.overview.figures;
    const saving = figures && savingsLine(figures);
    return {
      json: report,
      count: report.added.length,
      status: report.failed.length > 0 ? 1 : 0,
      lines: () => [
        ...(isAboutSkills ? [skillsLine(report.skills, dryRun)] : changeLines(report, context, dryRun, dryRun)),
        ...noteLines(report),
        ...(saving ? [`In all: ${saving} "agent-registry stats" has the details.`] : []),
        ...dryRunNote(invocation),
      ],
    };
  },
});
