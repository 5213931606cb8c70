// The names that stand in for the unlisted entries. The mod imports this, so it is pure.
import type { Kind } from '../../../catalog/record.ts';
import { clip, compareText, count, plainLine } from '../../../platform/text.ts';
import { type Item, SEARCH_TOOL } from '../mod/protocol.ts';

const OTHER = 'other';
const ANY_NAME = ':*';

export interface NamesOptions {
  /** How many groups get a line of their own. The smaller ones share one. */
  labels: number;
  /** The CLI, where Claude has no search tool. */
  command?: string;
}

export const isNamed = ({ show }: Item): boolean => show === 'name' || show === 'count';
const total = (items: Item[]): number => items.reduce((sum, { weight = 1 }) => sum + weight, 0);
const prefixOf = (id: string): string => id.slice(0, Math.max(0, id.lastIndexOf(':')));

/** The start of an item's line: its id's prefix, as `plugin:*`, or else its category, which is a folder's name. */
export function labelOf(id: string, category: string): string {
  return prefixOf(id) ? plainLine(prefixOf(id)) + ANY_NAME : `${clip(category.replace(/[<>:]/g, ' '), 40)}:`;
}

function line(label: string, items: Item[]): string {
  const hasPrefix = label.endsWith(ANY_NAME);
  const names = items
    .filter(({ show }) => show === 'name')
    .map(({ id }) => (hasPrefix ? id.slice(id.lastIndexOf(':') + 1) : id))
    .map((name) => (/[\s<>]/.test(name) ? JSON.stringify(plainLine(name)).replaceAll('<', '\\u003c') : name));
  const more = total(items) - names.length;
  const rest = names.length > 0 ? `(+${more} more)` : `(${count(more, items[0]?.kind ?? 'agent')})`;
  return [label, ...names, ...(more > 0 ? [rest] : [])].join(' ');
}

/** The items by label. */
export function largestFirst(items: Item[]): [string, Item[]][] {
  const groups = [...Map.groupBy(items, ({ label }) => label)].map(([label, group]) => ({
    label,
    group,
    size: total(group),
  }));
  return groups
    .sort((a, b) => b.size - a.size || compareText(a.label, b.label))
    .map(({ label, group }) => [label, group]);
}

function lines(items: Item[], labels: number): string[] {
  const groups = largestFirst(items);
  const shown = (group: Item[]): number => group.filter(({ show }) => show === 'name').length;
  // A prefix on a line of its own is shorter than on each of its names, and no shorter for a single one.
  const hasLine = ([label, group]: [string, Item[]], at: number): boolean =>
    label.endsWith(ANY_NAME) ? shown(group) > 1 || (at < labels && total(group) > 1) : at < labels;
  const own = groups.filter(hasLine).sort(([a], [b]) => compareText(a, b));
  const rest = groups.filter((group, at) => !hasLine(group, at)).flatMap(([, group]) => group);
  return [...own.map(([label, group]) => line(label, group)), ...(rest.length > 0 ? [line(`${OTHER}:`, rest)] : [])];
}

/** How to find one by what it does. */
function searchHint(kind: Kind, command?: string): string {
  const flag = kind === 'skill' ? ' --kind skill' : '';
  return command ? `In Bash, \`${command} search "<need>"${flag}\` finds one.` : `${SEARCH_TOOL} finds one.`;
}

/** The unlisted ones of a kind, by category. Empty when there is none to name or count. */
export function namesText(all: Item[], kind: Kind, { labels, command }: NamesOptions): string {
  const items = all.filter((item) => item.kind === kind && isNamed(item));
  if (items.length === 0) return '';
  const body = lines(items, labels).join('\n');
  // Every byte here goes with every request.
  const intro = [
    `Agent Registry holds ${count(total(items), `more ${kind}`)}.`,
    kind === 'agent' ? 'Each works as subagent_type.' : 'The Skill tool runs each, listed or not.',
    body.includes(`${ANY_NAME} `) ? 'Names after `p:*` start with `p:`.' : [],
    searchHint(kind, command),
  ];
  return `${intro.flat().join(' ')}\n${body}`;
}
