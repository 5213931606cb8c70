// Turns the texts of one prompt's listings into shorter ones.
import { costOf, type Entry, type PlanOptions } from '../../../catalog/entry.ts';
import type { IndexedAgent } from '../../../catalog/record.ts';
import { needsSearch, type Plan, planListing } from '../../../conversation/plan.ts';
import type { Context } from '../../../platform/context.ts';
import type { IndexHeader } from '../../../store/index/registry-index.ts';
import { claudeListing, unservedEntries, WORDING } from '../form.ts';
import type { MenuCommand } from '../mod/protocol.ts';
import { finderOf, type Listing, parseListing, renderListing } from './listing-text.ts';

export interface Shortened {
  texts: (string | null)[];
  entries: Entry[];
  plan: Plan;
  options: PlanOptions;
  /** The listing of agents is whole, and Claude may call any. A main agent's `Agent(…)` list leaves out the general one. */
  callsAnyAgent: boolean;
}

const OWN_SKILL = /^(agent-registry:)?agent-registry$/;
/** An agent that the mod has registered for one call is listed from then on, though it goes by its own name. */
const REGISTERED = 'agent-registry:';
export const MOVED_HEADING = 'Skills that the Skill tool runs, whose listing has no room for them:';

export const optionsFor = (canSearch: boolean): PlanOptions =>
  canSearch ? claudeListing.options : { runs: WORDING.runs };

const isOurs = ({ kind, name }: Entry): boolean =>
  kind === 'skill' ? OWN_SKILL.test(name) : name.startsWith(REGISTERED);

const bytesOf = (text: string | null): number => costOf(text ?? '').bytes;

/**
 * On a model with a small window the client's listing of skills is little more than names. The descriptions that come
 * back then go where the agents' have made room, so that neither listing grows.
 */
function render(listings: (Listing | undefined)[], texts: string[], plan: Plan): (string | null)[] {
  const planned = new Map(plan.items.map((item) => [item.entry, item.text]));
  const names = { ...plan.names };
  const textOf = (entry: Entry): string =>
    planned.get(entry) ?? (entry.kind === 'skill' && needsSearch(plan) ? entry.text : '');
  const write = (listing: Listing, after: string): string | null =>
    renderListing(listing, listing.entries.map(textOf).filter(Boolean), after);
  const skillsAt = listings.findIndex((listing) => listing?.kind === 'skill');
  const skills = listings[skillsAt];
  if (skills && listings.some((listing) => listing?.kind === 'agent')) {
    const moved: string[] = [];
    for (const entry of skills.entries.filter((one) => textOf(one).length > one.text.length)) {
      if (bytesOf(write(skills, names.skill)) <= bytesOf(texts[skillsAt] ?? '')) break;
      moved.push(textOf(entry));
      planned.set(entry, '');
    }
    if (moved.length > 0) names.agent = `${names.agent}\n\n${MOVED_HEADING}\n${moved.join('\n')}`.trimStart();
  }
  return listings.map((listing, at) => {
    if (!listing) return texts[at] ?? null;
    const after = names[listing.kind];
    names[listing.kind] = '';
    return write(listing, after);
  });
}

export function shortenListings(
  { texts, commands, canSearch }: { texts: string[]; commands: MenuCommand[]; canSearch: boolean },
  records: IndexedAgent[],
  header: IndexHeader,
  context: Context,
): Shortened {
  const find = finderOf(records);
  const listings = texts.map((text) => parseListing(text, find, commands));
  const agents = listings.find((listing) => listing?.head.startsWith('Available'));
  const callsAnyAgent = agents?.entries.some(({ name }) => name === 'general-purpose') ?? false;
  const listed = new Set(agents?.entries.map(({ record }) => record));
  if (callsAnyAgent) agents?.entries.push(...unservedEntries(records.filter((record) => !listed.has(record))));
  const entries = listings.flatMap((listing) => listing?.entries ?? []).filter((entry) => !isOurs(entry));
  const options = optionsFor(canSearch);
  const plan = planListing(entries, header, context, options);
  return { texts: render(listings, texts, plan), entries, plan, options, callsAnyAgent };
}
