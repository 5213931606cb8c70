import { TEXT_FIELDS } from '../index-format.ts';
import type { Field, TermMatch } from '../types.ts';
import type { QueryTerm } from './query.ts';
import type { Ranking } from './rank.ts';
import { type Clause, clauseScore } from './relevance.ts';

/** The `via` of a word that was not typed, and that a model might search for. */
export const RELATED = 'a related word';

/** Typed words before predicted ones, and then the more telling field first. */
const orderOf = ({ term, field }: Clause): number =>
  (term.source === 'need' ? TEXT_FIELDS.length : 0) + TEXT_FIELDS.indexOf(field);

function viaOf({ source, mended }: QueryTerm): { via?: string } {
  if (mended) return { via: 'a mended typo' };
  return source === 'need' ? { via: RELATED } : {};
}

/**
 * What counted for a document, heaviest first, as shares that sum to 1. A word found in several fields is given once,
 * with its whole weight, under the most telling of them.
 */
export function explain({ clauses }: Ranking, doc: number): TermMatch[] {
  const matches = new Map<string, TermMatch>();
  let total = 0;
  for (const clause of clauses.toSorted((a, b) => orderOf(a) - orderOf(b))) {
    const weight = clause.weight * clauseScore(clause, doc);
    if (weight <= 0) continue;
    const { word } = clause.term;
    const field = clause.field as Field;
    const match = matches.get(word) ?? { word, field, weight: 0, ...viaOf(clause.term) };
    matches.set(word, match);
    match.weight += weight;
    total += weight;
  }
  return [...matches.values()]
    .map((match) => ({ ...match, weight: match.weight / total }))
    .sort((a, b) => b.weight - a.weight);
}

/** The typed words that a document says it is not for. */
export function wordsAgainst({ clauses }: Ranking, doc: number): string[] {
  return clauses
    .filter((clause) => clause.field === 'notFor' && clause.term.source === 'word' && clauseScore(clause, doc) > 0)
    .map(({ term }) => term.word);
}
