import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IndexedAgent } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { estimateTokens } from '../../platform/text.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { requestBytes } from '../../store/resolve/listing-entry.ts';
import { sum } from '../../store/resolve/totals.ts';
import { lastStart } from '../hooks/conversation.ts';
import { suggestionText } from '../hooks/suggestion.ts';
import { namesText, unlistedAgents } from './names.ts';

export interface Cost {
  bytes: number;
  token_estimate: number;
}

/** Per request, and all of it estimated. Only listing text counts: an agent's body was never sent. */
export interface Savings {
  /** Whether the mod was there in the latest conversation. Without it, only moved agents leave the listing. */
  mod: 'loaded' | 'absent' | 'unknown';
  /** What Claude Code would list of the registered agents without us. */
  listing: Cost;
  /** What it still lists of them. */
  still_listed: Cost;
  skill: Cost;
  catalog: Cost;
  net_saving: Cost;
  /** A full suggestion. Each one stays for the rest of its conversation, and is not in `net_saving`. */
  per_suggestion: Cost;
}

/** What the client puts around a hook's context. */
const frame = (event: string, text: string): string => (text ? `${event} hook additional context: ${text}\n\n` : '');
const costOf = (text: string): Cost => ({ bytes: requestBytes(text), token_estimate: estimateTokens(text) });

function listingCost(agents: IndexedAgent[]): Cost {
  return {
    bytes: sum(agents, ({ internal }) => internal.listingBytes),
    token_estimate: sum(agents, (agent) => agent.listing_token_estimate),
  };
}

function skillLine(context: Context): string {
  const description = /^description: (.*)$/m.exec(readFileSync(join(context.packageRoot, 'SKILL.md'), 'utf8'))?.[1];
  return `- agent-registry: ${description}\n`;
}

export function estimateSavings(index: RegistryIndex, context: Context): Savings {
  const start = lastStart(context);
  const mod = start ? (start.mod ? 'loaded' : 'absent') : 'unknown';
  const hiding = mod !== 'absent';
  const agents = index.agents();
  const charged = agents.filter(({ internal }) => internal.listingBytes > 0);
  const listing = listingCost(charged);
  const still_listed = listingCost(charged.filter(({ pinned, internal }) => internal.listed && (pinned || !hiding)));
  // An imported agent was never listed, so pinning it is a cost of ours.
  const pins = agents.filter(({ pinned, internal }) => pinned && internal.listed && internal.listingBytes === 0);
  still_listed.token_estimate += sum(pins, (agent) => agent.listing_token_estimate);
  still_listed.bytes += sum(pins, (agent) => agent.listing_token_estimate * 4);

  const catalogue = namesText(unlistedAgents(agents, hiding), index.header.settings.catalog_budget, context);
  const [skill, catalog] = [costOf(skillLine(context)), costOf(frame('SessionStart', catalogue))];
  const net = (unit: keyof Cost): number => listing[unit] - still_listed[unit] - skill[unit] - catalog[unit];
  const sample = agents.slice(0, index.header.settings.suggestions).map((agent) => ({ agent, score: 1 }));
  return {
    ...{ mod, listing, still_listed, skill, catalog },
    net_saving: { bytes: net('bytes'), token_estimate: net('token_estimate') },
    per_suggestion: costOf(frame('UserPromptSubmit', sample.length > 0 ? suggestionText(sample, context) : '')),
  };
}
