import { join } from 'node:path';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, type Data, isNone, isTask, type LabelledSet, readAgents } from './data.ts';
import { draw, randomFrom, shortened, withTwins } from './registries.ts';

/** One labelled prompt put to one registry. */
export interface Trial extends Case {
  agents: SearchDocument[];
  weight: number;
  group?: string;
  /** Agents that are taken out of the registry for this prompt. */
  without?: string[];
}

const P = (name: string, value: number): number => Number(process.env[name] ?? value);

/** Shares out `total` evenly. */
function weighed(trials: Omit<Trial, 'weight'>[], total: number, group?: string): Trial[] {
  return trials.map((trial) => ({ ...trial, group, weight: total / trials.length }));
}

const putTo = (agents: SearchDocument[], cases: Case[]): Omit<Trial, 'weight'>[] =>
  cases.map((one) => ({ ...one, agents }));

/** Every set weighs the same, unless it has too few prompts to deserve it. */
function setTrials(sets: LabelledSet[], total: number, group?: string): Trial[] {
  const random = randomFrom(1);
  return sets.flatMap(({ agents, cases }) => {
    const tasks = draw(cases.filter(isTask), 300, random);
    return weighed(putTo(agents, tasks), (total / sets.length) * Math.min(1, tasks.length / 100), group);
  });
}

/** The starter agent that does the work of each of VoltAgent's, where one does. Model-labelled. */
const STARTERS: Record<string, string> = {
  'accessibility-reviewer': 'accessibility-tester',
  'api-designer': 'api-designer graphql-architect',
  'ci-engineer': 'devops-engineer deployment-engineer build-engineer',
  'code-reviewer': 'code-reviewer architect-reviewer',
  'database-specialist': 'database-optimizer database-administrator postgres-pro sql-pro',
  debugger: 'debugger error-detective',
  'dependency-upgrader': 'dependency-manager',
  'docs-writer': 'technical-writer documentation-engineer readme-generator api-documenter docs-drift-editor',
  'performance-tuner': 'performance-engineer',
  refactorer: 'refactoring-specialist legacy-modernizer',
  'security-auditor': 'security-auditor security-engineer penetration-tester',
  'test-writer': 'test-automator qa-expert',
};

export const starters = readAgents(join(import.meta.dir, '../../agents/starter'));

/** The same prompts, labelled for the starter agents. */
export function forStarters(cases: Case[]): Case[] {
  const startersFor = (name: string): string[] =>
    Object.keys(STARTERS).filter((key) => STARTERS[key]?.split(' ').includes(name));
  return cases.map((one) => ({ ...one, expect: [...new Set(one.expect.flatMap(startersFor))] }));
}

/** What relevance is fitted to. The weights are the shares of the loss. */
export function relevanceTrials(data: Data): Trial[] {
  const random = randomFrom(2);
  const real = data.turns.filter((one) => !isNone(one));
  const written = data.written.filter(isTask);
  const others = [...data.collections].flatMap(([name, agents]) => (name.startsWith('VoltAgent') ? [] : [agents]));
  return [
    ...setTrials([...data.sets, ...data.moreSets], 60),
    ...setTrials(data.writtenSets, 3),
    ...weighed(putTo(data.voltagent, real), P('RREAL', 15)),
    ...weighed(
      putTo(
        starters,
        forStarters(real).filter(({ expect }) => expect.length > 0),
      ),
      4,
    ),
    ...weighed(putTo(data.voltagent, draw(written, 1000, random)), P('RWRIT', 8)),
    ...weighed(
      others.flatMap((agents) => putTo(agents, withTwins(draw(written, 200, random), agents))),
      P('ROTHER', 8),
    ),
  ];
}

/** Registries of 1 to 12 of a set's agents, every other one cut to a line each. */
export function smallRegistries(agents: SearchDocument[], sizes: number[], seed: number): SearchDocument[][] {
  const random = randomFrom(seed);
  return sizes.map((size, at) => draw(agents, size, random).map((agent) => (at % 2 ? shortened(agent) : agent)));
}

export const isFor = (agents: SearchDocument[], { expect }: Case): boolean =>
  agents.some(({ name }) => expect.includes(name));

/** What confidence is fitted to. The weights say how much each kind of mistake matters, and so where 0.5 falls. */
export function confidenceTrials(data: Data): Trial[] {
  const random = randomFrom(3);
  const sets = [...data.sets, ...data.moreSets];
  const [tasks, none] = [data.turns.filter(isTask), data.turns.filter(isNone)];
  const [writtenTasks, writtenNone] = [data.written.filter(isTask), data.written.filter(isNone)];
  const chatter = [...none, ...writtenNone];
  const small = [...sets, ...data.writtenSets].flatMap(({ agents, cases, fold }) =>
    smallRegistries(agents, [1, 3, 5, 8, 12, 12, 8, 5, 3, 1], fold).map((own) => ({
      own,
      fold,
      cases: cases.filter(isTask),
    })),
  );
  for (const own of smallRegistries(
    data.voltagent,
    Array.from({ length: 60 }, (_, at) => 1 + (at % 13)),
    1,
  ))
    small.push({ own, fold: -1, cases: [...tasks, ...writtenTasks] });
  const some = (cases: Case[], count: number, fold = -1): Case[] =>
    draw(
      cases.filter((one) => fold < 0 || one.fold === fold),
      count,
      random,
    );
  const absent = (trials: Trial[]): Trial[] => trials.map((trial) => ({ ...trial, without: trial.expect }));
  return [
    ...setTrials(sets, 20, 'sets'),
    ...setTrials(data.writtenSets, 2, 'wsets'),
    ...weighed(putTo(data.voltagent, tasks), 8, 'tasks'),
    ...weighed(
      putTo(
        data.voltagent,
        data.turns.filter(({ label }) => label === 'unsure'),
      ),
      0.001,
      'unsure',
    ),
    ...weighed(putTo(data.voltagent, none), 20, 'none'),
    ...weighed(putTo(data.voltagent, writtenTasks), 10, 'wtasks'),
    ...weighed(putTo(data.voltagent, writtenNone), 6, 'wnone'),
    ...weighed(putTo(starters, forStarters(tasks)), 2, 'sttasks'),
    ...weighed(putTo(starters, forStarters(some(writtenTasks, 1200))), 4, 'stwtasks'),
    ...weighed(putTo(starters, some(chatter, 1200)), 8, 'stnone'),
    ...weighed(
      sets.flatMap(({ agents, fold }) => putTo(agents, some(chatter, 80, fold))),
      8,
      'setnone',
    ),
    ...weighed(
      sets.flatMap(({ agents, cases }) => putTo(agents, cases.filter(isNone))),
      0.5,
      'dotnone',
    ),
    ...weighed(
      absent(
        setTrials(
          sets.map((set) => ({ ...set, cases: some(set.cases, 80) })),
          1,
        ),
      ),
      2,
      'absent',
    ),
    ...weighed(
      small.flatMap(({ own, cases }) =>
        putTo(
          own,
          some(
            cases.filter((one) => isFor(own, one)),
            12,
          ),
        ),
      ),
      8,
      'small',
    ),
    ...weighed(
      small.flatMap(({ own, cases }) =>
        putTo(
          own,
          some(
            cases.filter((one) => !isFor(own, one)),
            6,
          ),
        ),
      ),
      4,
      'smallabsent',
    ),
    ...weighed(
      small.flatMap(({ own, fold }) => putTo(own, some(chatter, 6, fold))),
      4,
      'smallnone',
    ),
  ];
}
