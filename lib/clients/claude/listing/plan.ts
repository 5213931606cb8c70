// Decides what Claude is told of each agent and skill, within one budget for both.
import { type IndexedAgent, isSuggestible } from '../../../catalog/record.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { sum } from '../../../store/resolve/totals.ts';
import type { Usage } from '../../../store/state/usage.ts';
import type { Hiding, Item } from '../mod/protocol.ts';
import { asCallable } from './callable.ts';
import { isNamed, labelOf, largestFirst, namesText } from './names.ts';

/** Up to this many skills are left in the listing as they are. */
export const HANDFUL = 8;
/** The most used skills keep their descriptions: at most this many, in at most this share of the budget. */
const FAVOURITES = 10;
const FAVOURITES_SHARE = 0.25;
/** The most categories that get a line of their own. */
const MOST_LABELS = 40;
/** Where every name fits, the categories' own names may add this many characters. */
const LABEL_CHARS = 250;
/** A list that cannot be whole needs the search tool anyway, so it takes only this share of a large budget. */
const PARTIAL_SHARE = 2 / 3;
const SMALL_BUDGET = 8000;
/** What a line's count takes, such as ` (+120 more)`. */
const COUNT_CHARS = 14;

export interface Plan {
  items: Item[];
  labels: number;
}

export interface PlanOptions {
  hiding: Hiding;
  budget: number;
  /** The CLI, where Claude has no search tool. */
  command?: string;
  /** By uid. It is read only when it would change something. */
  usage(): Map<string, Usage>;
}

/** Whether the `skills` setting is on, and there are enough skills to be worth unlisting. */
export function unlistsSkills(index: RegistryIndex): boolean {
  return (
    index.header.settings.skills &&
    index.agents('skill').filter(({ internal }) => internal.listingBytes > 0).length > HANDFUL
  );
}

function toItem(agent: IndexedAgent, mayUnlist: boolean, mayDrop: boolean): Item {
  const { id, kind, category, mode, pinned, excluded, internal } = agent;
  const listed = kind === 'skill' || internal.native ? internal.listed : undefined;
  const staysListed = listed && !(excluded && mayDrop) && (pinned || !mayUnlist);
  const show = staysListed ? 'entry' : isSuggestible(agent) ? 'name' : 'nothing';
  const moved = mode === 'move' && !listed ? agent.content_hash.slice(0, 12) : undefined;
  const entry = show === 'entry' && mayUnlist ? internal.entry : undefined;
  return {
    ...asCallable(agent),
    id,
    label: labelOf(id, category),
    show,
    listed,
    moved,
    entry,
    lines: internal.lines,
    runsAs: internal.runsAs,
  };
}

/** The largest number up to `most` that fits, or 0. */
function largestFitting(most: number, fits: (n: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The most used first; among equals, a turn for each category, so that a tight budget still shows the range. */
function byImportance(items: Item[], usage: Map<string, Usage>): Item[] {
  const turns = [...Map.groupBy(items, (item) => `${item.kind} ${item.label}`).values()].flatMap((group) =>
    group.map((item, turn) => ({ item, turn, ...usage.get(item.uid) })),
  );
  return turns
    .sort((a, b) => (b.used ?? 0) - (a.used ?? 0) || (b.suggested ?? 0) - (a.suggested ?? 0) || a.turn - b.turn)
    .map(({ item }) => item);
}

/** A skill may trigger on a situation that no prompt states, and only its description tells Claude so. */
function keepFavourites(items: Item[], skills: IndexedAgent[], { budget, usage }: PlanOptions): number {
  const candidates = items.filter(({ kind, show }) => kind === 'skill' && show === 'name');
  if (candidates.length === 0) return 0;
  const entries = new Map(skills.map(({ internal }) => [internal.uid, internal.entry ?? '']));
  let spent = 0;
  for (const item of byImportance(
    candidates.filter(({ uid }) => usage().get(uid)?.used),
    usage(),
  ).slice(0, FAVOURITES)) {
    const entry = entries.get(item.uid) ?? '';
    if (spent + entry.length > budget * FAVOURITES_SHARE) continue;
    Object.assign(item, { show: 'entry', entry });
    spent += entry.length + 1;
  }
  return spent;
}

/** How many of the largest categories of each kind can have a line, in about this many characters. */
function labelsWithin(items: Item[], room: number, extra: number): number {
  const kinds = [...Map.groupBy(items, ({ kind }) => kind).values()].map(largestFirst);
  const cost = (labels: number): number =>
    sum(
      kinds.flatMap((groups) => groups.slice(0, labels)),
      ([label]) => label.length + extra,
    );
  return largestFitting(
    Math.min(MOST_LABELS, Math.max(0, ...kinds.map(({ length }) => length))),
    (labels) => cost(labels) <= room,
  );
}

/** Small categories merge first; then the least used names become counts. Returns how many categories keep a line. */
function fitNames(items: Item[], budget: number, { command, usage }: PlanOptions): number {
  const named = items.filter(isNamed);
  const size = (labels: number): number =>
    namesText(named, 'agent', { labels, command }).length + namesText(named, 'skill', { labels, command }).length;
  const spare = named.length > budget ? -1 : budget - size(0);
  if (spare >= 0) return labelsWithin(named, Math.min(spare, LABEL_CHARS), 1);

  const room = Math.min(budget, Math.max(SMALL_BUDGET, budget * PARTIAL_SHARE));
  for (const item of named) item.show = 'count';
  const labels = labelsWithin(named, (room - size(0)) / 2, COUNT_CHARS);
  let left = room - size(labels);
  if (left < 0) for (const item of named) item.show = 'nothing';
  // A name never takes more than its id and a space, and less where a prefix is said once. So a second pass fills up.
  const waiting = byImportance(named, usage());
  for (let pass = 0; pass < 2; pass++, left = room - size(labels)) {
    for (const item of waiting.filter(({ show }) => show === 'count')) {
      left -= item.id.length + 1;
      if (left < 0) break;
      item.show = 'name';
    }
  }
  return labels;
}

/** Descriptions for the pinned and for the most used skills; then names; then categories with counts. */
export function planListing(index: RegistryIndex, options: PlanOptions): Plan {
  const { hiding, budget } = options;
  const skills = index.agents('skill').filter(({ internal }) => internal.listed && !internal.conditional);
  const hidesSkills = hiding === 'listing' && unlistsSkills(index);
  const items = [
    ...index.agents().map((agent) => toItem(agent, hiding !== 'none', hiding !== 'none')),
    ...skills.map((skill) => toItem(skill, hidesSkills && skill.internal.entry !== undefined, hiding === 'listing')),
  ];
  const labels = fitNames(items, budget - keepFavourites(items, skills, options), options);
  return { items, labels };
}
