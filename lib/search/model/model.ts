import { unpackArrays } from '../binary.ts';
import { findKey, type HashTable } from '../hash.ts';
import shipped from './coefficients.json';
import { DIMENSIONS, dot, type MeaningTable } from './meaning.ts';
import type { Dictionary } from './translate.ts';

/** Numbers by name: the signals that a linear model reads, or its weight for each. */
export type Values = Record<string, number>;

/** Where a term of a query comes from: the prompt's words, two of them side by side, or the project. */
export type TermSource = 'word' | 'pair' | 'stack';

export interface Coefficients {
  /** The weights of a term from each source, and of what is known of a document beside its terms. */
  relevance: Record<TermSource | 'document', Values>;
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

/** Linear models over `promptFeatures`, with a row for each feature, and over the prompt's vector. */
export interface PromptTables extends HashTable {
  /** For each row, a weight for each of `CLASSIFIERS`. */
  classWeights: Int8Array;
  /** For each of `CLASSIFIERS`, a weight for each dimension. */
  vectorWeights: Float32Array;
  /** The mean meaning of the tasks that come up in real conversations, of length 1. */
  everyday: Float32Array;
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

export const UNSEEN: Usage = { anywhere: 0, head: 0, name: 0, chatter: 0 };

/** All that `scripts/train.ts` learnt. The tables are read in place. */
export class Model {
  readonly coefficients: Coefficients;
  readonly meaning: MeaningTable;
  readonly dictionary: Dictionary;
  readonly prompts: PromptTables;
  private readonly usages: UsageTables;

  constructor(bytes: Uint8Array, coefficients: Coefficients = shipped) {
    const tables = unpackArrays<Record<'prompts' | 'usages' | 'meaning' | 'dictionary', Uint8Array>>(bytes);
    this.coefficients = coefficients;
    this.prompts = unpackArrays(tables.prompts);
    this.usages = unpackArrays(tables.usages);
    this.meaning = unpackArrays(tables.meaning);
    this.dictionary = unpackArrays(tables.dictionary);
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

  classify(features: Set<number>, vector: Float32Array): Record<Classifier, number> {
    const { classWeights, vectorWeights } = this.prompts;
    const scale = scaleOf(features.size) * WEIGHT_UNIT;
    const classes = { task: dot(vector, vectorWeights), turn: dot(vector, vectorWeights, DIMENSIONS) };
    for (const feature of features) {
      const at = findKey(this.prompts, feature) * CLASSIFIERS.length;
      if (at < 0) continue;
      classes.task += (classWeights[at] as number) * scale;
      classes.turn += (classWeights[at + 1] as number) * scale;
    }
    return classes;
  }
}
