// Decides what the model is told of each entry that a client lists.

import {
  costOf,
  type Entry,
  isStored,
  lineCost,
  nativeCost,
  type PlanOptions,
  type SearchTool,
  wholeText,
} from '../catalog/entry.ts';
import type { Kind } from '../catalog/record.ts';
import { type Claim, chooseWorkingSet, type Standing } from '../catalog/working-set.ts';
import type { Context } from '../platform/context.ts';
import type { IndexHeader } from '../store/index/registry-index.ts';
import { sum } from '../store/resolve/totals.ts';
import { readUse, type UseLookup } from '../store/use/record.ts';
import { type Weighed, weigh } from './candidates.ts';
import { type Hints, inTurns, type Name, namesTexts } from './names.ts';

export type Show = 'described' | 'named' | 'counted' | 'disabled';

/** Why an entry is described: its claim on the working set, or why it is left as the client wrote it. */
export type Reason = Claim | 'small' | 'no_search' | 'built_in' | 'unregistered' | 'skills_off';

export interface Planned {
  entry: Entry;
  show: Show;
  reason?: Reason;
  /** What stands in the listing for it. Empty if it has left. */
  text: string;
}

export interface Plan {
  /** In the order of the entries. */
  items: Planned[];
  /** For each kind, what follows its entries. Where both are empty, the model needs no way to search. */
  names: Record<Kind, string>;
}

export interface Planning extends PlanOptions {
  /** In place of the saved record of use. */
  use?: UseLookup;
}

/** A set-up of up to this many characters is left alone. Past it, each one more takes one from the descriptions. */
export const SMALL_CHARS = 10_000;
const NO_NAMES = { agent: '', skill: '' };

/** The entry as it would be without us. A client may have dropped its description by itself. */
function untouched(entry: Entry, reason: Reason, restores = isStored(entry)): Planned {
  const text = restores ? wholeText(entry) : entry.text;
  return text === wholeText(entry) && entry.description
    ? { entry, text, show: 'described', reason }
    : { entry, text, show: 'named' };
}

/** The entries that the user's settings, or the client, settle before any budget. */
function settled(entry: Entry, { settings }: IndexHeader, unregistered: Set<string>): Planned | undefined {
  const { kind, name, record, builtIn } = entry;
  if (builtIn) return untouched(entry, 'built_in');
  if (record?.excluded) return { entry, show: 'disabled', text: '' };
  if (kind === 'skill' && !settings.skills) return untouched(entry, 'skills_off');
  return kind === 'agent' && !record && unregistered.has(name) ? untouched(entry, 'unregistered') : undefined;
}

const nameOf = ({ kind, name, id = name, record }: Entry): Name => ({
  kind,
  name: id,
  category: record?.category ?? 'general',
});

/** The most bytes that these entries may come to. */
const roomOf = (entries: Entry[]): number =>
  sum(entries, (entry) => Math.max(nativeCost(entry).bytes, isStored(entry) ? lineCost(entry.text).bytes : 0));

/** Those without a description, in the order in which they get a name: the used and the fitting first. */
function byImportance(standings: Standing<Weighed>[]): Entry[] {
  const hidden = standings.flatMap(({ item, claim }) => (claim ? [] : item));
  const tierOf = ({ use, stackFit = 0, isProjects, change }: Weighed): number =>
    use?.uses || isProjects || change ? 0 : 2 - Math.round(stackFit);
  const tiers = [...Map.groupBy(hidden, tierOf)].sort(([a], [b]) => a - b);
  return tiers.flatMap(([, tier]) => inTurns(tier, ({ entry }) => nameOf(entry)).map(({ entry }) => entry));
}

function withNames(standings: Standing<Weighed>[], hints: Hints, budget: number): Plan {
  const hidden = new Map(byImportance(standings).map((entry) => [entry, nameOf(entry)]));
  const names = namesTexts([...hidden.values()], hints, budget);
  const tooFew = new Set<Kind>();
  for (const kind of ['agent', 'skill'] as const) {
    const entries = [...hidden.keys()].filter((entry) => entry.kind === kind);
    // The sentences before the names can cost more than a few entries do.
    if (costOf(`\n\n${names[kind]}`).bytes >= roomOf(entries)) tooFew.add(kind);
  }
  const items = standings.map(({ item: { entry, described }, claim }): Planned => {
    if (claim && entry.description) return { entry, show: 'described', reason: claim, text: described() };
    if (claim || tooFew.has(entry.kind)) return untouched(entry, 'small', false);
    return { entry, show: hidden.get(entry)?.isCounted ? 'counted' : 'named', text: '' };
  });
  for (const kind of tooFew) names[kind] = '';
  return { items, names };
}

function withBareSkills(plan: Plan, { bareSkillsHint: hint }: Planning): Plan {
  if (!hint) return plan;
  const items = plan.items.map((item) =>
    item.entry.kind === 'skill' && !item.text ? { ...item, text: `- ${item.entry.name}` } : item,
  );
  return { items, names: { ...plan.names, skill: plan.names.skill && hint } };
}

/** The working set and the names, in no more bytes than the entries had. Undefined if that cannot be done. */
function shortened(
  entries: Entry[],
  header: IndexHeader,
  context: Context,
  options: Planning,
  search: SearchTool,
): Plan | undefined {
  const { description_budget: claims, catalog_budget: namesBudget } = header.settings;
  const { runs, use = readUse(context) } = options;
  const hints = { agent: `${runs.agent} ${search.name} finds one.`, skill: `${runs.skill} ${search.name} finds one.` };
  const weighed = weigh(entries, context, use);
  const room = roomOf(entries) - search.cost.bytes;
  let budget = { claims, room: 2 * SMALL_CHARS - sizeOf(entries) };
  // A client with a small window has dropped descriptions already, which leaves less to give back than the budget.
  for (;;) {
    const plan = withNames(chooseWorkingSet(weighed, budget, context.now().getTime()), hints, namesBudget);
    const chosen = plan.items.filter(({ show, reason }) => show === 'described' && reason !== 'pinned');
    const sent = withBareSkills(plan, options);
    const names = costOf(`\n\n${sent.names.agent}\n\n${sent.names.skill}`).bytes;
    const excess = sum(sent.items, ({ text }) => lineCost(text).bytes) + names - room;
    if (excess <= 0) return chosen.length > 0 || plan.items.some(({ text }) => !text) ? plan : undefined;
    const most = Math.min(
      Math.max(budget.claims, budget.room),
      sum(chosen, ({ text }) => text.length + 1),
    );
    if (most <= 0) return undefined;
    budget = { claims: Math.max(0, most - excess), room: Math.min(budget.room, most - excess) };
  }
}

/** In characters, with every description. */
const sizeOf = (entries: Entry[]): number =>
  sum(entries, (entry) => Math.max(wholeText(entry).length + 1, entry.native?.bytes ?? 0));

/**
 * Every entry goes out described, named, or counted and findable, unless the user disabled it. The result is never
 * larger than what the client would have sent without us.
 */
export function planListing(entries: Entry[], header: IndexHeader, context: Context, options: Planning): Plan {
  // Until the client has listed them, one entry with no name stands for them all.
  const unregistered = new Set(['', ...header.reserved]);
  const planned = new Map(entries.map((entry) => [entry, settled(entry, header, unregistered)]));
  const open = entries.filter((entry) => !planned.get(entry));
  const isSmall = sizeOf(open) <= Math.max(SMALL_CHARS, header.settings.description_budget);
  const { search } = options;
  const plan = isSmall || !search ? undefined : shortened(open, header, context, options, search);
  for (const item of plan?.items ?? []) planned.set(item.entry, item);
  const reason = isSmall || search ? 'small' : 'no_search';
  // Thousands of imported agents, which the client would never have listed, cannot all be described.
  const restores = (entry: Entry): boolean => isStored(entry) && (isSmall || nativeCost(entry).bytes > 0);
  const items = entries.map((entry) => planned.get(entry) ?? untouched(entry, reason, restores(entry)));
  return withBareSkills({ items, names: plan?.names ?? NO_NAMES }, options);
}

export const needsSearch = ({ names }: Plan): boolean => Boolean(names.agent || names.skill);
