/** Changes with the layout, the tokens and every table or weight that is baked into an index. */
export const INDEX_VERSION = 1;
export const MAGIC = 0x58495241;

/**
 * An index is 32-bit words, then UTF-8 text:
 *
 *     head     the fields of `HEAD`
 *     slots    a hash table: a key's check hash, then the position of its list (0 in an empty slot)
 *     lists    each is its length, then that many words
 *     bounds   byte offsets of the header, each payload and the end
 *     text     the header and the payloads
 */
export const HEAD = { magic: 0, version: 1, bytes: 2, size: 3, slots: 4, bounds: 5, words: 6 } as const;

/** Two independent hashes stand in for a key, so that the index stores no strings and a look-up decodes none. */
export function hashKey(key: string): [slot: number, check: number] {
  let slot = 0x811c9dc5;
  let check = key.length;
  for (let i = 0; i < key.length; i++) {
    const code = key.charCodeAt(i);
    slot = Math.imul(slot ^ code, 0x01000193);
    check = Math.imul(check ^ (check >>> 15) ^ code, 0x5bd1e995);
  }
  return [slot >>> 1, check >>> 0];
}
