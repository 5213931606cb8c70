import type { Coefficients } from '../../lib/search/model/model.ts';
import { Ranking } from '../../lib/search/query/rank.ts';
import { clauseScore } from '../../lib/search/query/relevance.ts';
import { descend } from './descend.ts';
import { indexOf, type Learnt } from './registries.ts';
import type { Trial } from './trials.ts';

const FIELD_START = { name: 0, description: 0, examples: 0, body: 0, notFor: -0.5, idf: 0 };
const USAGE_START = { rarity: 0, subject: 0, chatter: 0, length: 0 };

/** Plain BM25, near enough. It picks the candidates that the fit learns to put in order, and is where the fit starts. */
export const STARTING_RELEVANCE: Coefficients['relevance'] = {
  word: { constant: 0, ...FIELD_START, ...USAGE_START, position: 0, repeated: 0, cjk: -0.5, translated: 0 },
  pair: { constant: -1, ...FIELD_START, length: 0, position: 0, repeated: 0, cjk: -0.5, translated: 0 },
  stack: { constant: -0.5, name: 0, description: -1, idf: 0, length: 0, share: 0.5 },
  document: { meaning: 14, earlier: 0, fit: 0, unfit: 2, unconfirmed: 0, cued: 2 },
};

const NAMES = Object.entries(STARTING_RELEVANCE).flatMap(([source, values]) =>
  Object.keys(values).map((name) => `${source} ${name}`),
);
const POSITIONS = new Map(NAMES.map((name, at) => [name, at]));
const TRAITS = Object.keys(STARTING_RELEVANCE.document);
const FIRST_TRAIT = NAMES.length - TRAITS.length;
/** Traits need larger weights than the rest, so the fit moves them in larger steps. */
const TRAIT_UNIT = 4;
const CANDIDATES = 16;
/** Labels are noisy, so a prompt whose right candidates get far less than this share is given up on. */
const HOPELESS_SHARE = 0.1;

/** One prompt's candidates, in flat arrays. */
export interface RelevanceSample {
  fold: number;
  weight: number;
  right: boolean[];
  /** For each candidate, its traits, in the order of `TRAITS`. */
  traits: number[][];
  /** For each clause: the coefficients that make its weight, their inputs, and its score in each candidate. */
  clauses: { positions: number[]; inputs: number[]; scores: Float32Array }[];
}

export function relevanceSamples(trials: Trial[], learntFor: (fold: number) => Learnt): RelevanceSample[] {
  return trials.flatMap(({ agents, prompt, expect, fold, weight, situation }) => {
    const ranking = new Ranking(indexOf(agents, learntFor(fold)), prompt, 'all', situation);
    const candidates = ranking.matches(CANDIDATES);
    const docs = candidates.map(({ doc }) => doc);
    const right = docs.map((doc) => expect.includes(agents[doc]?.name ?? ''));
    if (!right.includes(true)) return [];
    const clauses = ranking.clauses.flatMap((clause) => {
      const scores = Float32Array.from(docs, (doc) => Math.sign(clause.weight) * clauseScore(clause, doc));
      if (!scores.some(Boolean)) return [];
      const values = { ...clause.term.traits, [clause.field]: 1, idf: Math.log(clause.idf) };
      const positions = Object.keys(values).map((name) => POSITIONS.get(`${clause.term.source} ${name}`) as number);
      return { positions, inputs: Object.values(values), scores };
    });
    return {
      fold,
      weight,
      right,
      clauses,
      traits: candidates.map(({ traits }) => TRAITS.map((name) => traits[name] as number)),
    };
  });
}

/** The loss is minus the log of the share that a softmax over relevance gives to the right candidates. */
function addGradient(
  { weight, right, traits, clauses }: RelevanceSample,
  weights: Float64Array,
  gradient: Float64Array,
): void {
  const relevance = Float64Array.from(traits, (own) =>
    own.reduce((sum, value, i) => sum + value * (weights[FIRST_TRAIT + i] as number) * TRAIT_UNIT, 0),
  );
  const clauseWeights = clauses.map(({ positions, inputs, scores }) => {
    let sum = 0;
    for (let i = 0; i < positions.length; i++)
      sum += (weights[positions[i] as number] as number) * (inputs[i] as number);
    const own = Math.exp(sum);
    for (let i = 0; i < scores.length; i++) (relevance[i] as number) += own * (scores[i] as number);
    return own;
  });
  const top = Math.max(...relevance);
  const odds = relevance.map((value) => Math.exp(value - top));
  const all = odds.reduce((sum, value) => sum + value, 0);
  const wanted = odds.reduce((sum, value, at) => sum + (right[at] ? value : 0), 0);
  const care = wanted / (wanted + all * HOPELESS_SHARE);
  const errors = odds.map((value, at) => care * (value / all - (right[at] ? value / (wanted || 1) : 0)));
  traits.forEach((own, at) => {
    for (let i = 0; i < own.length; i++)
      (gradient[FIRST_TRAIT + i] as number) += weight * (errors[at] as number) * (own[i] as number) * TRAIT_UNIT;
  });
  clauses.forEach(({ positions, inputs, scores }, at) => {
    let slope = 0;
    for (let i = 0; i < scores.length; i++) slope += (errors[i] as number) * (scores[i] as number);
    slope *= weight * (clauseWeights[at] as number);
    for (let i = 0; i < positions.length; i++)
      (gradient[positions[i] as number] as number) += slope * (inputs[i] as number);
  });
}

export function fitRelevance(samples: RelevanceSample[]): Coefficients['relevance'] {
  const start = Object.values(STARTING_RELEVANCE).flatMap((values) => Object.values(values));
  const unitOf = (at: number): number => (at >= FIRST_TRAIT ? TRAIT_UNIT : 1);
  const weights = descend({
    start: start.map((value, at) => value / unitOf(at)),
    samples,
    addGradient,
    epochs: 16,
    batch: 256,
    ridge: 0.002,
  });
  const fitted: Coefficients['relevance'] = { word: {}, pair: {}, stack: {}, document: {} };
  NAMES.forEach((key, at) => {
    const [source, name] = key.split(' ') as [keyof typeof fitted, string];
    fitted[source][name] = (weights[at] as number) * unitOf(at);
  });
  return fitted;
}
