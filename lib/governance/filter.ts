import { type Agent, isOfKind, type KindChoice } from '../catalog/record.ts';
import type { Status, Tier } from '../catalog/tiers.ts';

export interface Filter {
  /** Default: `agent`. A slash command is a skill. */
  kind?: KindChoice;
  /** The agent's own domain, or a secondary or primary routing one. */
  domain?: string;
  tier?: Tier;
  capability?: string;
  status?: Status;
  /** Only the skills that this client loads, such as `codex`. */
  client?: string;
}

/** `03-Infrastructure`, a folder numbered to keep its order, is the domain `infrastructure`. */
export function domainKey(domain: string): string {
  return wordKey(domain.replace(/^\d+[-_. ]+(?=.)/, ''));
}

function wordKey(word: string): string {
  return word
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
}

export function domainsOf(agent: Agent): string[] {
  return [agent.domain, ...(agent.secondary_domains ?? []), ...(agent.routing?.primary_domains ?? [])];
}

export function matchesFilter(agent: Agent, { kind, domain, tier, capability, status, client }: Filter): boolean {
  return (
    isOfKind(agent, kind) &&
    (!domain || domainsOf(agent).map(domainKey).includes(domainKey(domain))) &&
    (!tier || agent.tier === tier) &&
    (!capability || (agent.capabilities ?? []).map(wordKey).includes(wordKey(capability))) &&
    (!client || agent.clients?.includes(client) === true) &&
    (!status || agent.status === status)
  );
}
