import { learntModel } from '../model/learnt.ts';
import { type Named, openIndex, type SearchIndex } from '../query/index-reader.ts';
import type { SearchDocument } from '../types.ts';
import { buildSegment } from './segment-writer.ts';

/** An index that is never saved. `records` has one for each document. */
export function memoryIndex<Item extends Named>(documents: SearchDocument[], records: Item[]): SearchIndex<Item> {
  return openIndex({
    model: learntModel(),
    segments: [buildSegment(documents)],
    record: (doc) => records[doc] as Item,
  });
}
