import { hashPair } from '../index-format.ts';
import type { Analysed } from './analyse.ts';

/** A look-up reads a whole bucket, and the chance of a false match is this over 65,536. */
const PAIRS_PER_BUCKET = 16;

/**
 * Files every pair of neighbouring terms by its hash. There are several times as many pairs as terms and most come
 * once, so they get four bytes each here instead of a key and a list.
 */
export function buildPairs(documents: Analysed[]): { buckets: Uint32Array; pairs: Uint32Array } {
  const most = documents.reduce((sum, { runs }) => runs.reduce((inner, run) => inner + run.length, sum), 0);
  const bucketCount = Math.ceil((most + 1) / PAIRS_PER_BUCKET);
  const homes = new Uint32Array(most);
  const entries = new Int32Array(most);
  const buckets = new Uint32Array(bucketCount + 1);
  const lastEntry = new Int32Array(bucketCount).fill(-1);
  const earlier = new Int32Array(most);
  let count = 0;
  documents.forEach(({ runs }, doc) => {
    const ownStart = count;
    for (const run of runs) {
      for (let i = 1; i < run.length; i++) {
        const first = run[i - 1] as number;
        const second = run[i] as number;
        const home = hashPair(first, second, 0) % bucketCount;
        const entry = (hashPair(first, second, 1) << 16) | doc;
        let same = lastEntry[home] as number;
        while (same >= ownStart && entries[same] !== entry) same = earlier[same] as number;
        if (same >= ownStart) continue;
        earlier[count] = lastEntry[home] as number;
        lastEntry[home] = count;
        homes[count] = home;
        entries[count++] = entry;
        (buckets[home] as number)++;
      }
    }
  });

  // Each bucket is filled from its end, which leaves its start in `buckets`.
  for (let bucket = 1; bucket <= bucketCount; bucket++) (buckets[bucket] as number) += buckets[bucket - 1] as number;
  const pairs = new Uint32Array(count);
  for (let i = 0; i < count; i++) pairs[--(buckets[homes[i] as number] as number)] = entries[i] as number;
  return { buckets, pairs };
}
