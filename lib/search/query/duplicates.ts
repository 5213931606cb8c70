import { Analyser } from '../build/analyse.ts';
import { hashPair } from '../hash.ts';
import { jaccard, LEAST_SIMILARITY } from '../text/similarity.ts';
import type { SearchDocument } from '../types.ts';

export interface NearDuplicate {
  /** The first document of its group. */
  a: number;
  b: number;
  /** The share of the two descriptions' terms that both have. */
  similarity: number;
}

/** Descriptions of `LEAST_SIMILARITY` share a band, and so are compared, 99.7% of the time. */
const BANDS = 8;
const HASHES_PER_BAND = 3;
/** Bounds the comparisons where thousands of descriptions follow one template. */
const KEPT_PER_BAND = 4;

/** MinHash: sets that are much alike agree on the least hash of their members. */
function bandsOf(terms: number[]): number[] {
  return Array.from({ length: BANDS }, (_, band) => {
    let key = band;
    for (let row = 0; row < HASHES_PER_BAND; row++) {
      let least = Infinity;
      for (const term of terms) least = Math.min(least, hashPair(term, band * HASHES_PER_BAND + row));
      key = hashPair(key, least);
    }
    return key;
  });
}

/** Reports each list of terms that is nearly an earlier one, against the first of its group. */
function findAlike(lists: number[][]): NearDuplicate[] {
  const sets = lists.map((list) => new Set(list));
  const firsts = new Map<number, number[]>();
  const found: NearDuplicate[] = [];
  sets.forEach((set, b) => {
    if (set.size === 0) return;
    const bands = bandsOf([...set]);
    let best = { a: b, b, similarity: 0 };
    for (const a of new Set(bands.flatMap((band) => firsts.get(band) ?? []))) {
      const similarity = jaccard(sets[a] ?? new Set(), set);
      if (similarity > best.similarity) best = { a, b, similarity };
    }
    if (best.similarity >= LEAST_SIMILARITY) found.push(best);
    else for (const band of bands) firsts.set(band, [b, ...(firsts.get(band) ?? [])].slice(0, KEPT_PER_BAND));
  });
  return found;
}

/** Agents whose descriptions are nearly the same, each against one representative, in time linear in their number. */
export function findNearDuplicates(documents: SearchDocument[]): NearDuplicate[] {
  const analyser = new Analyser();
  return findAlike(documents.map(({ description }) => analyser.terms(description)));
}
