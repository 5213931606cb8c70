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
    ...setTrials([...data.sets, ...data.moreSets], 135),
    ...setTrials(data.writtenSets, 4),
    ...weighed(putTo(data.voltagent, real), 15),
    ...weighed(
      putTo(
        starters,
        forStarters(real).filter(({ expect }) => expect.length > 0),
      ),
      4,
    ),
    ...weighed(putTo(data.voltagent, draw(written, 1000, random)), 8),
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
