import { COUNT_BITS, MAX_COUNT, TEXT_FIELDS, type TextField } from '../index-format.ts';
import { type Values, weightedSum } from '../model/model.ts';
import { BM25_PARAMETERS, bm25, inverseFrequency } from './bm25.ts';
import { countIn, type Named, type PostingList, type SearchIndex } from './index-reader.ts';
import type { Query, QueryTerm } from './query.ts';

/** One term of a query in one field. A document's words score the sum of its weighted BM25 scores for these. */
export interface Clause {
  term: QueryTerm;
  field: TextField;
  lists: PostingList[];
  /** How many documents it matches. */
  frequency: number;
  idf: number;
  meanLength: number;
  /** Negative for what a document says it is not for. */
  weight: number;
}

export interface Match {
  doc: number;
  relevance: number;
}

/** A match, with the parts of its relevance: its BM25 score, and what else is known of it. */
export interface Candidate extends Match {
  words: number;
  traits: Values;
}

/**
 * So that a query's cost stops growing with the registry, only this many postings are read to draw up a shortlist,
 * the most telling first. The other clauses are then looked up for the shortlist alone.
 */
const POSTINGS_READ = 2500;

/** What a clause tells for each posting that it takes to read. */
const worthOf = ({ weight, idf, frequency }: Clause): number => (Math.abs(weight) * idf) / frequency;

/** The most telling first. */
export function clausesOf(index: SearchIndex<Named>, { terms, kind }: Query): Clause[] {
  const size = index.count(kind);
  const meanLengths = TEXT_FIELDS.map((field) => index.meanLength(kind, field));
  const clauses: Clause[] = [];
  for (const term of terms) {
    const weights = index.model.coefficients.relevance[term.source];
    const termWeight = weightedSum(weights, term.traits);
    const { usage } = term;
    for (let at = 0; at < TEXT_FIELDS.length; at++) {
      const field = TEXT_FIELDS[at] as TextField;
      const lists = term.lists[field];
      if (!lists) continue;
      const frequency = index.frequency(lists);
      if (frequency === 0) continue;
      // Few documents have these two fields, and a word that is common elsewhere must not look rare there.
      const found =
        field === 'examples' || field === 'notFor' ? Math.max(frequency, index.frequency(term.lists.body)) : frequency;
      const idf = inverseFrequency(
        found,
        size,
        field === 'name' ? usage.name : field === 'description' ? usage.head : usage.anywhere,
      );
      const weight = Math.exp(termWeight + (weights[field] ?? 0) + (weights.idf ?? 0) * Math.log(idf));
      clauses.push({
        term,
        field,
        lists,
        frequency,
        idf,
        meanLength: meanLengths[at] as number,
        weight: field === 'notFor' ? -weight : weight,
      });
    }
  }
  return clauses.sort((a, b) => worthOf(b) - worthOf(a));
}

/** A clause's BM25 score in one document, before its weight. */
export function clauseScore({ field, lists, idf, meanLength }: Clause, doc: number): number {
  for (let i = 0; i < lists.length; i++) {
    const list = lists[i] as PostingList;
    const count = countIn(list, doc);
    if (count === 0) continue;
    const { k1, b } = BM25_PARAMETERS[field];
    return bm25(idf, count, list.lengths[list.lengthsStart + doc - list.firstDoc] as number, meanLength, k1, b);
  }
  return 0;
}

/** Adds a clause to each document's sum, and notes the documents that had none. */
function addClause(sums: Float64Array, matched: number[], { field, lists, idf, meanLength, weight }: Clause): void {
  const { k1, b } = BM25_PARAMETERS[field];
  for (const { postings, firstDoc, lengths, lengthsStart } of lists) {
    for (let i = 0, count = postings.length; i < count; i++) {
      const posting = postings[i] as number;
      const own = posting >>> COUNT_BITS;
      const sum = sums[firstDoc + own] as number;
      if (sum === 0) matched.push(firstDoc + own);
      sums[firstDoc + own] =
        sum + weight * bm25(idf, posting & MAX_COUNT, lengths[lengthsStart + own] as number, meanLength, k1, b);
    }
  }
}

/** The `limit` documents whose words score most, then those in `also`. With no limit, every posting is read. */
export function mostRelevant(
  index: SearchIndex<Named>,
  query: Query,
  clauses: Clause[],
  limit: number,
  also: number[],
): Match[] {
  const sums = new Float64Array(index.size);
  const matched: number[] = [];
  const unread: Clause[] = [];
  let read = 0;
  for (const clause of clauses) {
    if (read > POSTINGS_READ && limit < index.size) unread.push(clause);
    else addClause(sums, matched, clause);
    read += clause.frequency;
  }
  for (const doc of index.deleted) sums[doc] = 0;
  for (const doc of query.ruledOut) sums[doc] = 0;

  // Sorting bare numbers is native, and so far quicker than sorting matches.
  const rising = new Float64Array(matched.map((doc) => sums[doc] as number)).sort();
  const least = Math.max(Number.MIN_VALUE, rising[rising.length - limit] || 0);
  const byRelevance = (a: Match, b: Match): number => b.relevance - a.relevance || index.breakTie(a.doc, b.doc);
  const best = matched
    .filter((doc) => (sums[doc] as number) >= least)
    .map((doc) => ({ doc, relevance: sums[doc] as number }));
  const shortlist = best.sort(byRelevance).slice(0, limit);
  for (const doc of also) shortlist.push({ doc, relevance: sums[doc] as number });
  if (unread.length > 0) for (const match of shortlist) match.relevance += relevanceOf(unread, match.doc);
  return shortlist;
}

export function relevanceOf(clauses: Clause[], doc: number): number {
  let sum = 0;
  for (let i = 0; i < clauses.length; i++)
    sum += (clauses[i] as Clause).weight * clauseScore(clauses[i] as Clause, doc);
  return sum;
}
