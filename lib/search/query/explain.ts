import { KINDS } from '../build/kinds.ts';
import { FIELD_BIT, POSTING } from '../index-format.ts';
import type { Field, TermMatch } from '../types.ts';
import type { SearchIndex } from './index-reader.ts';
import { type QueryTerm, readQuery } from './query.ts';
import { addPairs, findPosting, termWeight } from './relevance.ts';

const FIELDS: Field[] = ['name', 'description', 'examples', 'body'];

function matchOf(term: QueryTerm, doc: number): TermMatch[] {
  const posting = findPosting(term.list, doc);
  if (!posting) return [];
  const field = FIELDS.find((name) => (posting >>> POSTING.fieldShift) & FIELD_BIT[name]);
  const via =
    term.kind === undefined ? (field ? term.mended && 'a mended typo' : 'a related word') : KINDS[term.kind]?.name;
  const weight = (posting >>> POSTING.weightShift) * termWeight(term);
  // Related words come from the name and the description.
  return [{ word: term.word, field: field ?? 'description', weight, ...(via ? { via } : {}) }];
}

/**
 * What counted for a document, heaviest first, as shares that sum to 1. A word found in several fields is given once,
 * with its whole weight, under the most telling of them; two words side by side, under the less telling of theirs.
 */
export function explain(index: SearchIndex, prompt: string, doc: number): TermMatch[] {
  const query = readQuery(index, prompt);
  const matches = query.terms.flatMap((term) => matchOf(term, doc));
  const pairs = new Map(query.pairs.map((pair) => [`${pair[0].word} ${pair[1].word}`, pair]));
  const sums = new Float64Array(index.size);
  for (const [word, pair] of pairs) {
    addPairs(index, [pair], sums.fill(0));
    const places = pair.flatMap((term) => matchOf(term, doc)).map(({ field }) => FIELDS.indexOf(field));
    const weight = sums[doc] ?? 0;
    if (weight > 0) matches.push({ word, field: FIELDS[Math.max(1, ...places)] ?? 'body', weight });
  }
  const total = matches.reduce((sum, { weight }) => sum + weight, 0);
  return matches.map((match) => ({ ...match, weight: match.weight / total })).sort((a, b) => b.weight - a.weight);
}
