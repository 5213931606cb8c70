import type { SearchIndex } from './index-reader.ts';
import { terms } from './tokens.ts';
import type { Hit } from './types.ts';

/** Every matching document, or the best `limit`, in falling order of confidence. */
export function rank(index: SearchIndex, query: string, options: { limit?: number; stack?: string[] } = {}): Hit[] {
  const sums = new Map<number, number>();
  for (const term of new Set(terms(query.slice(0, 4000)))) {
    const list = index.list(term) ?? [];
    const idf = Math.log((index.size + 30) / (list.length + 1));
    for (const posting of list) sums.set(posting & 0xffff, (sums.get(posting & 0xffff) ?? 0) + (posting >>> 16) * idf);
  }
  const hits = [...sums].map(([doc, sum]) => ({ doc, score: sum / (sum + 35), named: false }));
  return hits.sort((a, b) => b.score - a.score || a.doc - b.doc).slice(0, options.limit);
}
