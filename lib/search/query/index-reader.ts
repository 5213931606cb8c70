import { HEAD, hashKey, INDEX_VERSION, MAGIC } from '../index-format.ts';

export interface SearchIndex {
  /** The number of documents. */
  size: number;
  header(): string;
  payload(doc: number): string;
  /** The words stored under a key. It is a view of the index, not a copy. */
  list(key: string): Uint32Array | undefined;
  /** The same for a list that is too long to be wanted whole. */
  longList(key: string): { length: number; part(start: number, end: number): Uint32Array } | undefined;
}

/** Where an index's bytes come from. A `Uint8Array` is one. Parts that start on a word must be aligned in memory. */
export interface ByteSource {
  length: number;
  subarray(start: number, end: number): Uint8Array;
}

/** Opens an index in constant time: nothing is read until it is asked for. */
export function openIndex(given: ByteSource): SearchIndex {
  const source = given instanceof Uint8Array && given.byteOffset % 4 !== 0 ? new Uint8Array(given) : given;
  const whole =
    source instanceof Uint8Array ? new Uint32Array(source.buffer, source.byteOffset, source.length >>> 2) : undefined;
  const words = (start: number, count: number): Uint32Array => {
    if (whole) return whole.subarray(start, start + count);
    const bytes = source.subarray(start * 4, (start + count) * 4);
    return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >>> 2);
  };
  const at = (position: number): number => (whole ? whole[position] : words(position, 1)[0]) ?? 0;
  const head = words(0, HEAD.words);
  if (head[HEAD.magic] !== MAGIC) throw new Error('it is not a search index');
  if (head[HEAD.version] !== INDEX_VERSION) throw new Error('the search index is of another version');
  const size = head[HEAD.size] ?? 0;
  const slots = head[HEAD.slots] ?? 0;
  const bounds = head[HEAD.bounds] ?? 0;
  if (
    head[HEAD.bytes] !== source.length ||
    HEAD.words + slots * 2 > bounds ||
    at(bounds + size + 1) !== source.length
  ) {
    throw new Error('the search index is cut short or damaged');
  }
  const offsets = words(bounds, size + 2);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const text = (item: number): string => decoder.decode(source.subarray(offsets[item] ?? 0, offsets[item + 1] ?? 0));

  /** The position of a key's list, or 0. */
  function find(key: string): number {
    const hashes = hashKey(key);
    for (let probe = 0; probe < slots; probe++) {
      const slot = HEAD.words + ((hashes[0] + probe) % slots) * 2;
      const start = at(slot + 1);
      if (!start || at(slot) === hashes[1]) return start;
    }
    return 0;
  }

  return {
    size,
    header: () => text(0),
    payload(doc) {
      if (!(doc >= 0 && doc < size)) throw new RangeError(`the search index has no document ${doc}`);
      return text(doc + 1);
    },
    list(key) {
      const start = find(key);
      return start ? words(start + 1, at(start)) : undefined;
    },
    longList(key) {
      const start = find(key);
      return start
        ? { length: at(start), part: (from, end) => words(start + 1 + from, Math.max(0, end - from)) }
        : undefined;
    },
  };
}
