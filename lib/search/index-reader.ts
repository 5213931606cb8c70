import { HEAD, hashKey, INDEX_VERSION, MAGIC } from './index-format.ts';

export interface SearchIndex {
  /** The number of documents. */
  size: number;
  header(): string;
  payload(doc: number): string;
  /** The words stored under a key. It is a view of the index, not a copy. */
  list(key: string): Uint32Array | undefined;
}

/** Opens an index in constant time: nothing is read until it is asked for. */
export function openIndex(source: Uint8Array): SearchIndex {
  const bytes = source.byteOffset % 4 === 0 ? source : new Uint8Array(source);
  const words = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  const at = (position: number): number => words[position] ?? 0;
  if (at(HEAD.magic) !== MAGIC) throw new Error('it is not a search index');
  if (at(HEAD.version) !== INDEX_VERSION) throw new Error('the search index is of another version');
  const size = at(HEAD.size);
  const slots = at(HEAD.slots);
  const bounds = at(HEAD.bounds);
  if (at(HEAD.bytes) !== bytes.length || HEAD.words + slots * 2 > bounds || at(bounds + size + 1) !== bytes.length) {
    throw new Error('the search index is cut short or damaged');
  }
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const text = (item: number): string => decoder.decode(bytes.subarray(at(bounds + item), at(bounds + item + 1)));

  return {
    size,
    header: () => text(0),
    payload(doc) {
      if (!(doc >= 0 && doc < size)) throw new RangeError(`the search index has no document ${doc}`);
      return text(doc + 1);
    },
    list(key) {
      const hashes = hashKey(key);
      for (let probe = 0; probe < slots; probe++) {
        const slot = HEAD.words + ((hashes[0] + probe) % slots) * 2;
        const start = words[slot + 1];
        if (!start) break;
        if (words[slot] === hashes[1]) return words.subarray(start + 1, start + 1 + at(start));
      }
      return undefined;
    },
  };
}
