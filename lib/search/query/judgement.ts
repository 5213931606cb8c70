import type { IndexedAgent } from '../../agent/record.ts';
import type { Hit } from '../types.ts';
import type { Contradiction } from './contradiction.ts';
import type { SearchIndex } from './index-reader.ts';

export type MatchState = 'credible' | 'weak' | 'stale' | 'blocked';

export interface Verdict extends Hit {
  agent: IndexedAgent;
  state: MatchState;
  contradiction?: Contradiction;
}

export interface Grounds {
  query: string;
  threshold: number;
  /** In milliseconds. */
  now: number;
  /** Passed in, so that the hook loads it only for an agent that states limits. */
  contradicts(agent: IndexedAgent, query: string): Contradiction | undefined;
}

/** At the default threshold, every credible agent then comes before every stale one. */
const STALE_FACTOR = 0.49;

/** The one judgement behind the hook, `search` and `route`. An expired agent gets none. */
export function judge(index: SearchIndex, hit: Hit, grounds: Grounds): Verdict | undefined {
  const agent: IndexedAgent = JSON.parse(index.payload(hit.doc));
  if (agent.expires_at && Date.parse(agent.expires_at) <= grounds.now) return undefined;
  const contradiction =
    agent.limitations || agent.routing?.avoid ? grounds.contradicts(agent, grounds.query) : undefined;
  if (contradiction) return { ...hit, agent, state: 'blocked', contradiction };
  const { stale } = agent.internal;
  if (stale && stale.from <= grounds.now) return { ...hit, agent, state: 'stale', score: hit.score * STALE_FACTOR };
  return { ...hit, agent, state: hit.score >= grounds.threshold ? 'credible' : 'weak' };
}

/** The best `limit` verdicts that are not blocked, best first, and the blocked ones met on the way. */
export function judgeAll(
  index: SearchIndex,
  hits: Hit[],
  grounds: Grounds,
  { limit = hits.length, accept }: { limit?: number; accept?: (agent: IndexedAgent) => boolean } = {},
): { found: Verdict[]; blocked: Verdict[] } {
  const found: Verdict[] = [];
  const blocked: Verdict[] = [];
  let undemoted = 0;
  for (const hit of hits) {
    if (undemoted >= limit) break;
    const verdict = judge(index, hit, grounds);
    if (!verdict || accept?.(verdict.agent) === false) continue;
    (verdict.state === 'blocked' ? blocked : found).push(verdict);
    if (verdict.state === 'credible' || verdict.state === 'weak') undemoted++;
  }
  return { found: found.sort((a, b) => b.score - a.score).slice(0, limit), blocked };
}

export function blockReason({ contradiction }: Verdict): string | undefined {
  return (
    contradiction && `${contradiction.field}: "${contradiction.phrase}" rules out ${contradiction.overlap.join(', ')}`
  );
}
