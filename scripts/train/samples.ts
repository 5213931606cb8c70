import { type Learnt, type Model, readModel } from '../../lib/search/build/model.ts';
import { signals } from '../../lib/search/query/confidence.ts';
import { readQuery } from '../../lib/search/query/query.ts';
import { bestFirst, relevance } from '../../lib/search/query/relevance.ts';
import { DEFAULT_SUGGESTIONS } from '../../lib/search/query/suggest.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, cjkSets, type Data, type LabelledSet, readOneLiners } from './data.ts';
import { allAgents, draw, indexOf, randomFrom, shortened, withTwins } from './registries.ts';
import { learnChatter } from './tables.ts';

/** One prompt put to one registry. */
export interface Sample {
  /** VoltAgent's 158, another whole set, all collections at once, a few agents, or a few one-line agents. */
  registry: 'main' | 'other' | 'large' | 'small' | 'brief';
  /** The set that the prompt is from. */
  source: string;
  repo?: string;
  /** `absent`: a task whose agent is not in this registry. */
  need: 'task' | 'absent' | 'none';
  signals: Record<string, number>;
  /** A right agent is first, or close enough behind to be named with it. */
  right: boolean;
}

const FOLDS = 5;
const CLOSE_BEHIND = 0.7;
const SMALL_SIZES = [1, 3, 5, 8, 12, 30];
/** For each fold and size: the sets that small registries are drawn from. Every second one is cut to one-liners. */
const SMALL_DRAWS = [0, 0, 0, 0, 0, 0, 1, 2, 3, 3];
const OTHER_TASKS = 8;
const OTHER_TURNS = 40;

type Prompts = Record<string, Case[]>;

function observe(registry: Sample['registry'], agents: SearchDocument[], prompts: Prompts, model: Model): Sample[] {
  const index = indexOf(agents, model);
  const names = new Set(agents.map(({ name }) => name));
  return Object.entries(prompts).flatMap(([source, cases]) =>
    cases.flatMap(({ prompt, expect, repo }) => {
      const query = readQuery(index, prompt);
      const sums = relevance(index, query);
      const { docs, total } = bestFirst(sums, DEFAULT_SUGGESTIONS);
      const [best] = docs;
      // The model has no say where nothing matches or an agent is named.
      if (best === undefined || query.named.length > 0) return [];
      const top = sums[best] ?? 0;
      const right = docs.some(
        (doc) => expect.includes(agents[doc]?.name ?? '') && (sums[doc] ?? 0) >= top * CLOSE_BEHIND,
      );
      const need = expect.length === 0 ? 'none' : expect.some((name) => names.has(name)) ? 'task' : 'absent';
      return { registry, source, repo, need, right, signals: signals(index, query, best, top, total - top) } as const;
    }),
  );
}

const mapCases = (prompts: Prompts, change: (cases: Case[]) => Case[]): Prompts =>
  Object.fromEntries(Object.entries(prompts).map(([source, cases]) => [source, change(cases)]));

function foldSamples(data: Data, learnt: Learnt, fold: number): Sample[] {
  const repos = [...new Set(data.realTurns.map(({ repo }) => repo))].sort();
  const inFold = ({ repo }: Case, i: number): boolean => (repo ? repos.indexOf(repo) : i) % FOLDS === fold;
  const own = (cases: Case[]): Case[] => cases.filter(inFold);
  const rest = [data.realTurns, data.written].flatMap((cases) => cases.filter((one, i) => !inFold(one, i)));
  // A turn is judged by chatter statistics that have not seen it, as a user's will be.
  const model = readModel({ ...learnt, chatter: learnChatter(rest) });
  const random = randomFrom(fold + 1);
  const [main, ...others] = data.sets as [LabelledSet, ...LabelledSet[]];
  const talk = { real: own(data.realTurns), written: own(data.written) };
  const none = mapCases(talk, (cases) => cases.filter(({ expect }) => expect.length === 0));
  const forMain = { voltagent: own(main.cases), first: own(data.firstSentences), ...talk };
  const large = allAgents(data);
  const oneLiners = readOneLiners();

  const small = (size: number, set: LabelledSet, brief: boolean): Sample[] => {
    const agents = draw(set.agents, size, random).map((agent) => (brief ? shortened(agent) : agent));
    const all =
      set === main
        ? { ...forMain, voltagent: main.cases, first: data.firstSentences, written: data.written }
        : { [set.name]: set.cases };
    const isFor = ({ expect }: Case): boolean => agents.some(({ name }) => expect.includes(name));
    const tasks = mapCases(all, (cases) => [
      ...cases.filter(isFor),
      ...draw(
        cases.filter((one) => one.expect.length > 0 && !isFor(one)),
        OTHER_TASKS,
        random,
      ),
    ]);
    const turns = mapCases(none, (cases) => draw(cases, OTHER_TURNS, random));
    return [tasks, turns].flatMap((prompts) => observe(brief ? 'brief' : 'small', agents, prompts, model));
  };
  return [
    ...observe('main', main.agents, forMain, model),
    ...[...others, ...cjkSets(data)].flatMap((set) =>
      observe('other', set.agents, { [set.name]: own(set.cases), ...none }, model),
    ),
    ...observe(
      'large',
      large,
      mapCases(forMain, (cases) => withTwins(cases, large)),
      model,
    ),
    ...SMALL_SIZES.flatMap((size) => [
      ...SMALL_DRAWS.flatMap((set, i) => small(size, data.sets[set] ?? main, i % 2 === 1)),
      ...small(size, oneLiners, true),
    ]),
  ];
}

/** What the confidence model is fitted to: every labelled prompt, against registries of 1 to over 1,000 agents. */
export function collectSamples(data: Data, learnt: Learnt): Sample[] {
  return Array.from({ length: FOLDS }, (_, fold) => foldSamples(data, learnt, fold)).flat();
}
