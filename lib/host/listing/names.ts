import { type IndexedAgent, isSuggestible } from '../../agent/record.ts';
import type { Context } from '../../platform/context.ts';
import { shortCommand } from '../../platform/shell.ts';
import { clip, count } from '../../platform/text.ts';
import { byCategory } from '../../store/resolve/totals.ts';
import { countUsage, type Usage } from '../../store/state/usage.ts';

const OTHER = 'other';
/** The most categories that a tight budget gives counts for. */
const MOST_CATEGORIES = 40;
/** Where every name fits, the categories' own names may add this share, or this many characters if that is more. */
const LABEL_SHARE = 0.1;
const LABEL_CHARS = 400;

function intro(total: number, command: string): string {
  return (
    `Agent Registry holds ${count(total, 'more agent')}, left out of the Agent tool's list to save context. Each name below works as ` +
    `subagent_type. In Bash, \`${command} search "<need>"\` finds one by what it does.`
  );
}

/** A category's name is a folder's, and so the user's text. */
const label = (category: string): string => clip(category.replace(/[<>:]/g, ' '), 40);

function renderLines(agents: IndexedAgent[], shown: Set<IndexedAgent>, categories: number): string {
  const groups = byCategory(agents);
  const named = new Set(
    groups
      .toSorted((a, b) => b[1].length - a[1].length)
      .slice(0, categories)
      .map(([name]) => name),
  );
  const rest = groups.filter(([name]) => !named.has(name)).flatMap(([, group]) => group);
  const lines = [
    ...groups.filter(([name]) => named.has(name)),
    ...(rest.length > 0 ? [[OTHER, rest] as const] : []),
  ].map(([name, group]) => {
    const ids = group.filter((agent) => shown.has(agent)).map((agent) => agent.id);
    const more = group.length - ids.length;
    return `${label(name)}: ${[...ids, ...(more > 0 ? [ids.length > 0 ? `(+${more} more)` : `(${count(more, 'agent')})`] : [])].join(' ')}`;
  });
  return lines.join('\n');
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
function byImportance(agents: IndexedAgent[], usage: Map<string, Usage>): IndexedAgent[] {
  const places = byCategory(agents).flatMap(([, group]) =>
    group.map((agent, turn) => ({ agent, turn, ...usage.get(agent.internal.uid) })),
  );
  return places
    .sort((a, b) => (b.used ?? 0) - (a.used ?? 0) || (b.suggested ?? 0) - (a.suggested ?? 0) || a.turn - b.turn)
    .map(({ agent }) => agent);
}

/** The agents that Claude would not otherwise know of. `hiding`: the mod keeps loaded ones out of the listing. */
export function unlistedAgents(agents: IndexedAgent[], hiding: boolean): IndexedAgent[] {
  return agents.filter((agent) => isSuggestible(agent) && !(agent.internal.listed && (agent.pinned || !hiding)));
}

/** Names by category, within the budget. Small categories merge first; then the least used names become counts. */
export function namesText(agents: IndexedAgent[], budget: number, context: Context): string {
  if (agents.length === 0 || budget === 0) return '';
  const head = intro(agents.length, shortCommand(context));
  const render = (shown: Set<IndexedAgent>, categories: number): string =>
    `${head}\n${renderLines(agents, shown, categories)}`;
  const everyone = new Set(agents);
  const total = new Set(agents.map((agent) => agent.category)).size;
  const fits = (shown: Set<IndexedAgent>, categories: number): boolean => render(shown, categories).length <= budget;
  const bare = render(everyone, 0).length;
  if (bare <= budget) {
    const room = Math.min(budget, bare + Math.max(LABEL_CHARS, bare * LABEL_SHARE));
    return render(
      everyone,
      largestFitting(total, (n) => render(everyone, n).length <= room),
    );
  }

  const nobody = new Set<IndexedAgent>();
  if (!fits(nobody, 0)) return '';
  const categories = largestFitting(
    Math.min(total, MOST_CATEGORIES),
    (n) => render(nobody, n).length <= (budget + head.length) / 2,
  );
  const ranked = byImportance(agents, countUsage(context));
  const names = largestFitting(Math.min(agents.length, budget), (n) => fits(new Set(ranked.slice(0, n)), categories));
  return render(new Set(ranked.slice(0, names)), categories);
}
