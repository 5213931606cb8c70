import type { TextField } from '../index-format.ts';

export interface Bm25Parameters {
  /** How slowly repeats of a term stop adding to the score. Usually 1.2 to 2. */
  k1: number;
  /** How much a long field is marked down, from 0 to 1. Usually 0.75. */
  b: number;
}

export const BM25_PARAMETERS: Record<TextField, Bm25Parameters> = {
  name: { k1: 3, b: 0.8 },
  description: { k1: 1.2, b: 0.5 },
  examples: { k1: 1.2, b: 0.5 },
  body: { k1: 2, b: 0.75 },
  notFor: { k1: 1.2, b: 0.5 },
};

/** Okapi BM25, for one term in one field of one document. */
export function bm25(idf: number, count: number, length: number, meanLength: number, k1: number, b: number): number {
  return (idf * count * (k1 + 1)) / (count + k1 * (1 - b + (b * length) / meanLength));
}

/** A small registry's own counts say little, so it is taken to hold this many more agents of the usual sort. */
export const PRIOR_DOCUMENTS = 12;
/** No term counts as rarer than this share of the agents, so that weights stop growing with the registry. */
const RAREST_SHARE = 1 / 400;
/** Even a term that every agent uses must list them. */
const LEAST_IDF = 0.02;

/**
 * Inverse document frequency, scaled so that a term found in one document has about 1 in a registry of any size.
 * `usualShare` is the share of public agents that have the term.
 */
export function inverseFrequency(found: number, size: number, usualShare: number): number {
  const total = size + PRIOR_DOCUMENTS;
  const share = (found + PRIOR_DOCUMENTS * usualShare) / (total + 1);
  return Math.max(LEAST_IDF, Math.log(share + RAREST_SHARE) / Math.log(1 / total + RAREST_SHARE));
}
