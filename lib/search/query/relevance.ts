import { hashPair, idf, KEY, MOST_SCORED, POSTING, TERM, UNIT } from '../index-format.ts';
import type { SearchIndex } from './index-reader.ts';
import type { Query, QueryTerm } from './query.ts';

/** What a posting's stored weight is multiplied by. */
export function termWeight({ list, stress }: QueryTerm): number {
  return (((list[TERM.weight] ?? 0) / UNIT) * stress) / POSTING.weightUnit;
}

/** The posting of a document in a word's list, or 0. */
export function findPosting(list: Uint32Array, doc: number): number {
  let low: number = TERM.postings;
  let high = list.length - 1;
  while (low <= high) {
    const middle = (low + high) >>> 1;
    const posting = list[middle] ?? 0;
    if ((posting & POSTING.doc) === doc) return posting;
    if ((posting & POSTING.doc) < doc) low = middle + 1;
    else high = middle - 1;
  }
  return 0;
}

/** Kept apart and small, because it is the one loop that grows with the registry and so the one worth compiling. */
function addPostings(sums: Float64Array, list: Uint32Array, weight: number): void {
  const { doc, weightShift } = POSTING;
  for (let i: number = TERM.postings; i < list.length; i++) {
    const posting = list[i] as number;
    (sums[posting & doc] as number) += (posting >>> weightShift) * weight;
  }
}

/** Adds what each document gains by having two of the query's terms side by side too. */
export function addPairs(index: SearchIndex, pairs: Query['pairs'], sums: Float64Array): void {
  const buckets = index.longList(KEY.buckets);
  const all = index.longList(KEY.pairs);
  const weights = index.list(KEY.pairWeights);
  if (!buckets || !all || !weights) return;
  const seen = new Set<number>();
  for (const [{ list: left }, { list: right }] of pairs) {
    const first = left[TERM.id] ?? 0;
    const second = right[TERM.id] ?? 0;
    const hash = hashPair(first, second, 0);
    if (seen.has(hash)) continue;
    seen.add(hash);
    const bucket = hash % (buckets.length - 1);
    const check = hashPair(first, second, 1) & POSTING.doc;
    const range = buckets.part(bucket, bucket + 2);
    const end = Math.min(range[1] ?? 0, all.length);
    const start = range[0] ?? 0;
    // A pair that common is a stock phrase.
    if (end - start > MOST_SCORED) continue;
    const docs: number[] = [];
    const entries = all.part(start, end);
    for (let i = 0; i < entries.length; i++) {
      const entry = entries[i] as number;
      if (entry >>> 16 === check) docs.push(entry & POSTING.doc);
    }
    const weight =
      (idf(docs.length, index.size, 0) * Math.sqrt((left[TERM.weight] ?? 0) * (right[TERM.weight] ?? 0))) / UNIT ** 2;
    for (let i = 0; i < docs.length; i++)
      (sums[docs[i] as number] as number) += weight * (weights[docs[i] as number] ?? 0);
  }
}

/** The BM25 relevance of every document, by position. */
export function relevance(index: SearchIndex, query: Query): Float64Array {
  const sums = new Float64Array(index.size);
  for (const term of query.terms) addPostings(sums, term.list, termWeight(term));
  addPairs(index, query.pairs, sums);
  return sums;
}

/** Up to this many, inserting each document in its place is quicker than sorting them all. */
const FEW = 128;

/** The `limit` most relevant documents, in document order among equals, and the summed relevance of all. */
export function bestFirst(sums: Float64Array, limit: number): { docs: number[]; total: number } {
  const docs: number[] = [];
  const size = sums.length;
  let floor = 0;
  let total = 0;
  for (let doc = 0; doc < size; doc++) {
    const sum = sums[doc] as number;
    total += sum;
    if (!(sum > floor)) continue;
    if (limit > FEW) {
      docs.push(doc);
      continue;
    }
    let place = Math.min(docs.length, limit - 1);
    for (; place > 0 && (sums[docs[place - 1] as number] as number) < sum; place--)
      docs[place] = docs[place - 1] as number;
    docs[place] = doc;
    if (docs.length === limit) floor = sums[docs[limit - 1] as number] as number;
  }
  if (limit <= FEW) return { docs, total };
  return { docs: docs.sort((a, b) => (sums[b] as number) - (sums[a] as number) || a - b).slice(0, limit), total };
}

/** Documents that hold a term of the query, but too faintly to be among those that it scores. */
export function faintMatches(index: SearchIndex, query: Query, sums: Float64Array): number[] {
  const faint = new Set<number>();
  for (const { list, kind } of query.terms) {
    const whole = kind === undefined ? index.list(KEY.whole + list[TERM.id]) : undefined;
    for (const posting of whole?.subarray(TERM.postings) ?? [])
      if (sums[posting & POSTING.doc] === 0) faint.add(posting & POSTING.doc);
  }
  return [...faint].sort((a, b) => a - b);
}
