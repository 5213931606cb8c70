import { packArrays, startsOf, unpackArrays } from '../binary.ts';
import { hashTable } from '../hash.ts';
import {
  COUNT_BITS,
  FIELDS,
  INDEX_VERSION,
  type IndexField,
  KINDS,
  MAX_COUNT,
  type Segment,
  TEXT_FIELDS,
  TOTALS_LENGTH,
  tally,
} from '../index-format.ts';
import { learntModel } from '../model/learnt.ts';
import { DIMENSIONS, quantise, signsOf } from '../model/meaning.ts';
import { Model } from '../model/model.ts';
import { subjectOf } from '../situation/stack.ts';
import type { SearchDocument } from '../types.ts';
import { Analyser, lookUpFields, pairsOf } from './analyse.ts';
import { documentVector, englishTerms } from './vector.ts';

const PAIRED_FIELDS: IndexField[] = ['name', 'description', 'examples', 'body'];
const SLOTS = KINDS.length * FIELDS.length;

/** A copy with room for at least `length` numbers, or the array itself if it has that. */
function withRoom(array: Uint32Array, length: number): Uint32Array {
  if (length <= array.length) return array;
  const larger = new Uint32Array(length * 2);
  larger.set(array);
  return larger;
}

/** Builds a segment from one document at a time. Of a document it keeps its vector and four bytes a term. */
export class SegmentWriter {
  private readonly analyser = new Analyser();
  /** For each slot, the number of each term's list. */
  private readonly lists = Array.from({ length: SLOTS }, () => new Map<number, number>());
  private listCount = 0;
  /** By list: its length so far, and the current document's count. */
  private listLengths: Uint32Array = new Uint32Array(0);
  private counts: Uint32Array = new Uint32Array(0);
  /** For each document, `list << COUNT_BITS | count` for each list that it is in. */
  private readonly entries: Uint32Array[] = [];
  private readonly kinds: number[] = [];
  private readonly lengths = TEXT_FIELDS.map((): number[] => []);
  private readonly vectors: Int8Array[] = [];
  private readonly signs: number[] = [];
  private readonly subjects: number[] = [];
  private readonly model: Model;

  /** Only training passes other tables than the shipped ones. */
  constructor(tables = learntModel()) {
    this.model = new Model(tables);
  }

  /** Documents are numbered from 0 in the order of adding. */
  add(given: SearchDocument): void {
    // A body may be read on demand, and is wanted more than once.
    const document = { ...given };
    const kind = KINDS.indexOf(document.kind ?? 'agent');
    const fields = { ...this.analyser.textFields(document), ...lookUpFields(document) };
    const touched: number[] = [];
    FIELDS.forEach((field, at) => {
      const slot = kind * FIELDS.length + at;
      this.lengths[at]?.push(fields[field].length);
      this.count(fields[field], slot, touched);
      if (PAIRED_FIELDS.includes(field)) this.count(pairsOf(fields[field]), slot, touched);
    });
    const entries = new Uint32Array(touched.length);
    touched.forEach((list, at) => {
      entries[at] = (list << COUNT_BITS) | Math.min(MAX_COUNT, this.counts[list] as number);
      this.counts[list] = 0;
      (this.listLengths[list] as number)++;
    });
    this.entries.push(entries);
    this.kinds.push(kind);
    const vector = documentVector(this.model, englishTerms(this.model, this.analyser, document, fields));
    this.vectors.push(quantise(vector));
    this.signs.push(...signsOf(vector));
    this.subjects.push(...subjectOf(document));
  }

  private count(terms: number[], slot: number, touched: number[]): void {
    const lists = this.lists[slot] as Map<number, number>;
    this.counts = withRoom(this.counts, this.listCount + terms.length);
    this.listLengths = withRoom(this.listLengths, this.listCount + terms.length);
    for (const term of terms) {
      let list = lists.get(term);
      if (list === undefined) {
        list = this.listCount++;
        lists.set(term, list);
      }
      if ((this.counts[list] as number)++ === 0) touched.push(list);
    }
  }

  /** The segment's bytes, which are the same for the same documents. The writer cannot be used after it. */
  finish(): Uint8Array {
    const order = new Float64Array(this.listCount);
    this.lists.forEach((lists, slot) => {
      for (const [term, list] of lists) order[list] = term * SLOTS + slot;
    });
    order.sort();
    const keys = Uint32Array.from(order, (key) => Math.floor(key / SLOTS));
    const slots = Uint8Array.from(order, (key) => key % SLOTS);
    const lists = keys.map((term, at) => this.lists[slots[at] as number]?.get(term) as number);
    const starts = startsOf(lists.map((list) => this.listLengths[list] as number));

    const next = new Uint32Array(this.listCount);
    lists.forEach((list, at) => {
      next[list] = starts[at] as number;
    });
    const documents = { kinds: Uint8Array.from(this.kinds), lengths: Uint16Array.from(this.lengths.flat()) };
    const totals = new Uint32Array(KINDS.length * TOTALS_LENGTH);
    for (let doc = 0; doc < this.kinds.length; doc++) tally(totals, documents, doc, 1);
    const vectors = new Int8Array(this.kinds.length * DIMENSIONS);
    for (const [doc, vector] of this.vectors.entries()) vectors.set(vector, doc * DIMENSIONS);
    const version = Uint32Array.of(INDEX_VERSION);
    // The postings are packed empty and filled in place, so that the largest array is not in memory twice.
    const empty = new Uint32Array(starts[this.listCount] as number);
    const bytes = packArrays<Segment>({
      version,
      totals,
      ...documents,
      vectors,
      signs: Uint32Array.from(this.signs),
      subjects: Uint16Array.from(this.subjects),
      ...hashTable(keys),
      slots,
      starts,
      postings: empty,
    });
    const { postings } = unpackArrays<Segment>(bytes);
    this.entries.splice(0).forEach((entries, doc) => {
      for (const entry of entries)
        postings[(next[entry >>> COUNT_BITS] as number)++] = (doc << COUNT_BITS) | (entry & MAX_COUNT);
    });
    return bytes;
  }
}

export function buildSegment(documents: Iterable<SearchDocument>, tables?: Uint8Array): Uint8Array {
  const writer = new SegmentWriter(tables);
  for (const document of documents) writer.add(document);
  return writer.finish();
}
