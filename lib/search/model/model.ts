import { type Texts, textAt, unpackArrays } from '../binary.ts';
import { findKey, type HashTable } from '../hash.ts';
import shipped from './coefficients.json';

/** Numbers by name: the signals that a linear model reads, or its weight for each. */
export type Values = Record<string, number>;

/** Where a term of a query comes from: the prompt's words, two of them side by side, or `Model.read`. */
export type TermSource = 'word' | 'pair' | 'need';

export interface Coefficients {
  relevance: Record<TermSource, Values>;
  confidence: Record<'wanted' | 'fits', Values>;
}

export function weightedSum(weights: Values, values: Values): number {
  let sum = 0;
  for (const name in values) sum += (weights[name] ?? 0) * (values[name] as number);
  return sum;
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** Two linear models over `promptFeatures`, with a row for each feature. `Texts` holds the words of needs. */
export interface PromptTables extends HashTable, Texts {
  /** Is the prompt a task? One weight for each row. */
  taskWeights: Int8Array;
  /** What would a model search for? Each row has weights for a few words, from its start to the next row's. */
  needStarts: Uint32Array;
  needWords: Uint16Array;
  needWeights: Int8Array;
  /** For each word of needs. */
  needBiases: Float32Array;
}

/** For each term, the share of public agents that have it anywhere, in name or description, and in the name. */
export interface Usage {
  anywhere: number;
  head: number;
  name: number;
  /** The share of turns that need no agent that have it. */
  chatter: number;
}

export interface UsageTables extends HashTable {
  /** The four shares of `Usage` for each key, in units of `SHARE_UNIT`. */
  shares: Uint16Array;
}

export const SHARE_UNIT = 1 / 65_535;
/** Weights are stored as whole multiples of this. */
export const WEIGHT_UNIT = 1 / 8;

export interface Reading {
  /** The log odds that the prompt is a task for a specialist. */
  task: number;
  /** Words that a model might search for, likeliest first. */
  needs: { word: string; chance: number }[];
}

const MOST_NEEDS = 12;
const LEAST_NEED_LOGIT = -4;
const UNSEEN: Usage = { anywhere: 0, head: 0, name: 0, chatter: 0 };

/** All that `scripts/train.ts` learnt. The tables are read in place. */
export class Model {
  readonly coefficients: Coefficients;
  private readonly prompts: PromptTables;
  private readonly usages: UsageTables;

  constructor(bytes: Uint8Array, coefficients: Coefficients = shipped) {
    const { prompts, usages } = unpackArrays<Record<'prompts' | 'usages', Uint8Array>>(bytes);
    this.coefficients = coefficients;
    this.prompts = unpackArrays(prompts);
    this.usages = unpackArrays(usages);
  }

  usage(term: number): Usage {
    const at = findKey(this.usages, term) * 4;
    if (at < 0) return UNSEEN;
    const share = (column: number): number => (this.usages.shares[at + column] as number) * SHARE_UNIT;
    return { anywhere: share(0), head: share(1), name: share(2), chatter: share(3) };
  }

  read(features: number[]): Reading {
    const { taskWeights, needStarts, needWords, needWeights, needBiases } = this.prompts;
    const sums = new Int32Array(needBiases.length);
    let task = 0;
    for (const feature of features) {
      const row = findKey(this.prompts, feature);
      if (row < 0) continue;
      task += taskWeights[row] as number;
      const end = Math.min(needStarts[row + 1] as number, needWords.length);
      for (let i = needStarts[row] as number; i < end; i++)
        (sums[needWords[i] as number] as number) += needWeights[i] as number;
    }
    // The features are a vector of length 1, so that a prompt gains nothing by being long.
    const scale = WEIGHT_UNIT / Math.sqrt(features.length);
    const likely: { word: number; logit: number }[] = [];
    for (let word = 0; word < sums.length; word++) {
      if ((sums[word] as number) <= 0) continue;
      const logit = (sums[word] as number) * scale + (needBiases[word] as number);
      if (logit > LEAST_NEED_LOGIT) likely.push({ word, logit });
    }
    const needs = likely
      .sort((a, b) => b.logit - a.logit)
      .slice(0, MOST_NEEDS)
      .map(({ word, logit }) => ({ word: textAt(this.prompts, word), chance: sigmoid(logit) }));
    return { task: task * scale, needs };
  }
}
