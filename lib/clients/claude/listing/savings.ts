import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { IndexedAgent } from '../../../catalog/record.ts';
import type { Context } from '../../../platform/context.ts';
import { shortCommand } from '../../../platform/shell.ts';
import { estimateTokens } from '../../../platform/text.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { requestBytes, sum } from '../../../store/resolve/totals.ts';
import { lastHiding } from '../hooks/conversation.ts';
import { suggestionText } from '../hooks/suggestion.ts';
import { type Hiding, SEARCH_TOOL, SEARCH_TOOL_SPEC } from '../mod/protocol.ts';
import { namesText } from './names.ts';
import { needsSearch, planFor } from './note.ts';
import type { Plan } from './plan.ts';

export interface Cost {
  bytes: number;
  token_estimate: number;
}

export interface KindSavings {
  /** How many have no description in the listing, and would have an entry there without us. */
  unlisted: number;
  listing: Cost;
  still_listed: Cost;
}

/** Per request, and all of it estimated. Only listing text counts: an agent's body was never sent. */
export interface Savings {
  /** Whether the mod was there in the latest conversation. Without it, only moved agents leave the listing. */
  mod: 'loaded' | 'absent' | 'unknown';
  /** The way of unlisting that these figures assume. */
  hiding: Hiding;
  /** What Claude Code would list of the user's agents and skills without us, registered or not. */
  listing: Cost;
  /** What it still lists of them. */
  still_listed: Cost;
  /** Our own skill's entry, and the search tool. */
  skill: Cost;
  /** The names that stand in for the unlisted entries. */
  catalog: Cost;
  net_saving: Cost;
  /** A full suggestion. Each one stays for the rest of its conversation, and is not in `net_saving`. */
  per_suggestion: Cost;
  by_kind: { agent: KindSavings; skill: KindSavings };
}

/** What the client's budget for the skills' listing leaves after its own skills, with a window of a million tokens. */
const SKILL_LISTING_BYTES = 23_500;

const costOf = (text: string): Cost => ({ bytes: requestBytes(text), token_estimate: estimateTokens(text) });
const total = (...costs: Cost[]): Cost => ({
  bytes: sum(costs, ({ bytes }) => bytes),
  token_estimate: sum(costs, (cost) => cost.token_estimate),
});
/** What the client puts around a hook's context. */
const frame = (event: string, text: string): string => (text ? `${event} hook additional context: ${text}\n\n` : '');

function entriesCost(agents: IndexedAgent[]): Cost {
  return {
    bytes: sum(agents, ({ internal }) => internal.listingBytes),
    token_estimate: sum(agents, (agent) => agent.listing_token_estimate),
  };
}

/** What the client would list of these skills. Past its budget it drops descriptions, but never a name. */
export function skillListingCost(skills: IndexedAgent[]): Cost {
  const listed = skills.filter(({ internal }) => internal.listingBytes > 0);
  const whole = entriesCost(listed);
  const names = requestBytes(listed.map(({ id }) => `- ${id}\n`).join(''));
  const bytes = Math.min(whole.bytes, Math.max(SKILL_LISTING_BYTES, names));
  return { bytes, token_estimate: Math.round((whole.token_estimate * bytes) / (whole.bytes || 1)) };
}

function agentSavings(index: RegistryIndex, kept: Set<string>): KindSavings {
  const agents = index.agents();
  const isKept = ({ internal }: IndexedAgent): boolean => kept.has(internal.uid);
  const charged = agents.filter(({ internal }) => internal.listingBytes > 0);
  // An imported agent was never listed, so pinning it is a cost of ours.
  const pins = sum(
    agents.filter((agent) => isKept(agent) && agent.internal.listingBytes === 0),
    (agent) => agent.listing_token_estimate,
  );
  const { unregistered } = index.header;
  return {
    unlisted: charged.filter((agent) => !isKept(agent)).length,
    listing: total(entriesCost(charged), unregistered),
    still_listed: total(entriesCost(charged.filter(isKept)), unregistered, { bytes: pins * 4, token_estimate: pins }),
  };
}

function skillSavings(index: RegistryIndex, kept: Set<string>): KindSavings {
  const charged = index.agents('skill').filter(({ internal }) => internal.listingBytes > 0);
  const still = charged.filter(({ internal }) => kept.has(internal.uid));
  return {
    unlisted: charged.length - still.length,
    listing: skillListingCost(charged),
    still_listed: skillListingCost(still),
  };
}

function ownText(context: Context, hasTool: boolean): Cost {
  const description = /^description: (.*)$/m.exec(readFileSync(join(context.packageRoot, 'SKILL.md'), 'utf8'))?.[1];
  const tool = hasTool ? JSON.stringify({ ...SEARCH_TOOL_SPEC, name: SEARCH_TOOL }) : '';
  return total(costOf(`- agent-registry: ${description}\n`), costOf(tool));
}

/** The one estimate behind the wizard, `stats` and the start line. `known` is how a conversation under way unlists. */
export function estimateSavings(
  index: RegistryIndex,
  context: Context,
  known?: { hiding: Hiding; plan?: Plan },
): Savings {
  const seen = known?.hiding ?? lastHiding(context);
  const hiding = seen ?? 'listing';
  const command = hiding === 'none' ? shortCommand(context) : undefined;
  const plan = known?.plan ?? planFor(index, context, hiding, { command });
  const kept = new Set(plan.items.filter(({ show }) => show === 'entry').map(({ uid }) => uid));
  const by_kind = { agent: agentSavings(index, kept), skill: skillSavings(index, kept) };
  const listing = total(by_kind.agent.listing, by_kind.skill.listing);
  const still_listed = total(by_kind.agent.still_listed, by_kind.skill.still_listed);
  const skill = ownText(context, hiding !== 'none' && needsSearch(index, plan, hiding));
  const names = (['agent', 'skill'] as const).map((kind) =>
    namesText(plan.items, kind, { labels: plan.labels, command }),
  );
  const catalog = costOf(hiding === 'listing' ? names.join('') : frame('SessionStart', names.join('')));
  const net = (unit: keyof Cost): number => listing[unit] - still_listed[unit] - skill[unit] - catalog[unit];
  const sample = index
    .agents('all')
    .slice(0, index.header.settings.suggestions)
    .map((agent) => ({ agent, score: 1 }));
  return {
    mod: seen === undefined ? 'unknown' : seen === 'none' ? 'absent' : 'loaded',
    ...{ hiding, listing, still_listed, skill, catalog },
    net_saving: { bytes: net('bytes'), token_estimate: net('token_estimate') },
    per_suggestion: costOf(frame('UserPromptSubmit', sample.length > 0 ? suggestionText(sample, context) : '')),
    by_kind,
  };
}
