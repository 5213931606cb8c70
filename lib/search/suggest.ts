import { type IndexedAgent, isSuggestible } from '../agent/record.ts';
import type { SearchIndex } from './query/index-reader.ts';
import { type Grounds, judgeAll, type Verdict } from './query/judgement.ts';
import { rank } from './query/rank.ts';
import { suggest as withoutTwins } from './query/suggest.ts';
import { typedText } from './text/typed.ts';

export interface SuggestOptions {
  threshold: number;
  /** The most to suggest. */
  suggestions: number;
  now: Date;
  /** Narrows the choice further, such as to what this conversation can call. */
  canOffer?(record: IndexedAgent): boolean;
}

/** Enough to fill three lines after twins, blocked and manual-only agents are passed over. */
const CANDIDATES = 24;

const contradicts: Grounds['contradicts'] = (agent, need) =>
  require('./query/contradiction.ts').findContradiction(agent, need);

/** The agents and skills to mention for a prompt, best first. */
export function suggest(index: SearchIndex, prompt: string, options: SuggestOptions): Verdict[] {
  const { threshold, suggestions: max, now, canOffer } = options;
  const query = typedText(prompt);
  if (!query) return [];
  const hits = rank(index, query, { limit: CANDIDATES }).filter(({ score }) => score >= threshold);
  const accept = (agent: IndexedAgent): boolean => isSuggestible(agent) && canOffer?.(agent) !== false;
  const { found } = judgeAll(index, hits, { query, threshold, now: now.getTime(), contradicts }, { accept });
  const credible = found.filter(({ state }) => state === 'credible');
  return withoutTwins(index, credible, { threshold, max }).flatMap(
    ({ doc }) => credible.find((hit) => hit.doc === doc) ?? [],
  );
}
