import { KEY, POSTING } from '../index-format.ts';
import type { Hit } from '../types.ts';
import type { SearchIndex } from './index-reader.ts';

export const DEFAULT_THRESHOLD = 0.5;
export const DEFAULT_SUGGESTIONS = 3;

export interface SuggestOptions {
  threshold: number;
  max: number;
}

/** The hits that the hook names. Of agents with one name or nearly one description, only the first takes a line. */
export function suggest(index: SearchIndex, hits: Hit[], options: SuggestOptions): Hit[] {
  const twins = index.list(KEY.twins);
  const chosen: Hit[] = [];
  for (const hit of hits) {
    if (chosen.length >= options.max) break;
    if (hit.score < options.threshold) continue;
    const repeats = chosen.some(({ doc }) => {
      const difference = (twins?.[doc] ?? 0) ^ (twins?.[hit.doc] ?? 0);
      // An agent that the prompt names is wanted even if another reads like it.
      return (difference & POSTING.doc) === 0 || (difference >>> 16 === 0 && !hit.named);
    });
    if (!repeats) chosen.push(hit);
  }
  return chosen;
}
