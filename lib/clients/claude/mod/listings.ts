import type { Kind } from '../../../catalog/record.ts';
import { BUILT_IN_AGENTS } from '../built-in.ts';
import { namesText } from '../listing/names.ts';
import {
  type Entry,
  isHidden,
  type Listing,
  parseAgentListing,
  parseSkillListing,
  renderListing,
} from '../listing/rewrite.ts';
import type { Engine, On } from './api.ts';
import type { Conversation } from './conversation.ts';
import { type Item, OUR_PREFIX } from './protocol.ts';
import { refresh } from './update.ts';

const ONLY_LISTED = /Only names from the listing \(or that the user typed explicitly\) are valid\./;
const ALSO_OURS = 'Names that are listed, that Agent Registry gives or that the user typed are valid.';

function names(conversation: Conversation, kind: Kind, items: Item[]): string {
  const { note, hasSearchTool, canCall } = conversation;
  const options = { labels: note?.labels ?? 0, command: hasSearchTool ? undefined : note?.command };
  return namesText(items.filter(canCall), kind, options);
}

/** A file that was added during the conversation shows first in a listing. The index is brought up to date for it. */
async function catchUp($: Engine, conversation: Conversation, kind: Kind, listing?: Listing): Promise<void> {
  const loaded = conversation.loaded[`${kind}s`];
  const isNew = ({ name, text }: Entry): boolean =>
    text.startsWith(`- ${name}: `) &&
    !loaded.has(name) &&
    !BUILT_IN_AGENTS.includes(name) &&
    !name.startsWith(OUR_PREFIX);
  if (listing?.entries.some(isNew)) await refresh($, conversation);
}

function rewriteAgents(conversation: Conversation, text: string, isSubagents: boolean): string | null {
  const known = conversation.listed.agent;
  const listing = parseAgentListing(text, known);
  if (!listing) return text;
  const { entries, head } = listing;
  const kept = entries.filter(({ name }) => !isHidden(name, known)).map((entry) => entry.text);
  const listedNames = new Set(entries.map(({ name }) => name));
  // A subagent can call a stored agent only once the mod has registered it.
  const reaches = (item: Item): boolean =>
    !isSubagents || listedNames.has(conversation.registered.get(item.uid)?.type ?? '');
  const isFirst = head[0]?.startsWith('Available') === true;
  // One that the client has not loaded, or not yet, runs from the store.
  const isStored = ({ listed }: Item): boolean => !listed || !conversation.loaded.agents.has(listed.name);
  const items = conversation.items.filter(
    (item) => listedNames.has(item.listed?.name ?? '') || (isFirst && isStored(item) && reaches(item)),
  );
  const added = names(conversation, 'agent', items);
  return kept.length === entries.length && !added ? text : renderListing(listing, kept, added);
}

async function rewriteSkills($: Engine, conversation: Conversation, text: string): Promise<string | null> {
  const known = conversation.listed.skill;
  const listing = parseSkillListing(text, known);
  if (!listing?.entries.some(({ name }) => isHidden(name, known))) return text;
  const kept = listing.entries.filter(({ name }) => !isHidden(name, known));
  // The client spent its budget before we were asked, so an entry that stays may have lost its description.
  const isBare = ({ name, text: entry }: Entry): boolean => entry === `- ${name}` && !known.has(name);
  const commands = kept.some(isBare) ? await $.command.list() : [];
  const overrides = commands.length > 0 ? (await $.settings.read()).skillOverrides : undefined;
  const whole = (entry: Entry): string => {
    const wasDropped = isBare(entry) && overrides?.[entry.name] !== 'name-only';
    const description = wasDropped && commands.find(({ name }) => name === entry.name)?.description;
    return known.get(entry.name)?.entry ?? (description ? `${entry.text}: ${description}` : entry.text);
  };
  const hidden = listing.entries.flatMap(({ name }) => known.get(name) ?? []);
  return renderListing(listing, kept.map(whole), names(conversation, 'skill', hidden));
}

/** Unlists by changing the listings' text, and nothing else. The client still loads, checks and runs every one. */
export function hookListings(on: On, conversation: Conversation): void {
  on('prompt.attachment', { type: 'agent_listing_delta' }, async ($, e, next) => {
    if (conversation.hiding !== 'listing') return next(e);
    if (e.text.startsWith('New'))
      await catchUp($, conversation, 'agent', parseAgentListing(e.text, conversation.listed.agent));
    const text = rewriteAgents(conversation, e.text, e.agentId !== undefined);
    if (!e.agentId) conversation.listingChars ??= [e.text.length, text?.length ?? 0];
    return text === null ? { text } : next({ ...e, text });
  });

  on('prompt.attachment', { type: 'skill_listing' }, async ($, e, next) => {
    if (conversation.hiding !== 'listing') return next(e);
    if (!e.agentId && conversation.hasListedSkills)
      await catchUp($, conversation, 'skill', parseSkillListing(e.text, conversation.listed.skill));
    if (!e.agentId) conversation.hasListedSkills = true;
    const text = await rewriteSkills($, conversation, e.text);
    return text === null ? { text } : next({ ...e, text });
  });

  on('tool.describe', { tool: 'Skill' }, async (_, e, next) => {
    const said = await next(e);
    return conversation.hidesSkills ? { ...said, description: said.description.replace(ONLY_LISTED, ALSO_OURS) } : said;
  });
}
