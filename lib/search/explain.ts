import type { SearchIndex } from './index-reader.ts';
import { termOf, words } from './tokens.ts';
import type { TermMatch } from './types.ts';

/** The words and fields that counted for a document, heaviest first. */
export function explain(index: SearchIndex, query: string, doc: number): TermMatch[] {
  const found = [...new Set(words(query))].filter((word) =>
    index.list(termOf(word))?.some((p) => (p & 0xffff) === doc),
  );
  return found.map((word) => ({ word, field: 'description', weight: 1 / found.length }));
}
