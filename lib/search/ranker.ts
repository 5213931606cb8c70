import { memoryIndex } from './build/memory-index.ts';
import { Ranking } from './query/rank.ts';

export interface RankerDocument {
  name: string;
  description: string;
  /** Prompts that it should answer. */
  examples?: string;
  body?: string;
}

export interface Ranked<T> {
  document: T;
  /** Confidence from 0 to 1, as in `search`. */
  score: number;
}

export interface Ranker<T> {
  search(query: string, options?: { top?: number }): Ranked<T>[];
}

/** The product's ranking over any documents, in memory. */
export function createRanker<T extends RankerDocument>(documents: readonly T[]): Ranker<T> {
  const own = [...documents];
  const fields = own.map(({ name, description, examples = '', body = '' }) => ({ name, description, examples, body }));
  const records = own.map(({ name }) => ({ declared_name: name }));
  const index = memoryIndex(fields, records);
  return {
    search: (query, { top = 5 } = {}) =>
      new Ranking(index, query)
        .hits({ limit: Math.floor(top) })
        .map(({ doc, score }) => ({ document: own[doc] as T, score })),
  };
}
