import { type Agent, type IndexedAgent, publicAgent } from '../catalog/record.ts';
import { RegistryError } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { isFindable, judge, type MatchState, obstacleOf, type Verdict } from '../search/query/judgement.ts';
import { Ranking } from '../search/query/rank.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { type Filter, matchesFilter } from './filter.ts';

export interface SearchResult extends Agent {
  /** Confidence from 0 to 1. */
  score: number;
  match_state: MatchState;
}

export function checkQuery(query: string): void {
  if (query.length > LIMITS.queryChars) {
    throw new RegistryError(`The query is longer than the limit of ${LIMITS.queryChars} characters.`);
  }
}

/** Those whose id is the query. The ranking goes by declared names, which namesakes share and an id may not resemble. */
function withId(index: RegistryIndex, query: string, now: Date): Verdict[] {
  const agents = /\s/.test(query) ? [] : (['agent', 'skill'] as const).flatMap((kind) => index.byId(query, kind) ?? []);
  return agents.flatMap((agent) => {
    const doc = index.docOf(agent);
    return doc < 0 || obstacleOf(agent, query, now)
      ? []
      : { agent, doc, score: 1, named: true, state: 'credible' as const };
  });
}

/** The agents that match, best first, and those that would but for their own `avoid` or `limitations`. */
export function findAgents(
  index: RegistryIndex,
  query: string,
  now: Date,
  options: Filter & { limit?: number } = {},
): { found: Verdict[]; blocked: Verdict[] } {
  checkQuery(query);
  const { limit, kind = 'agent', status } = options;
  const ranking = new Ranking(index.search, query, kind);
  const accept = (agent: IndexedAgent): boolean => isFindable(agent, status) && matchesFilter(agent, options);
  const { found, blocked } = judge(index.search, ranking, {
    threshold: index.header.settings.threshold,
    now,
    limit,
    accept,
  });
  const exact = withId(index, query.trim(), now).filter(({ agent }) => accept(agent));
  const others = found.filter(({ doc }) => !exact.some((verdict) => verdict.doc === doc));
  return { found: [...exact, ...others].slice(0, limit), blocked };
}

export const roundScore = (score: number): number => Math.floor(score * 10_000) / 10_000;

export function toResult({ agent, score, state }: Verdict): SearchResult {
  const { id, name, summary, ...rest } = publicAgent(agent);
  return { id, name, summary, score: roundScore(score), match_state: state, ...rest };
}
