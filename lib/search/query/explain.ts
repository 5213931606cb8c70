import { TEXT_FIELDS } from '../index-format.ts';
import type { Field, TermMatch } from '../types.ts';
import type { QueryTerm } from './query.ts';
import { LEAST_MEANING, type Ranking } from './rank.ts';
import { vectorOf } from './reading.ts';
import { clauseScore } from './relevance.ts';

/** The `via` of a word that the document does not have, and is near in meaning. */
export const RELATED = 'a related word';

function viaOf({ source, mended, traits }: QueryTerm): { via?: string } {
  if (mended) return { via: 'a mended typo' };
  if (traits.translated) return { via: 'a translation' };
  return source === 'stack' ? { via: 'the project' } : {};
}

/**
 * What counted for a document, heaviest first, as shares that sum to 1. A word found in several fields is given once,
 * with its whole weight, under the most telling of them.
 */
export function explain(ranking: Ranking, doc: number): TermMatch[] {
  // An item that is not in the index, such as a disabled one, has no number.
  if (doc < 0) return [];
  const { clauses, index, query } = ranking;
  const matches = new Map<string, TermMatch>();
  const add = (match: TermMatch): void => {
    const known = matches.get(match.word);
    if (known) known.weight += match.weight;
    else matches.set(match.word, match);
  };
  for (const clause of clauses.toSorted((a, b) => TEXT_FIELDS.indexOf(a.field) - TEXT_FIELDS.indexOf(b.field))) {
    const weight = clause.weight * clauseScore(clause, doc);
    if (weight > 0) add({ word: clause.term.word, field: clause.field as Field, weight, ...viaOf(clause.term) });
  }
  // The meaning's part is shared among the words that are near the document by themselves.
  const near = query.terms.flatMap(({ source, word, hash }) => {
    const similarity = source === 'word' ? index.similarity(doc, vectorOf(index.model, new Set([hash]))) : 0;
    return similarity >= LEAST_MEANING / 2 ? { word, similarity } : [];
  });
  const meaning = index.similarity(doc, query.vector);
  if (meaning >= LEAST_MEANING) {
    const part = meaning * (index.model.coefficients.relevance.document.meaning ?? 0);
    const all = near.reduce((sum, { similarity }) => sum + similarity, 0);
    for (const { word, similarity } of near)
      add({ word, field: 'description', weight: (part * similarity) / all, via: RELATED });
  }
  const total = [...matches.values()].reduce((sum, { weight }) => sum + weight, 0);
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
