import { type IndexedAgent, isSuggestible } from '../catalog/record.ts';
import { count } from '../platform/text.ts';
import { wordsFor } from '../search/query/contradiction.ts';
import { explain, RELATED } from '../search/query/explain.ts';
import { blockReason, judge, type MatchState, obstacleOf, type Verdict } from '../search/query/judgement.ts';
import { Ranking } from '../search/query/rank.ts';
import { terms } from '../search/text/tokens.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';
import { checkQuery, roundScore } from './discovery.ts';

export interface RouteEntry {
  agent_id: string;
  match_state: MatchState;
  score: number;
  /** Each names a field, and what it shares with the need. */
  reasons: string[];
}

export interface Route {
  status: 'ok' | 'no_credible_match' | 'no_registry';
  need: string;
  candidates: RouteEntry[];
  blocked: RouteEntry[];
  messages: string[];
}

const MOST_WORDS = 8;
/** The number of no document. */
const UNMATCHED = -1;

/** The index counts these as part of the description. */
function declaredFields(agent: IndexedAgent): Record<string, string | string[] | undefined> {
  const { specialization, capabilities, routing, secondary_domains, services, channels, providers } = agent;
  const domain = agent.domain === agent.category ? undefined : agent.domain;
  const { primary_domains, preferred_work } = routing ?? {};
  return {
    specialization,
    capabilities,
    domain,
    secondary_domains,
    primary_domains,
    preferred_work,
    services,
    channels,
    providers,
  };
}

function overlaps(ranking: Ranking, { agent, doc }: Verdict): string[] {
  const need = ranking.prompt;
  const declared = Object.entries(declaredFields(agent)).map(([field, value]) => {
    return [field, wordsFor(need, new Set(terms([value ?? []].flat().join('\n'))))] as const;
  });
  const inSummary = new Set(wordsFor(need, new Set(terms(agent.summary))));
  const explained = new Set(declared.flatMap(([, words]) => words).filter((word) => !inSummary.has(word)));
  const matches = explain(ranking, doc).filter(
    ({ field, word }) => field !== 'description' || !explained.has(word.toLowerCase()),
  );
  const indexed = [...Map.groupBy(matches, ({ field }) => field)].map(
    ([field, group]) => [field, group.map(({ word, via }) => (via === RELATED ? `${word} (related)` : word))] as const,
  );
  return [...declared, ...indexed].flatMap(([field, words]) =>
    words.length > 0 ? `${field}: ${[...new Set(words)].slice(0, MOST_WORDS).join(', ')}` : [],
  );
}

function toEntry(ranking: Ranking, verdict: Verdict): RouteEntry {
  const { agent, state, score } = verdict;
  const reasons = [
    blockReason(verdict) ?? [],
    state === 'stale' ? (agent.internal.stale?.reason ?? []) : [],
    agent.status === 'standby' ? 'status: standby' : [],
    overlaps(ranking, verdict),
  ].flat();
  return { agent_id: agent.id, match_state: state, score: roundScore(score), reasons };
}

/** An agent that rules the need out is worth naming even when nothing else of it matches. */
function blockedAgents(index: RegistryIndex, ranking: Ranking, now: Date): Verdict[] {
  const hits = new Map(ranking.hits().map((hit) => [index.search.record(hit.doc).id, hit]));
  return index
    .agents()
    .flatMap((agent) => {
      const obstacle = isSuggestible(agent) ? obstacleOf(agent, ranking.prompt, now) : undefined;
      const hit = hits.get(agent.id) ?? { doc: UNMATCHED, score: 0, named: false };
      return obstacle?.state === 'blocked' ? { ...hit, agent, ...obstacle } : [];
    })
    .sort((a, b) => b.score - a.score);
}

/** Advises who should do a job and who should not. It runs nothing, and it can say no. */
export function route(index: RegistryIndex, need: string, now: Date, limit = 5): Route {
  checkQuery(need);
  const { threshold } = index.header.settings;
  const ranking = new Ranking(index.search, need, 'agent').asTask();
  const { found } = judge(index.search, ranking, { threshold, now, limit, accept: isSuggestible });
  const blocked = blockedAgents(index, ranking, now);

  const { startersOnly, partial } = index.header;
  const status = startersOnly
    ? 'no_registry'
    : found.some(({ state }) => state === 'credible')
      ? 'ok'
      : 'no_credible_match';
  const messages = partial.map((cause) => `The registry is partial: ${cause}`);
  if (status === 'no_registry')
    messages.unshift(
      'No agents are registered, so any candidates are the starters. "agent-registry init" registers yours.',
    );
  if (status === 'no_credible_match')
    messages.unshift(
      `No agent is a credible match: none that is fresh and free to do this scores ${threshold} or more.`,
    );
  if (found.some(({ state }) => state === 'stale'))
    messages.push('Stale agents are demoted. "agent-registry probe" verifies them again.');
  if (blocked.length > limit)
    messages.push(`${count(blocked.length - limit, 'more agent is', 'more agents are')} blocked.`);
  const entries = (verdicts: Verdict[]): RouteEntry[] =>
    verdicts.slice(0, limit).map((verdict) => toEntry(ranking, verdict));
  return { status, need, candidates: entries(found), blocked: entries(blocked), messages };
}
