import { type Agent, type IndexedAgent, publicAgent } from '../agent/record.ts';
import type { Status } from '../agent/tiers.ts';
import { RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { judgeAll, type MatchState, type Verdict } from '../search/query/judgement.ts';
import { rank } from '../search/query/rank.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { type Filter, matchesFilter } from './filter.ts';
import { groundsFor } from './grounds.ts';

export interface SearchResult extends Agent {
  /** Confidence from 0 to 1. */
  score: number;
  match_state: MatchState;
}

const SHORTLIST = 64;

export function checkQuery(query: string): void {
  if (query.length > LIMITS.queryChars) {
    throw new RegistryError(`The query is longer than the limit of ${LIMITS.queryChars} characters.`);
  }
}

/** The agents that match, best first, and those that would but for their own `avoid` or `limitations`. */
export function findAgents(
  index: RegistryIndex,
  query: string,
  now: Date,
  options: Filter & { limit?: number } = {},
): { found: Verdict[]; blocked: Verdict[] } {
  checkQuery(query);
  const grounds = groundsFor(index, query, now);
  const accept = (agent: IndexedAgent): boolean => isFindable(agent, options.status) && matchesFilter(agent, options);
  const { limit = Number.POSITIVE_INFINITY } = options;
  const among = (most?: number): ReturnType<typeof judgeAll> =>
    judgeAll(index.search, rank(index.search, query, { limit: most }), grounds, { limit, accept });
  // The best few are far quicker to find than all, and are enough unless a filter or staleness passes most over.
  const quick = limit <= SHORTLIST ? among(SHORTLIST) : undefined;
  const isEnough = quick?.found.length === limit && quick.found.every(({ state }) => state !== 'stale');
  return isEnough ? quick : among();
}

/** A deprecated agent is found only by someone who asks for deprecated ones. */
function isFindable(agent: IndexedAgent, status: Status | undefined): boolean {
  return !agent.excluded && (agent.status !== 'deprecated' || status === 'deprecated');
}

export const roundScore = (score: number): number => Math.floor(score * 10_000) / 10_000;

export function toResult({ agent, score, state }: Verdict): SearchResult {
  const { id, name, summary, ...rest } = publicAgent(agent);
  return { id, name, summary, score: roundScore(score), match_state: state, ...rest };
}
