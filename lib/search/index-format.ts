/** Changes with the layout, the tokens and every table or weight that is baked into an index. */
export const INDEX_VERSION = 5;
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

/** Fractions are stored as whole multiples of 1 / UNIT. */
export const UNIT = 1024;

/** A word's list: these fields, then its postings in document order. A stop word's list is empty. */
export const TERM = { id: 0, weight: 1, rarity: 2, subject: 3, chatter: 4, postings: 5 } as const;

/** A posting is 11 bits of BM25 weight, 5 bits for the fields that hold the term, and 16 bits for the document. */
export const POSTING = { doc: 0xffff, fieldShift: 16, weightShift: 21, weightUnit: 64 } as const;
export const FIELD_BIT = { name: 1, description: 2, examples: 4, body: 8, related: 16 } as const;

/** A term adds to the relevance of at most this many documents, so that a query's cost stops growing with the registry. */
export const MOST_SCORED = 1024;

/** Kinds that a query treats apart: the two that are no agent's work, and the one that those after it narrow down. */
export const KIND_BIT = { reply: 1, routine: 2, review: 8 } as const;

/** How readily a name's words, met in a prompt, are taken to mean the agent. */
export const NAME_SHAPE = { word: 0, roleWord: 1, phrase: 2, title: 3 } as const;

/** Keys and key prefixes other than words. None can be a word. */
export const KEY = {
  /** Before a run of words: a bit for each kind of work that it signals, then `shape << 16 | doc` for each namesake. */
  cue: '=',
  /** Before a kind's bit number: a word's list, of the agents that do that kind of work. */
  kind: '!',
  /** Before a name's word less one letter. */
  typo: '~',
  /** Before the id of a term whose list was cut to its `MOST_SCORED` heaviest postings: the whole list. */
  whole: '^',
  /** Where each bucket of `pairs` starts. */
  buckets: '#buckets',
  /** `check << 16 | doc` for each pair of neighbouring terms in a document. */
  pairs: '#pairs',
  /** For each document, what a pair of full rarity weighs there. */
  pairWeights: '#pair-weights',
  /** For each document, the number of terms in its body. */
  bodyLength: '#body-length',
  /** For each document, `first with its description << 16 | first with its name`. */
  twins: '#twins',
  /** The confidence model, as 32-bit floats. */
  confidence: '#confidence',
} as const;

/** One seed gives the bucket of a pair of term ids, and another the check that tells it from the rest there. */
export function hashPair(first: number, second: number, seed: number): number {
  const mixed = Math.imul(Math.imul(first + seed, 0x9e3779b1) ^ second, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 8;
}

/** A small registry's own counts say little, so it is taken to hold this many more agents of the usual sort. */
export const PRIOR_DOCUMENTS = 12;
/** No term counts as rarer than this share of the agents, so that weights stop growing with the registry. */
const RAREST_SHARE = 1 / 400;

/** Inverse document frequency, scaled so that a term found in one document has about 1 in a registry of any size. */
export function idf(found: number, size: number, usualShare: number): number {
  const total = size + PRIOR_DOCUMENTS;
  const share = (found + PRIOR_DOCUMENTS * usualShare) / (total + 1);
  return Math.max(0, Math.log(share + RAREST_SHARE) / Math.log(1 / total + RAREST_SHARE));
}
