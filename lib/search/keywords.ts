import { termOf, words } from './tokens.ts';
import type { SearchDocument } from './types.ts';

export function pickKeywords(documents: SearchDocument[]): string[][] {
  return documents.map(({ name, description }) =>
    [...new Set(words(`${name} ${description}`))].filter(termOf).slice(0, 8),
  );
}
