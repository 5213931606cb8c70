import { join } from 'node:path';
import { isSuggestible } from '../../../catalog/record.ts';
import type { Context } from '../../../platform/context.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { conversationPath } from '../../../platform/paths.ts';
import { shortCommand } from '../../../platform/shell.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { countUsage, type Usage } from '../../../store/state/usage.ts';
import { type Hiding, type Item, NOTE_VERSION, type Note, type Start } from '../mod/protocol.ts';
import { type Plan, planListing } from './plan.ts';

/** Our counts, and for skills also the client's own, which go back to before we were installed. */
function usageOf(index: RegistryIndex, context: Context): Map<string, Usage> {
  const usage = countUsage(context);
  if (!index.header.settings.skills) return usage;
  const clientFile = join(context.env.CLAUDE_CONFIG_DIR ? context.config : context.userDir, '.claude.json');
  const clients = asObject(readObject(clientFile).skillUsage);
  for (const { id, internal } of index.agents('skill')) {
    const { suggested = 0, used = 0 } = usage.get(internal.uid) ?? {};
    usage.set(internal.uid, { suggested, used: Math.max(used, Number(asObject(clients[id]).usageCount) || 0) });
  }
  return usage;
}

/** The plan for a conversation here. Pass `command` where Claude will have no search tool. */
export function planFor(
  index: RegistryIndex,
  context: Context,
  hiding: Hiding,
  more: { command?: string; most?: number } = {},
): Plan {
  let usage: Map<string, Usage> | undefined;
  const budget = Math.min(index.header.settings.catalog_budget, more.most ?? Number.POSITIVE_INFINITY);
  return planListing(index, {
    hiding,
    budget,
    command: more.command,
    usage: () => (usage ??= usageOf(index, context)),
  });
}

/** Whether anything that Claude may be offered lacks a description in the listings. */
export function needsSearch(index: RegistryIndex, { items }: Plan, hiding: Hiding): boolean {
  const described = new Set(items.filter(({ show }) => show === 'entry').map(({ uid }) => uid));
  // Where the skills' listing is not ours to rewrite, the client itself may have dropped descriptions.
  const mayLackSkills = hiding !== 'listing' && index.header.settings.skills && index.count('skill') > 0;
  const kinds = index.header.settings.skills ? 'all' : 'agent';
  return (
    mayLackSkills || index.agents(kinds).some((agent) => isSuggestible(agent) && !described.has(agent.internal.uid))
  );
}

/** The mod needs no more than a count of the stored agents that go unnamed, and there may be tens of thousands. */
function compact(items: Item[]): Item[] {
  const isNeeded = ({ listed, moved, show }: Item): boolean => Boolean(listed || moved) || show === 'name';
  const counted = items.filter((item) => !isNeeded(item) && item.show === 'count');
  const groups = Map.groupBy(counted, (item) => `${item.scope} ${item.label}`).values();
  return [...items.filter(isNeeded), ...groups.map((group) => ({ ...(group[0] as Item), weight: group.length }))];
}

export function buildNote(
  index: RegistryIndex,
  context: Context,
  conversation: string,
  hiding: Hiding,
  start: Start,
): Note {
  const plan = planFor(index, context, hiding);
  return {
    version: NOTE_VERSION,
    items: compact(plan.items),
    labels: plan.labels,
    needsSearch: needsSearch(index, plan, hiding),
    command: shortCommand(context),
    enforce: index.header.settings.enforce,
    start,
    startPath: conversationPath(context, conversation, 'start'),
    suggestedPath: conversationPath(context, conversation, 'suggested'),
  };
}
