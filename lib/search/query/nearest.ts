import { KINDS } from '../index-format.ts';
import { SIGN_WORDS, signsOf } from '../model/meaning.ts';
import type { Named, SearchIndex } from './index-reader.ts';
import type { Query } from './query.ts';

/** In a large registry fewer signs of each document are compared, so that about this many 32-bit words are read in all. */
export const WORDS_READ = 8000;
const FAR = 255;

/** About `limit` documents whose vectors have most signs in common with the query's: a quick guess at the nearest. */
export function nearest(index: SearchIndex<Named>, { vector, kind }: Query, limit: number): number[] {
  const own = signsOf(vector);
  const words = Math.max(1, Math.min(SIGN_WORDS, Math.floor(WORDS_READ / index.size)));
  const distances = new Uint8Array(index.size);
  for (const { segment, firstDoc } of index.segments) {
    const { signs, kinds } = segment;
    for (let word = 0; word < words; word++) {
      const wanted = own[word] as number;
      for (let doc = firstDoc, at = word, end = signs.length; at < end; doc++, at += SIGN_WORDS) {
        // Counts the bits that differ, in pairs, then fours, then bytes.
        let bits = wanted ^ (signs[at] as number);
        bits -= (bits >>> 1) & 0x55555555;
        bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
        (distances[doc] as number) += ((bits + (bits >>> 4)) & 0x0f0f0f0f) % 255;
      }
    }
    if (kind === 'all') continue;
    const other = 1 - KINDS.indexOf(kind);
    for (let at = kinds.indexOf(other); at >= 0; at = kinds.indexOf(other, at + 1)) distances[firstDoc + at] = FAR;
  }
  for (const doc of index.deleted) distances[doc] = FAR;

  // `indexOf` is native, and so far quicker than a loop.
  const found: number[] = [];
  for (let distance = 0; distance <= words * 32 && found.length < limit; distance++) {
    for (
      let doc = distances.indexOf(distance);
      doc >= 0 && found.length < 2 * limit;
      doc = distances.indexOf(distance, doc + 1)
    )
      found.push(doc);
  }
  return found;
}
