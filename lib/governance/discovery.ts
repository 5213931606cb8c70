import { RegistryError } from '../agent/errors.ts';
import { LIMITS } from '../agent/limits.ts';
import { type Agent, type Indexed, publicAgent } from '../agent/record.ts';
import type { Status } from '../agent/tiers.ts';
import { findContradiction } from '../search/contradiction.ts';
import { type Grounds, judgeAll, type MatchState, type Verdict } from '../search/judgement.ts';
import { rank } from '../search/rank.ts';
import type { View } from '../store/view.ts';
import { type Filter, matchesFilter } from './filter.ts';

export interface SearchResult extends Agent {
  /** Confidence from 0 to 1. */
  score: number;
  match_state: MatchState;
}

export function groundsFor(view: View, query: string, now: Date): Grounds {
  if (query.length > LIMITS.queryChars) {
    throw new RegistryError(`The query is longer than the limit of ${LIMITS.queryChars} characters.`);
  }
  return { query, threshold: view.header.settings.threshold, now: now.getTime(), contradicts: findContradiction };
}

/** The agents that match, best first, and those that would but for their own `avoid` or `limitations`. */
export function findAgents(
  view: View,
  query: string,
  now: Date,
  options: Filter & { limit?: number } = {},
): { found: Verdict[]; blocked: Verdict[] } {
  const grounds = groundsFor(view, query, now);
  const accept = (agent: Indexed): boolean => isFindable(agent, options.status) && matchesFilter(agent, options);
  return judgeAll(view.index, rank(view.index, query), grounds, { limit: options.limit, accept });
}

/** A deprecated agent is found only by someone who asks for deprecated ones. */
function isFindable(agent: Indexed, status: Status | undefined): boolean {
  return !agent.excluded && (agent.status !== 'deprecated' || status === 'deprecated');
}

export const roundScore = (score: number): number => Math.floor(score * 10_000) / 10_000;

export function toResult({ agent, score, state }: Verdict): SearchResult {
  const { id, name, summary, ...rest } = publicAgent(agent);
  return { id, name, summary, score: roundScore(score), match_state: state, ...rest };
}
