import { type Attachments, packIndex } from './index-packer.ts';
import { terms } from './tokens.ts';
import type { SearchDocument } from './types.ts';

const WEIGHTS = { name: 3, description: 2, examples: 1, body: 0.5 };

export function buildIndex(documents: SearchDocument[], attachments: Attachments): Uint8Array {
  const lists = new Map<string, number[]>();
  documents.forEach((document, doc) => {
    const weights = new Map<string, number>();
    for (const field of ['name', 'description', 'examples', 'body'] as const) {
      for (const term of new Set(terms(document[field]))) weights.set(term, (weights.get(term) ?? 0) + WEIGHTS[field]);
    }
    for (const [term, weight] of weights) {
      if (!lists.has(term)) lists.set(term, []);
      lists.get(term)?.push(((weight * 2) << 16) | doc);
    }
  });
  return packIndex(lists, documents.length, attachments);
}
