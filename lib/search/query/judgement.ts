import { type IndexedAgent, isSuggestible } from '../../catalog/record.ts';
import type { Status } from '../../catalog/tiers.ts';
import type { Hit } from '../types.ts';
import { type Contradiction, findContradiction } from './contradiction.ts';
import type { SearchIndex } from './index-reader.ts';
import type { Ranking } from './rank.ts';

export type MatchState = 'credible' | 'weak' | 'stale' | 'blocked';

/** A hit with its record, and whether it can be relied on for this prompt. */
export interface Verdict extends Hit {
  agent: IndexedAgent;
  state: MatchState;
  contradiction?: Contradiction;
}

/** A deprecated agent is found only by someone who asks for deprecated ones. */
export function isFindable(agent: IndexedAgent, status?: Status): boolean {
  return !agent.excluded && (agent.status !== 'deprecated' || status === 'deprecated');
}

/** What keeps an agent from a job, however well it matches. */
export type Obstacle = { state: 'expired' } | { state: 'stale' } | { state: 'blocked'; contradiction: Contradiction };

export function obstacleOf(agent: IndexedAgent, need: string, now: Date): Obstacle | undefined {
  if (agent.expires_at && Date.parse(agent.expires_at) <= now.getTime()) return { state: 'expired' };
  const contradiction = findContradiction(agent, need);
  if (contradiction) return { state: 'blocked', contradiction };
  const { stale } = agent.internal;
  return stale && stale.from <= now.getTime() ? { state: 'stale' } : undefined;
}

export interface JudgeOptions {
  threshold: number;
  now: Date;
  limit?: number;
  accept(agent: IndexedAgent): boolean;
}

/** At the default threshold, every credible agent then comes before every stale one. */
const STALE_FACTOR = 0.49;

/** Adds `others` to the free hits, each with its score among `all`, or that of the next free hit if that is higher. */
function interleave(free: Hit[], all: Hit[], others: Set<number>): Hit[] {
  const byDoc = new Map(free.map((hit) => [hit.doc, hit]));
  let next = 0;
  const merged = all.toReversed().flatMap((hit) => {
    next = byDoc.get(hit.doc)?.score ?? next;
    return others.has(hit.doc) ? { ...hit, score: Math.max(hit.score, next) } : (byDoc.get(hit.doc) ?? []);
  });
  return merged.reverse();
}

/**
 * For `search` and `route`: the best `limit` verdicts, with stale agents demoted, and the blocked ones met on the way.
 * Those that the hook may offer are scored among themselves, as the hook scores them.
 */
export function judge(
  index: SearchIndex,
  ranking: Ranking,
  options: JudgeOptions,
): { found: Verdict[]; blocked: Verdict[] } {
  const { threshold, now, limit, accept } = options;
  const met = new Map<number, { agent: IndexedAgent; obstacle?: Obstacle }>();
  const isFree = (doc: number): boolean => {
    const agent = index.record(doc);
    const obstacle = obstacleOf(agent, ranking.prompt, now);
    if (!accept(agent) || obstacle?.state === 'expired') return false;
    met.set(doc, { agent, obstacle });
    return !obstacle && isSuggestible(agent);
  };
  const free = ranking.hits({ limit, accept: isFree });
  const others = new Set(
    [...met].flatMap(([doc, { agent, obstacle }]) => (obstacle || !isSuggestible(agent) ? doc : [])),
  );
  const hits = others.size > 0 ? interleave(free, ranking.hits({ accept: (doc) => met.has(doc) }), others) : free;
  const verdicts = hits.map((hit): Verdict => {
    const { agent, obstacle } = met.get(hit.doc) as { agent: IndexedAgent; obstacle?: Obstacle };
    if (obstacle?.state === 'blocked') return { ...hit, agent, ...obstacle };
    if (obstacle) return { ...hit, agent, state: 'stale', score: hit.score * STALE_FACTOR };
    return { ...hit, agent, state: hit.score >= threshold ? 'credible' : 'weak' };
  });
  const found = verdicts.filter(({ state }) => state !== 'blocked').sort((a, b) => b.score - a.score);
  return { found: found.slice(0, limit), blocked: verdicts.filter(({ state }) => state === 'blocked') };
}

export function blockReason({ contradiction }: { contradiction?: Contradiction }): string | undefined {
  return (
    contradiction && `${contradiction.field}: "${contradiction.phrase}" rules out ${contradiction.overlap.join(', ')}`
  );
}
