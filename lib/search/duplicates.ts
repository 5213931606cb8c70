import { terms } from './tokens.ts';
import type { SearchDocument } from './types.ts';

export function findNearDuplicates(documents: SearchDocument[]): { a: number; b: number; similarity: number }[] {
  const first = new Map<string, number>();
  return documents.flatMap(({ description }, b) => {
    const key = terms(description).join(' ');
    const a = first.get(key);
    if (a === undefined) first.set(key, b);
    return a === undefined ? [] : [{ a, b, similarity: 1 }];
  });
}
