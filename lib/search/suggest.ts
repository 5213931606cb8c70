import type { SearchIndex } from './index-reader.ts';
import type { Hit } from './types.ts';

export const DEFAULT_THRESHOLD = 0.5;
export const DEFAULT_SUGGESTIONS = 3;

export interface SuggestOptions {
  threshold: number;
  max: number;
}

/** The hits that the hook names. */
export function suggest(_index: SearchIndex, hits: Hit[], options: SuggestOptions): Hit[] {
  return hits.filter((hit) => hit.score >= options.threshold).slice(0, options.max);
}
