import type { Coefficients } from '../../lib/search/model/model.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, type Data, isNone, isTask, type LabelledSet } from './data.ts';
import { draw, randomFrom, shortened, withTwins } from './registries.ts';
import {
  forStarters,
  inProjects,
  isFor,
  putTo,
  setTrials,
  smallRegistries,
  starters,
  type Trial,
  turnTrials,
  weighed,
} from './trials.ts';

/** Trials of one sort, and what they weigh in all in each model. The weights decide where a score of 0.5 falls. */
export interface TrialGroup extends Partial<Record<keyof Coefficients['confidence'], number>> {
  trials: Trial[];
}

/** Collections for one product or language, which a task from elsewhere is hardly ever for. */
const NARROW_SETS = 'adobe axiom-agents cargo-gtm dotnet dotnet-official golang netlify nvidia salesforce'.split(' ');

const NON_CODING_SETS = ['one-liners', 'toole', 'cargo-gtm'];
const TERSE_PROMPT = /^[!-~]+(?: [!-~]+){0,5}$/;

export function confidenceTrials(data: Data): TrialGroup[] {
  const random = randomFrom(3);
  /** Prompts for a set's agents come from the set's own fold, so that leaving it out leaves out both. */
  const some = (cases: Case[], count: number, fold?: number): Case[] =>
    draw(
      cases.filter((one) => fold === undefined || one.fold === fold),
      count,
      random,
    );
  const even = (trials: Omit<Trial, 'weight'>[]): Trial[] => weighed(trials, 1);
  const sample = (all: LabelledSet[], count: number): Trial[] =>
    setTrials(
      all.map((set) => ({ ...set, cases: some(set.cases, count) })),
      1,
    );

  const sets = [...data.sets, ...data.moreSets];
  const brief = sets.map((set) => ({ ...set, agents: set.agents.map(shortened) }));
  const narrow = sets.filter(({ name }) => NARROW_SETS.includes(name));
  const [tasks, none] = [data.turns.filter(isTask), data.turns.filter(isNone)];
  const [writtenTasks, writtenNone] = [data.written.filter(isTask), data.written.filter(isNone)];
  const chatter = [...none, ...writtenNone];
  const isEveryday = (one: Case): boolean => forStarters([one]).some(isTask);
  const terse = writtenTasks.filter((one) => TERSE_PROMPT.test(one.prompt) && isEveryday(one));
  const specialised = writtenTasks.filter((one) => !isEveryday(one));
  const small: { agents: SearchDocument[]; cases: Case[]; fold?: number }[] = [
    ...[...sets, ...data.writtenSets].flatMap(({ agents: all, cases, fold }) =>
      smallRegistries(all, [1, 3, 5, 8, 12, 12, 8, 5, 3, 1], fold).map((agents) => ({
        agents,
        fold,
        cases: cases.filter(isTask),
      })),
    ),
    ...smallRegistries(
      data.voltagent,
      Array.from({ length: 60 }, (_, at) => 1 + (at % 13)),
      1,
    ).map((agents) => ({ agents, cases: [...tasks, ...writtenTasks] })),
  ];
  const otherFields = [
    ...data.written.filter(({ need, expect }) => need && expect.length === 0),
    ...[...data.writtenSets, ...sets].flatMap(({ name, cases }) =>
      NON_CODING_SETS.includes(name) ? some(cases, 150) : [],
    ),
  ];
  const oneLine = Array.from({ length: 60 }, (_, at) => draw(data.voltagent, 3 + (at % 10), random).map(shortened));
  const inSmall = (count: number, isPresent: boolean): Trial[] =>
    even(
      small.flatMap(({ agents, cases }) =>
        putTo(
          agents,
          some(
            cases.filter((one) => isFor(agents, one) === isPresent),
            count,
          ),
        ),
      ),
    );
  const chatterIn = (registries: typeof small, count: number): Trial[] =>
    even(registries.flatMap(({ agents, fold }) => putTo(agents, some(chatter, count, fold))));
  const inOneLine = (count: number, isPresent: boolean): Trial[] =>
    even(
      oneLine.flatMap((agents) =>
        putTo(
          agents,
          some(
            specialised.filter((one) => isFor(agents, one) === isPresent),
            count,
          ),
        ),
      ),
    );
  // Real turns are labelled for one collection. Without others of every size, the fit would learn to know that one.
  const others = [...data.collections].flatMap(([name, agents]) => (name.startsWith('VoltAgent') ? [] : agents));
  const homes = [30, 60, 100, 158, 60, 100, 158, 158].map((size, at) =>
    [...draw(data.voltagent, size, random), ...draw(others, [10, 0, 300, 700, 60, 30, 100, 0][at] ?? 0, random)].map(
      (agent) => (at % 4 === 3 ? shortened(agent) : agent),
    ),
  );
  const inHomes = (cases: Case[], count: number): Trial[] =>
    even(homes.flatMap((agents) => putTo(agents, withTwins(some(cases, count), agents))));
  const inNarrow = (cases: Case[], count: number): Trial[] =>
    even(narrow.flatMap(({ agents, fold }) => putTo(agents, withTwins(some(cases, count, fold), agents))));

  return [
    // Tasks.
    { clearMatch: 46, trials: inProjects(setTrials(sets, 1), data) },
    { clearMatch: 16, trials: sample(brief, 100) },
    { clearMatch: 6, trials: setTrials(data.writtenSets, 1) },
    { clearMatch: 10, trials: inSmall(12, true) },
    { clearMatch: 15, trials: even([...putTo(data.voltagent, terse), ...putTo(starters, forStarters(terse))]) },
    {
      clearMatch: 8,
      trials: even(
        inProjects(
          [
            ...putTo(data.voltagent, some(writtenTasks, 1200)),
            ...putTo(starters, forStarters(some(writtenTasks, 1200))),
          ],
          data,
        ),
      ),
    },
    { clearMatch: 4, trials: inOneLine(15, true) },
    { clearMatch: 10, trials: inHomes(inProjects([...terse, ...writtenTasks], data), 200) },
    { taskTurn: 8, trials: turnTrials(data.voltagent, tasks, 1) },
    { taskTurn: 2, trials: even(putTo(starters, forStarters(tasks))) },
    { taskTurn: 3, trials: inHomes(tasks, 150) },
    // Tasks whose agent is not there.
    {
      clearMatch: 60,
      taskTurn: 8,
      trials: inProjects(sample(sets, 200), data).map((trial) => ({ ...trial, without: trial.expect })),
    },
    { clearMatch: 12, trials: inSmall(6, false) },
    { clearMatch: 9, trials: inOneLine(30, false) },
    { clearMatch: 14, taskTurn: 1.5, trials: inNarrow(specialised, 150) },
    { taskTurn: 2, trials: inNarrow(tasks, 60) },
    {
      taskTurn: 1.5,
      trials: even(small.flatMap(({ agents, fold }) => putTo(agents, withTwins(some(tasks, 6, fold), agents)))),
    },
    { clearMatch: 8, trials: even(putTo(starters, otherFields)) },
    // Turns that need no agent.
    { clearMatch: 220, taskTurn: 30, trials: turnTrials(data.voltagent, none, 1) },
    { clearMatch: 90, taskTurn: 12, trials: inHomes(none, 250) },
    { clearMatch: 15, taskTurn: 2.6, trials: even(putTo(data.voltagent, writtenNone)) },
    { clearMatch: 90, taskTurn: 12, trials: even(putTo(starters, some(chatter, 1200))) },
    { clearMatch: 45, taskTurn: 8, trials: chatterIn(sets, 80) },
    { clearMatch: 22, taskTurn: 4, trials: chatterIn(brief, 60) },
    { clearMatch: 30, taskTurn: 5, trials: chatterIn(small, 6) },
  ];
}
