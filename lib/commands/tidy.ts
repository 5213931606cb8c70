import { Directory } from '../catalog/directory.ts';
import { collectionOf } from '../governance/duplicates.ts';
import { canRun, isIn, type Step, TidyPlan } from '../governance/tidy-plan.ts';
import { RegistryError } from '../platform/errors.ts';
import { count, someOf } from '../platform/text.ts';
import { asProject } from '../setup/as-project.ts';
import { disable } from '../store/settings/disable.ts';
import { belongsToProject, exclusionFor } from '../store/settings/name-lists.ts';
import { inspect } from '../store/transact.ts';
import { confirmed, dryRunNote } from './cli/change.ts';
import { changeSettings } from './cli/choice.ts';
import { DRY_RUN, defineCommand, type Invocation, isDryRun, type Result, YES } from './cli/command.ts';
import { BOTH_KINDS_OPTION, openRegistryIndex } from './cli/shared.ts';
import { type Findings, gatherFindings } from './tidy/findings.ts';
import * as report from './tidy/report.ts';

const OPTIONS = {
  prefer: {
    value: 'COLLECTION',
    multiple: true,
    help: 'Keep its own and disable their duplicates; may be repeated, best first',
  },
  keep: { value: 'NAME', multiple: true, help: 'Keep this one and disable its duplicates; may be repeated' },
  'keep-first': { help: 'Of each name or content keep the most used, or else the listed one' },
  unused: { help: 'Disable what weeks of history show no use of' },
  project: { short: 'p', help: "Disable in the project's settings, not your own" },
  kind: BOTH_KINDS_OPTION.kind,
  ...YES,
  ...DRY_RUN,
} as const;

type Tidy = Invocation<typeof OPTIONS>;

/** Names come first, then collections in the order given, and the wide choices last. */
function chooseByFlags({ flags, warn }: Tidy, plan: TidyPlan, { agents, sets, usageSince }: Findings): void {
  const directory = new Directory(agents, flags.kind ?? 'all');
  const named = (flags.keep ?? []).flatMap((name) => directory.meant(name, 'whole'));
  const shadowed = named.find((agent) => !canRun(agent));
  if (shadowed) throw new RegistryError(report.cannotRunNote(shadowed));
  plan.keep(named);
  for (const collection of flags.prefer ?? []) {
    if (!agents.some((agent) => isIn(agent, collection))) {
      const known = someOf([...new Set(agents.map(collectionOf))], 12);
      throw new RegistryError(`There is no collection "${collection}".${known && ` There are: ${known}.`}`);
    }
    const preferred = sets.flatMap(({ members }) => members.filter((agent) => isIn(agent, collection)));
    for (const agent of new Set(preferred)) if (!canRun(agent)) warn(report.cannotRunNote(agent));
    plan.prefer(collection);
  }
  if (flags['keep-first']) plan.keepFirst();
  if (flags.unused && !usageSince)
    throw new RegistryError(`No use can be ruled out: ${report.SHORT_HISTORY}. Nothing was changed.`);
  if (flags.unused) plan.disableUnused();
}

function apply(invocation: Tidy, steps: Step[]): void {
  if (steps.length === 0) return;
  changeSettings(invocation, (transaction, scope) => {
    const exclusion = exclusionFor(transaction);
    const byUid = new Map(exclusion.directory.agents.map((agent) => [agent.internal.uid, agent]));
    // What gives way to a project's own item is still needed in every other project.
    for (const [isForHere, group] of Map.groupBy(steps, ({ kept }) => kept !== undefined && belongsToProject(kept))) {
      const agents = group.flatMap(({ agent }) => byUid.get(agent.internal.uid) ?? []);
      disable(transaction, scope, { agents, patterns: [], isForHere }, exclusion);
    }
  });
}

async function askAndApply(invocation: Tidy, plan: TidyPlan, findings: Findings): Promise<Result> {
  const [clack, { askChoices }, { cancelled, screenText }] = await Promise.all([
    import('@clack/prompts'),
    import('./tidy/questions.ts'),
    import('./wizard/screen.ts'),
  ]);
  const { terminal, flags } = invocation;
  clack.intro('Tidy');
  clack.log.message(screenText([...report.headings(findings), '', report.COST_NOTE], invocation));
  if (!(await askChoices(plan, findings, terminal))) return cancelled();
  const steps = plan.steps();
  if (steps.length > 0) clack.log.info(screenText(report.stepLines(steps, true), invocation));
  if (steps.length === 0 || isDryRun(invocation)) {
    clack.outro(steps.length === 0 ? 'Nothing was changed.' : 'Dry run: nothing was changed.');
    return {};
  }
  if ((await clack.confirm({ message: 'Go ahead?' })) !== true) return cancelled();
  apply(invocation, steps);
  clack.outro('Done.');
  // Outside Clack's frame, so that the command can be copied whole.
  return { count: steps.length, lines: () => [report.undoLine(steps, flags.project === true)] };
}

export const command = defineCommand({
  usage: '',
  arity: [0, 0],
  details:
    'On a terminal it asks; elsewhere it only reports, unless flags choose. It disables, which "enable" undoes, and deletes no file.',
  options: OPTIONS,
  async run(given) {
    const invocation = given.flags.project ? { ...given, context: asProject(given.context) } : given;
    const { flags, terminal, context } = invocation;
    const index = await openRegistryIndex(invocation);
    const transaction = inspect(context);
    const findings = gatherFindings(transaction, index, flags.kind ?? 'all', isDryRun(invocation));
    const unseen = transaction.sources.flatMap(({ upstream, unregistered }) =>
      upstream.isAgentsFolder ? unregistered : [],
    );
    if (unseen.length > 0 && findings.agents.length > 0 && flags.kind !== 'skill')
      invocation.warn(
        `${count(unseen.length, 'agent is', 'agents are')} not registered, and so left out. "agent-registry init" registers agents.`,
      );
    const plan = new TidyPlan(findings.sets, findings.unused);
    const hasChoice = Boolean(flags.prefer || flags.keep || flags['keep-first'] || flags.unused);
    const hasFindings = findings.sets.length > 0 || (findings.usageSince && findings.unused.length > 0);
    if (!hasChoice && hasFindings && terminal.canAsk() && !flags.yes && !flags.json)
      return askAndApply(invocation, plan, findings);

    if (hasChoice) chooseByFlags(invocation, plan, findings);
    const steps = plan.steps();
    if (steps.length > 0 && !(await confirmed(invocation, 'Go ahead?', () => report.stepLines(steps, true))))
      return { status: 130, lines: () => ['Cancelled. Nothing was changed.'] };
    apply(invocation, steps);
    const isProject = flags.project === true;
    const isDone = steps.length > 0 && !isDryRun(invocation);
    return {
      json: {
        ...report.findingsJson(findings),
        disabled: steps.map(({ agent, kept }) => ({ id: agent.id, kind: agent.kind, kept: kept?.id ?? null })),
        undo: steps.length > 0 ? report.undoCommand(steps, isProject) : null,
      },
      count: steps.length,
      lines: () => [
        ...(hasChoice ? report.stepLines(steps, isDryRun(invocation)) : report.findingsLines(findings, terminal)),
        ...(isDone ? [report.undoLine(steps, isProject)] : hasChoice ? dryRunNote(invocation) : []),
      ],
    };
  },
});
