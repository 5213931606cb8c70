/** Terms are stored as 31-bit hashes, so that a look-up decodes no string and the learnt tables hold no text. */
const HASH_RANGE = 2 ** 31;
const KEYS_PER_BUCKET = 4;

/** Stands for two hashes in this order. */
export function hashPair(first: number, second: number): number {
  const mixed = Math.imul(Math.imul(first + 1, 0x9e3779b1) ^ second, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 1;
}

/**
 * The key of two terms side by side. Pairs share 2 million keys, which bounds the memory of a build, and gives a
 * document a false match for one pair in 3,000.
 */
export const pairKey = (first: number, second: number): number => hashPair(first, second) | 0x3ff;

/** FNV-1a of a text, or of a part of it. */
export function hashText(text: string, start = 0, end = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let i = start; i < end; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x85ebca6b) >>> 1;
}

/** Hashes in rising order. `buckets` divides their range evenly, and says where each part starts. */
export interface HashTable {
  keys: Uint32Array;
  buckets: Uint32Array;
}

export function hashTable(keys: Uint32Array): HashTable {
  const buckets = new Uint32Array(Math.ceil((keys.length + 1) / KEYS_PER_BUCKET));
  for (let bucket = 0, at = 0; bucket < buckets.length; bucket++) {
    while (at < keys.length && bucketOf(keys[at] as number, buckets) < bucket) at++;
    buckets[bucket] = at;
  }
  return { keys, buckets };
}

const bucketOf = (key: number, buckets: Uint32Array): number => ((key / HASH_RANGE) * buckets.length) | 0;

/** The first position of a key, or -1. */
export function findKey({ keys, buckets }: HashTable, key: number): number {
  let at = buckets[bucketOf(key, buckets)] as number;
  while ((keys[at] as number) < key) at++;
  return keys[at] === key ? at : -1;
}
