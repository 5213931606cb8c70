import type { Agent, IndexedAgent } from '../../catalog/record.ts';
import { compareText, count } from '../../platform/text.ts';

export interface Totals {
  total_agents: number;
  /** Estimated, for the whole files. */
  total_tokens: number;
  /** Estimated, for their lines in a listing. */
  listing_tokens: number;
  categories: Record<string, number>;
}

/** The size of a text inside a request, which is JSON. */
export function requestBytes(text: string): number {
  return Buffer.byteLength(JSON.stringify(text)) - 2;
}

export function sum<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** The estimated tokens that Claude Code would spend on listing these. A file that loses its name costs none. */
export function listingTokens(agents: IndexedAgent[]): number {
  return sum(agents, (agent) => (agent.internal.listingBytes > 0 ? agent.listing_token_estimate : 0));
}

export function byCategory<T extends { category: string }>(items: T[]): [string, T[]][] {
  return [...Map.groupBy(items, (item) => item.category)].sort(([a], [b]) => compareText(a, b));
}

export function totalsOf(agents: Agent[]): Totals {
  return {
    total_agents: agents.length,
    total_tokens: sum(agents, (agent) => agent.token_estimate),
    listing_tokens: sum(agents, (agent) => agent.listing_token_estimate),
    categories: Object.fromEntries(byCategory(agents).map(([category, group]) => [category, group.length])),
  };
}

/** Such as "3 agents and 1 skill". */
export function countByKind(agents: IndexedAgent[]): string {
  const parts = [...Map.groupBy(agents, ({ kind }) => kind)].map(([kind, group]) => count(group.length, kind));
  return parts.sort((a, b) => Number(a.includes('skill')) - Number(b.includes('skill'))).join(' and ');
}
