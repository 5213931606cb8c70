import { type Texts, textAt, unpackArrays } from '../binary.ts';
import { findKey, type HashTable } from '../hash.ts';
import shipped from './coefficients.json';
import type { Features } from './features.ts';

/** Numbers by name: the signals that a linear model reads, or its weight for each. */
export type Values = Record<string, number>;

/** Where a term of a query comes from: the prompt's words, two of them side by side, or `Model.read`. */
export type TermSource = 'word' | 'pair' | 'need';

export interface Coefficients {
  relevance: Record<TermSource, Values>;
  confidence: Record<'clearMatch' | 'taskTurn', Values>;
}

export function weightedSum(weights: Values, values: Values): number {
  let sum = 0;
  for (const name in values) sum += (weights[name] ?? 0) * (values[name] as number);
  return sum;
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** What the prompt classifiers tell, each as log odds. */
export const CLASSIFIERS = [
  // It is a task for a specialist, by all the examples.
  'task',
  // The same for a turn in the middle of a conversation, against others of its length.
  'turn',
] as const;
export type Classifier = (typeof CLASSIFIERS)[number];

/** Linear models over `promptFeatures`, with a row for each feature. `Texts` holds the words of needs. */
export interface PromptTables extends HashTable, Texts {
  /** For each row, a weight for each of `CLASSIFIERS`. */
  classWeights: Int8Array;
  /** What would a model search for? Each row has weights for a few words, from its start to the next row's. */
  needStarts: Uint32Array;
  needWords: Uint16Array;
  needWeights: Int8Array;
  /** For each word of needs, its bias and the hash of its term. */
  needBiases: Float32Array;
  needTerms: Uint32Array;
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

/** Features count as a vector of length about 1, so that a prompt gains nothing by being long. */
export const scaleOf = (features: number): number => 1 / Math.sqrt(features + 4);

export interface Reading {
  classes: Record<Classifier, number>;
  /** Words that a model might search for, likeliest first. */
  needs: { word: string; term: number; chance: number }[];
}

const MOST_NEEDS = 10;
const LEAST_NEED_LOGIT = -4;
export const UNSEEN: Usage = { anywhere: 0, head: 0, name: 0, chatter: 0 };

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
    const { shares } = this.usages;
    return {
      anywhere: (shares[at] as number) * SHARE_UNIT,
      head: (shares[at + 1] as number) * SHARE_UNIT,
      name: (shares[at + 2] as number) * SHARE_UNIT,
      chatter: (shares[at + 3] as number) * SHARE_UNIT,
    };
  }

  read({ words, letters }: Features): Reading {
    const rows = this.rowsOf(words);
    return {
      classes: this.classify(rows.concat(this.rowsOf(letters)), scaleOf(words.size + letters.size) * WEIGHT_UNIT),
      // Letters are left out here: "response" must not bring up "responsive".
      needs: this.predictNeeds(rows, scaleOf(words.size) * WEIGHT_UNIT),
    };
  }

  private rowsOf(features: Set<number>): number[] {
    const rows: number[] = [];
    for (const feature of features) {
      const row = findKey(this.prompts, feature);
      if (row >= 0) rows.push(row);
    }
    return rows;
  }

  private classify(rows: number[], scale: number): Reading['classes'] {
    const { classWeights } = this.prompts;
    const classes = { task: 0, turn: 0 };
    for (const row of rows) {
      classes.task += (classWeights[row * CLASSIFIERS.length] as number) * scale;
      classes.turn += (classWeights[row * CLASSIFIERS.length + 1] as number) * scale;
    }
    return classes;
  }

  private predictNeeds(rows: number[], scale: number): Reading['needs'] {
    const { needStarts, needWords, needWeights, needBiases, needTerms } = this.prompts;
    const sums = new Int32Array(needBiases.length);
    for (const row of rows) {
      const end = Math.min(needStarts[row + 1] as number, needWords.length);
      for (let i = needStarts[row] as number; i < end; i++)
        (sums[needWords[i] as number] as number) += needWeights[i] as number;
    }
    const likely: { at: number; logit: number }[] = [];
    for (let at = 0, count = sums.length; at < count; at++) {
      if ((sums[at] as number) <= 0) continue;
      const logit = (sums[at] as number) * scale + (needBiases[at] as number);
      if (logit > LEAST_NEED_LOGIT) likely.push({ at, logit });
    }
    return likely
      .sort((a, b) => b.logit - a.logit)
      .slice(0, MOST_NEEDS)
      .map(({ at, logit }) => ({
        word: textAt(this.prompts, at),
        term: needTerms[at] as number,
        chance: sigmoid(logit),
      }));
  }
}
