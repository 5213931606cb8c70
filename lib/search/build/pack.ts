import { HEAD, hashKey, INDEX_VERSION, MAGIC } from '../index-format.ts';

/** The caller's own text, stored beside the postings so that one file answers a prompt. */
export interface Attachments {
  header: string;
  /** One for each document. */
  payloads: string[];
}

/** Half of the slots stay empty, which keeps a miss to a probe or two. */
const SLOTS_PER_KEY = 2;

/** Lays keyed lists and attachments out as `index-format.ts` describes. Keys may share a list. */
export function packIndex(lists: Map<string, ArrayLike<number>>, size: number, attachments: Attachments): Uint8Array {
  const encoder = new TextEncoder();
  const payloads = Array.from({ length: size }, (_, doc) => attachments.payloads[doc] ?? '');
  const texts = [attachments.header, ...payloads].map((text) => encoder.encode(text));
  const slots = lists.size * SLOTS_PER_KEY + 1;
  let bounds = HEAD.words + slots * 2;
  const starts = new Map<ArrayLike<number>, number>();
  for (const list of lists.values()) {
    if (starts.has(list)) continue;
    starts.set(list, bounds);
    bounds += list.length + 1;
  }
  const wordCount = bounds + texts.length + 1;
  const bytes = new Uint8Array(texts.reduce((sum, text) => sum + text.length, wordCount * 4));
  const words = new Uint32Array(bytes.buffer, 0, wordCount);
  words.set([MAGIC, INDEX_VERSION, bytes.length, size, slots, bounds]);

  for (const [key, list] of lists) {
    const [home, check] = hashKey(key);
    let slot = home % slots;
    while (words[HEAD.words + slot * 2 + 1]) slot = (slot + 1) % slots;
    words[HEAD.words + slot * 2] = check;
    words[HEAD.words + slot * 2 + 1] = starts.get(list) ?? 0;
  }
  for (const [list, start] of starts) {
    words[start] = list.length;
    words.set(list, start + 1);
  }

  let next = bounds;
  let offset = wordCount * 4;
  for (const text of texts) {
    words[next++] = offset;
    bytes.set(text, offset);
    offset += text.length;
  }
  words[next] = offset;
  return bytes;
}
