import type { IndexedAgent, KindChoice } from '../../catalog/record.ts';
import { unpackArrays } from '../binary.ts';
import { findKey } from '../hash.ts';
import {
  COUNT_BITS,
  FIELDS,
  INDEX_VERSION,
  type IndexField,
  KINDS,
  MAX_COUNT,
  type Segment,
  TEXT_FIELDS,
  type TextField,
  TOTALS_LENGTH,
  tally,
} from '../index-format.ts';
import { DIMENSIONS, dot, VECTOR_UNIT } from '../model/meaning.ts';
import { type Coefficients, Model } from '../model/model.ts';
import { SUBJECT_LENGTH, type Subject } from '../situation/stack.ts';

/** All that ranking needs of a record. Deciding what to suggest needs a whole one. */
export type Named = Pick<IndexedAgent, 'declared_name'>;

export interface IndexParts<Item extends Named> {
  /** What `learntModel()` returns. */
  model: Uint8Array;
  /** Only training passes others than the shipped ones. */
  coefficients?: Coefficients;
  /** Documents are numbered on from one segment to the next. */
  segments: Uint8Array[];
  /** For each document, its place among equal matches, lowest first. Its number, unless given. */
  order?: Uint32Array;
  /** Documents to treat as if they had never been added. */
  deleted?: Iterable<number>;
  record(doc: number): Item;
}

/** One segment's postings of a term in one field. */
export interface PostingList {
  postings: Uint32Array;
  /** The number of the segment's first document. */
  firstDoc: number;
  /** The segment's `lengths`, and where this field's start in them. */
  lengths: Uint16Array;
  lengthsStart: number;
}

export type FieldLists = Partial<Record<IndexField, PostingList[]>>;

/** In a longer list, deleted documents are estimated and not counted: one more or less hardly moves its IDF. */
const COUNTED_POSTINGS = 128;

/** Segments searched as one. Opening reads only their heads. */
export class SearchIndex<Item extends Named = IndexedAgent> {
  readonly model: Model;
  /** One more than the highest document number. */
  readonly size: number = 0;
  readonly deleted: Set<number>;
  readonly record: (doc: number) => Item;
  private readonly order?: Uint32Array;
  readonly segments: { segment: Segment; firstDoc: number }[] = [];
  private readonly totals = new Uint32Array(KINDS.length * TOTALS_LENGTH);

  constructor(parts: IndexParts<Item>) {
    this.model = new Model(parts.model, parts.coefficients);
    this.record = parts.record;
    this.order = parts.order;
    this.deleted = new Set(parts.deleted);
    for (const bytes of parts.segments) {
      const segment = unpackArrays<Segment>(bytes);
      if (segment.version[0] !== INDEX_VERSION) throw new Error('the search index is of another version');
      this.segments.push({ segment, firstDoc: this.size });
      for (let i = 0; i < this.totals.length; i++) (this.totals[i] as number) += segment.totals[i] as number;
      for (const doc of this.deleted)
        if (doc >= this.size && doc < this.size + segment.kinds.length)
          tally(this.totals, segment, doc - this.size, -1);
      this.size += segment.kinds.length;
    }
  }

  private total(kind: KindChoice, at: number): number {
    const agents = kind === 'skill' ? 0 : (this.totals[at] as number);
    return agents + (kind === 'agent' ? 0 : (this.totals[TOTALS_LENGTH + at] as number));
  }

  /** Compares two documents that match equally well. */
  breakTie(a: number, b: number): number {
    return this.order ? (this.order[a] as number) - (this.order[b] as number) : a - b;
  }

  /** The number of documents that are not deleted. */
  count(kind: KindChoice): number {
    return this.total(kind, 0);
  }

  /** A field's mean length among the documents that have it. */
  meanLength(kind: KindChoice, field: TextField): number {
    const at = 1 + TEXT_FIELDS.indexOf(field) * 2;
    return this.total(kind, at) / this.total(kind, at + 1) || 1;
  }

  private partOf(doc: number): { segment: Segment; firstDoc: number } {
    return this.segments.findLast((part) => part.firstDoc <= doc) as (typeof this.segments)[0];
  }

  /** The cosine of a document's meaning and a vector of length 1. */
  similarity(doc: number, vector: Float32Array): number {
    const { segment, firstDoc } = this.partOf(doc);
    return dot(vector, segment.vectors, (doc - firstDoc) * DIMENSIONS) * VECTOR_UNIT;
  }

  subject(doc: number): Subject {
    const { segment, firstDoc } = this.partOf(doc);
    return segment.subjects.subarray((doc - firstDoc) * SUBJECT_LENGTH, (doc - firstDoc + 1) * SUBJECT_LENGTH);
  }

  length(doc: number, field: TextField): number {
    const { segment, firstDoc } = this.partOf(doc);
    return segment.lengths[TEXT_FIELDS.indexOf(field) * segment.kinds.length + doc - firstDoc] ?? 0;
  }

  /** A term's postings, by field. Deleted documents are still in them. */
  lists(term: number, kind: KindChoice): FieldLists {
    const found: FieldLists = {};
    for (const { segment, firstDoc } of this.segments) {
      const { keys, slots, starts, lengths } = segment;
      for (let at = findKey(segment, term); at >= 0 && keys[at] === term; at++) {
        const slot = slots[at] as number;
        if (kind !== 'all' && kind !== KINDS[(slot / FIELDS.length) | 0]) continue;
        const field = FIELDS[slot % FIELDS.length] as IndexField;
        const postings = segment.postings.subarray(starts[at], starts[at + 1]);
        found[field] ??= [];
        found[field].push({ postings, firstDoc, lengths, lengthsStart: (slot % FIELDS.length) * segment.kinds.length });
      }
    }
    return found;
  }

  /** The documents in these lists that are not deleted. */
  docs(lists: PostingList[] = []): number[] {
    const docs: number[] = [];
    for (const { postings, firstDoc } of lists) {
      for (let i = 0; i < postings.length; i++) {
        const doc = firstDoc + ((postings[i] as number) >>> COUNT_BITS);
        if (doc < this.size && !this.deleted.has(doc)) docs.push(doc);
      }
    }
    return docs;
  }

  /** How many documents are in these lists: BM25's document frequency. */
  frequency(lists: PostingList[] = []): number {
    let listed = 0;
    for (let i = 0; i < lists.length; i++) listed += (lists[i] as PostingList).postings.length;
    if (this.deleted.size === 0) return listed;
    return listed <= COUNTED_POSTINGS ? this.docs(lists).length : listed * (1 - this.deleted.size / this.size);
  }
}

export const openIndex = <Item extends Named>(parts: IndexParts<Item>): SearchIndex<Item> => new SearchIndex(parts);

/** How often a document has the list's term, by binary search. */
export function countIn({ postings, firstDoc }: PostingList, doc: number): number {
  const wanted = doc - firstDoc;
  for (let low = 0, high = postings.length - 1; low <= high; ) {
    const middle = (low + high) >>> 1;
    const found = (postings[middle] as number) >>> COUNT_BITS;
    if (found === wanted) return (postings[middle] as number) & MAX_COUNT;
    if (found < wanted) low = middle + 1;
    else high = middle - 1;
  }
  return 0;
}
