// Decides what Claude is told of each agent and skill, within one budget for both.
import { type IndexedAgent, isSuggestible } from '../../agent/record.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import type { Usage } from '../../store/state/usage.ts';
import type { Hiding, Item } from '../mod/protocol.ts';
import { asCallable } from './callable.ts';
import { isNamed, labelOf, namesText } from './names.ts';

/** Up to this many skills are left in the listing as they are. */
export const HANDFUL = 8;
/** The most used skills keep their descriptions: at most this many, in at most this share of the budget. */
const FAVOURITES = 10;
const FAVOURITES_SHARE = 0.25;
/** The most categories that a tight budget gives counts for. */
const MOST_LABELS = 40;
/** Where every name fits, the categories' own names may add this many characters. */
const LABEL_CHARS = 250;
/** A list that cannot be whole needs the search tool anyway, so it takes only this share of a large budget. */
const PARTIAL_SHARE = 2 / 3;
const SMALL_BUDGET = 8000;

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

/** Small categories merge first; then the least used names become counts. Returns how many categories keep a line. */
function fitNames(items: Item[], budget: number, { command, usage }: PlanOptions): number {
  const named = items.filter(isNamed);
  const size = (labels: number): number =>
    namesText(named, 'agent', { labels, command }).length + namesText(named, 'skill', { labels, command }).length;
  const groups = new Set(named.map(({ label }) => label)).size;
  const bare = size(0);
  if (bare <= budget) {
    const room = Math.min(budget, bare + LABEL_CHARS);
    return largestFitting(groups, (labels) => size(labels) <= room);
  }

  const room = Math.min(budget, Math.max(SMALL_BUDGET, budget * PARTIAL_SHARE));
  const ranked = byImportance(named, usage());
  const sizeWith = (names: number, labels: number): number => {
    for (const [at, item] of ranked.entries()) item.show = at < names ? 'name' : 'count';
    return size(labels);
  };
  const least = sizeWith(0, 0);
  const labels = largestFitting(Math.min(groups, MOST_LABELS), (n) => size(n) <= (room + least) / 2);
  sizeWith(
    largestFitting(Math.min(named.length, room), (n) => sizeWith(n, labels) <= room),
    labels,
  );
  if (least > room) for (const item of named) item.show = 'nothing';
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
