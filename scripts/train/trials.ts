import { join } from 'node:path';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, type Data, isNone, isTask, type LabelledSet, readAgents } from './data.ts';
import { draw, randomFrom, shortened, withTwins } from './registries.ts';

/** One labelled prompt put to one registry. */
export interface Trial extends Case {
  agents: SearchDocument[];
  weight: number;
  /** Agents that are taken out of the registry for this prompt. */
  without?: string[];
}

/** Shares out `total` evenly. */
export function weighed(trials: Omit<Trial, 'weight'>[], total: number): Trial[] {
  return trials.map((trial) => ({ ...trial, weight: total / trials.length }));
}

export const putTo = (agents: SearchDocument[], cases: Case[]): Omit<Trial, 'weight'>[] =>
  cases.map((one) => ({ ...one, agents }));

/** Real turns, as they were typed and with nothing round them. A repository weighs by the root of its size. */
export function turnTrials(agents: SearchDocument[], turns: Case[], total: number): Trial[] {
  const trials = [...Map.groupBy(turns, ({ repo }) => repo).values()].flatMap((own) => {
    const alone = own.filter(({ situation }) => situation?.stack).map((one) => ({ ...one, situation: undefined }));
    return weighed(putTo(agents, [...own, ...alone]), Math.sqrt(own.length * Math.min(1, own.length / 20)));
  });
  const sum = trials.reduce((all, { weight }) => all + weight, 0);
  return trials.map((trial) => ({ ...trial, weight: (trial.weight * total) / sum }));
}

/** Puts every third prompt in some real project, after some real turn: most of what is round a prompt is beside its point. */
export function inProjects<One extends Case>(cases: One[], { turns }: Data): One[] {
  const random = randomFrom(4);
  const projects = [
    ...Map.groupBy(
      turns.filter((one) => one.situation?.stack),
      ({ repo }) => repo,
    ).values(),
  ];
  const pick = <Item>(items: Item[]): Item => items[Math.floor(random() * items.length)] as Item;
  return cases.map((one, at) => (at % 3 === 0 ? { ...one, situation: pick(pick(projects)).situation } : one));
}

/** Every set weighs the same, unless it has too few prompts to deserve it. */
export function setTrials(sets: LabelledSet[], total: number): Trial[] {
  const random = randomFrom(1);
  return sets.flatMap(({ agents, cases }) => {
    const tasks = draw(cases.filter(isTask), 300, random);
    return weighed(putTo(agents, tasks), (total / sets.length) * Math.min(1, tasks.length / 100));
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
    ...inProjects(setTrials([...data.sets, ...data.moreSets], 100), data),
    ...setTrials(
      data.moreSets.map((set) => ({ ...set, agents: set.agents.map(shortened), cases: draw(set.cases, 100, random) })),
      15,
    ),
    ...setTrials(data.writtenSets, 4),
    ...turnTrials(data.voltagent, real, 40),
    ...weighed(
      putTo(
        starters,
        forStarters(real).filter(({ expect }) => expect.length > 0),
      ),
      4,
    ),
    ...weighed(putTo(data.voltagent, inProjects(draw(written, 1000, random), data)), 8),
    ...weighed(
      others.flatMap((agents) => putTo(agents, withTwins(draw(written, 200, random), agents))),
      8,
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
