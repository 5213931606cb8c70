import { COUNT_BITS, MAX_COUNT, TEXT_FIELDS, type TextField } from '../index-format.ts';
import { weightedSum } from '../model/model.ts';
import { BM25_PARAMETERS, bm25, inverseFrequency } from './bm25.ts';
import { countIn, type Named, type PostingList, type SearchIndex } from './index-reader.ts';
import type { Query, QueryTerm } from './query.ts';

/** One term of a query in one field. A document's relevance is the sum of its weighted BM25 scores for these. */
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

/**
 * So that a query's cost stops growing with the registry, only this many postings are read to draw up a shortlist,
 * the most telling first. The other clauses are then looked up for the shortlist alone.
 */
const POSTINGS_READ = 8000;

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
      const frequency = lists ? index.frequency(lists) : 0;
      if (!lists || frequency === 0) continue;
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
  return clauses;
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

function addClause(sums: Float64Array, { field, lists, idf, meanLength, weight }: Clause): void {
  const { k1, b } = BM25_PARAMETERS[field];
  for (const { postings, firstDoc, lengths, lengthsStart } of lists) {
    for (let i = 0; i < postings.length; i++) {
      const posting = postings[i] as number;
      const doc = posting >>> COUNT_BITS;
      (sums[firstDoc + doc] as number) +=
        weight * bm25(idf, posting & MAX_COUNT, lengths[lengthsStart + doc] as number, meanLength, k1, b);
    }
  }
}

/** The `limit` highest positive sums. Whatever is below the last of the best so far is passed over at once. */
function highest(sums: Float64Array, limit: number, byRelevance: (a: Match, b: Match) => number): Match[] {
  let best: Match[] = [];
  let floor = Number.MIN_VALUE;
  for (let doc = 0; doc < sums.length; doc++) {
    if (!((sums[doc] as number) >= floor)) continue;
    if (best.push({ doc, relevance: sums[doc] as number }) < limit * 2) continue;
    best = best.sort(byRelevance).slice(0, limit);
    floor = (best[limit - 1] as Match).relevance;
  }
  return best.sort(byRelevance).slice(0, limit);
}

/** The `limit` most relevant documents, best first. With no limit, every posting is read. */
export function mostRelevant(index: SearchIndex<Named>, query: Query, clauses: Clause[], limit: number): Match[] {
  const worth = ({ weight, idf, frequency }: Clause): number => (Math.abs(weight) * idf) / frequency;
  const isCheap = limit >= index.size || clauses.reduce((sum, { frequency }) => sum + frequency, 0) <= POSTINGS_READ;
  const sums = new Float64Array(index.size);
  const unread: Clause[] = [];
  let read = 0;
  for (const clause of isCheap ? clauses : clauses.toSorted((a, b) => worth(b) - worth(a))) {
    if (!isCheap && read > POSTINGS_READ) unread.push(clause);
    else addClause(sums, clause);
    read += clause.frequency;
  }
  for (const doc of index.deleted) sums[doc] = 0;
  for (const doc of query.ruledOut) sums[doc] = 0;
  const byRelevance = (a: Match, b: Match): number => b.relevance - a.relevance || index.breakTie(a.doc, b.doc);
  const shortlist = highest(sums, limit, byRelevance);
  if (unread.length === 0) return shortlist;
  for (const match of shortlist) match.relevance += relevanceOf(unread, match.doc);
  return shortlist.filter(({ relevance }) => relevance > 0).sort(byRelevance);
}

export function relevanceOf(clauses: Clause[], doc: number): number {
  let sum = 0;
  for (let i = 0; i < clauses.length; i++)
    sum += (clauses[i] as Clause).weight * clauseScore(clauses[i] as Clause, doc);
  return sum;
}
