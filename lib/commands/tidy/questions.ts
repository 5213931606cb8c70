import * as clack from '@clack/prompts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { host } from '../../clients/host.ts';
import { collectionOf, type DuplicateSet } from '../../governance/duplicates.ts';
import { canRun, type TidyPlan } from '../../governance/tidy-plan.ts';
import { clip, compareText, count, plainLine } from '../../platform/text.ts';
import { countByKind } from '../../store/resolve/totals.ts';
import type { Terminal } from '../cli/command.ts';
import { figure, fit } from '../cli/style.ts';
import { FRAME, pickMany, SELECT_FRAME, VISIBLE_ROWS } from '../wizard/screen.ts';
import type { Findings } from './findings.ts';
import { labelOf, setTitle } from './report.ts';

const HINT_CHARS = 160;

/** Asks one thing and adds the answer to the plan. False when the user cancels. */
type Question = (plan: TidyPlan, findings: Findings, terminal: Terminal) => Promise<boolean>;

/** The collections that have a rival in another, with the number of such sets, the largest first. */
function rivalCollections(sets: DuplicateSet[]): [string, number][] {
  const rivals = sets.flatMap(({ members }) => {
    const isMixed = new Set(members.map(collectionOf)).size > 1;
    return isMixed ? [...new Set(members.filter(canRun).map(collectionOf))] : [];
  });
  return [...Map.groupBy(rivals, (name) => name)]
    .map(([name, group]): [string, number] => [name, group.length])
    .sort(([a, inA], [b, inB]) => inB - inA || compareText(a, b));
}

const askCollection: Question = async (plan, _, terminal) => {
  const answer = await clack.select({
    message: 'Which collection wins where it has a duplicate?',
    options: rivalCollections(plan.openSets()).map(([name, sets]) => ({
      value: name,
      label: fit(`${name} (in ${count(sets, 'set')})`, SELECT_FRAME, terminal),
    })),
    maxItems: VISIBLE_ROWS,
  });
  if (clack.isCancel(answer)) return false;
  plan.prefer(answer);
  return true;
};

const askEachSet: Question = async (plan, { uses }, terminal) => {
  const sets = plan.openSets();
  const label = (agent: IndexedAgent): string => {
    const use = uses(agent) > 0 ? `, used ${count(uses(agent), 'time')}` : '';
    return fit(`[${collectionOf(agent)}] ${agent.id}${use}`, SELECT_FRAME, terminal);
  };
  const hint = ({ summary, token_estimate: size, model }: IndexedAgent): string =>
    clip(plainLine(`${figure(size)} tokens${model ? `, ${model}` : ''}: ${summary}`), HINT_CHARS);
  for (const [at, set] of sets.entries()) {
    const members = plan.remainder(set)?.members;
    if (!members) continue;
    const answer = await clack.select<IndexedAgent | 'all' | 'stop'>({
      message: fit(`${at + 1}/${sets.length} ${setTitle(set)}. Keep which?`, FRAME, terminal),
      options: [
        ...members.map((agent) =>
          canRun(agent)
            ? { value: agent, label: label(agent), hint: hint(agent) }
            : {
                value: agent,
                label: fit(`${agent.id}: ${host.title} never runs it`, SELECT_FRAME, terminal),
                disabled: true,
              },
        ),
        { value: 'all', label: 'Keep them all' },
        { value: 'stop', label: 'Stop here' },
      ],
      maxItems: VISIBLE_ROWS,
    });
    if (clack.isCancel(answer)) return false;
    if (answer === 'stop') break;
    if (answer !== 'all') plan.choose(set, (agent) => agent === answer);
  }
  return true;
};

const askUnused: Question = async (plan, { tokens }, terminal) => {
  const groups = [...Map.groupBy(plan.openUnused(), collectionOf)];
  const option = (agents: IndexedAgent[], name: string, text: string) => ({
    value: agents,
    label: fit(`${name} (${figure(tokens(agents))} tokens)`, FRAME, terminal),
    text: `${name} ${text}`,
  });
  const picked = await pickMany(
    'Pick what to disable',
    [
      ...groups.map(([name, agents]) => option(agents, `All unused in ${name}: ${countByKind(agents)}`, name)),
      ...groups.flatMap(([name, agents]) =>
        agents.map((agent) => option([agent], labelOf(agent), `${agent.id} ${name} ${agent.summary}`)),
      ),
    ],
    false,
  );
  if (picked) plan.disableUnused(picked.flat());
  return picked !== undefined;
};

const keepFirst: Question = async (plan) => {
  plan.keepFirst();
  return true;
};

/** What is still worth asking, as the choices so far leave it. */
function openQuestions(plan: TidyPlan, { usageSince }: Findings): { value: Question; label: string; hint?: string }[] {
  const sets = plan.openSets();
  const exact = sets.filter(({ likeness }) => likeness !== 'similar');
  const unused = usageSince ? plan.openUnused() : [];
  return [
    rivalCollections(sets).length > 0 && { value: askCollection, label: 'Prefer a collection' },
    sets.length > 0 && { value: askEachSet, label: `Choose one by one (${count(sets.length, 'set')})` },
    exact.length > 0 && {
      value: keepFirst,
      label: `Keep the first of each name or content (${count(exact.length, 'set')})`,
      hint: 'the most used',
    },
    unused.length > 0 && { value: askUnused, label: `Pick from the unused (${countByKind(unused)})` },
  ].filter((option) => option !== false);
}

/** Fills the plan until the user is done, or nothing is left. False when the user cancels. */
export async function askChoices(plan: TidyPlan, findings: Findings, terminal: Terminal): Promise<boolean> {
  for (let open = openQuestions(plan, findings); open.length > 0; open = openQuestions(plan, findings)) {
    const chosen = [...plan.disabled.keys()];
    const done = { value: 'done' as const, label: chosen.length > 0 ? 'Done' : 'Nothing' };
    const answer = await clack.select<Question | 'done'>({
      message: chosen.length > 0 ? `${countByKind(chosen)} to disable so far. What next?` : 'What do you want to do?',
      options: [...open, done],
    });
    if (answer === 'done') break;
    if (clack.isCancel(answer) || !(await answer(plan, findings, terminal))) return false;
  }
  return true;
}
