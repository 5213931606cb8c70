import { MOST_SCORED } from '../index-format.ts';
import type { Hit } from '../types.ts';
import { confidence, signals } from './confidence.ts';
import type { SearchIndex } from './index-reader.ts';
import { readQuery } from './query.ts';
import { bestFirst, faintMatches, relevance } from './relevance.ts';

export interface RankOptions {
  limit?: number;
}

/** A runner-up's score is the best hit's, times its share of the best relevance to this power. */
const RUNNER_UP_POWER = 1.15;
/** A named agent scores at least this, and every other agent then less. */
const NAMED_SCORE = 0.95;

/** Every matching document, or the best `limit`, in falling order of confidence. */
export function rank(index: SearchIndex, prompt: string, options: RankOptions = {}): Hit[] {
  const limit = Math.floor(options.limit ?? index.size);
  if (!(limit > 0)) return [];
  const query = readQuery(index, prompt);
  const sums = relevance(index, query);
  const { docs, total } = bestFirst(sums, limit);
  if (docs.length < limit && docs.length >= MOST_SCORED)
    docs.push(...faintMatches(index, query, sums).slice(0, limit - docs.length));
  const best = docs[0];
  const top = best === undefined ? 1 : (sums[best] ?? 1);
  const sure = best === undefined ? 0 : confidence(index, signals(index, query, best, top, total - top));
  const scoreOf = (doc: number): number => sure * ((sums[doc] ?? 0) / top) ** RUNNER_UP_POWER;
  if (query.named.length === 0) return docs.map((doc) => ({ doc, score: scoreOf(doc), named: false }));

  const named = new Set(query.named);
  const first = [...named].map((doc) => ({ doc, score: NAMED_SCORE + (1 - NAMED_SCORE) * scoreOf(doc), named: true }));
  const rest = docs
    .filter((doc) => !named.has(doc))
    .map((doc) => ({ doc, score: NAMED_SCORE * scoreOf(doc), named: false }));
  return [...first.sort((a, b) => b.score - a.score || a.doc - b.doc), ...rest].slice(0, limit);
}
