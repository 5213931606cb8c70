import type { Kind } from '../catalog/record.ts';
import type { HashTable } from './hash.ts';

/** Raise it when the layout, the way text is read or the learnt tables change: saved indexes are then rebuilt. */
export const INDEX_VERSION = 12;

/** `notFor` is what the description says that the agent is not for. */
export const TEXT_FIELDS = ['name', 'description', 'examples', 'body', 'notFor'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

/**
 * The other fields are looked up, and not scored: a whole name, a whole trigger, the first words of either, a
 * word of a name with a letter missing, and a phrase that the description quotes.
 */
export const FIELDS = [...TEXT_FIELDS, 'fullName', 'trigger', 'phraseStart', 'typo', 'cue'] as const;
export type IndexField = (typeof FIELDS)[number];

export const KINDS: Kind[] = ['agent', 'skill'];

/** A posting is `doc << COUNT_BITS | count`: a document, and how often it has the term in that field. */
export const COUNT_BITS = 8;
export const MAX_COUNT = 2 ** COUNT_BITS - 1;

/**
 * An immutable inverted index of some documents. It holds only counts and lengths, which do not depend on other
 * documents, so several segments can be searched as one. Each kind has its own lists, so skills cost a search for
 * agents nothing.
 */
export interface Segment extends HashTable {
  version: Uint32Array;
  /** For each list, beside its term's hash in `keys`: its position in `KINDS` times `FIELDS.length`, plus its field's. */
  slots: Uint8Array;
  /** For each list, where it starts in `postings`; then where the last one ends. */
  starts: Uint32Array;
  /** Each list is in document order. */
  postings: Uint32Array;
  /** For each document, its position in `KINDS`. */
  kinds: Uint8Array;
  /** For each text field, the number of terms that each document has there. */
  lengths: Uint16Array;
  /** For each document, its meaning as `DIMENSIONS` numbers, and their signs as `SIGN_WORDS`. */
  vectors: Int8Array;
  signs: Uint32Array;
  /** For each document, the technologies that it is for, as `SUBJECT_LENGTH` numbers. */
  subjects: Uint16Array;
  /** For each kind, its `Totals`. */
  totals: Uint32Array;
}

/** The number of documents; then for each text field, their summed length and how many of them have it. */
export type FieldTotals = Uint32Array;
export const TOTALS_LENGTH = 1 + TEXT_FIELDS.length * 2;

/** Adds a document to the totals of its kind, or with a `sign` of -1 takes it out. */
export function tally(
  totals: FieldTotals,
  { kinds, lengths }: Pick<Segment, 'kinds' | 'lengths'>,
  doc: number,
  sign: 1 | -1,
): void {
  let at = (kinds[doc] as number) * TOTALS_LENGTH;
  (totals[at++] as number) += sign;
  for (let field = 0; field < TEXT_FIELDS.length; field++) {
    const length = lengths[field * kinds.length + doc] as number;
    (totals[at++] as number) += sign * length;
    (totals[at++] as number) += length > 0 ? sign : 0;
  }
}
