// The names that stand in for the entries that lose their descriptions.
import type { Kind } from '../catalog/record.ts';
import { clip, compareText, count, plainLine } from '../platform/text.ts';

export interface Name {
  kind: Kind;
  name: string;
  category: string;
  /** There is no room for the name, so it only adds to a count. */
  isCounted?: boolean;
}

/** The sentences that say how to run one of a kind, and how to find one. */
export type Hints = Record<Kind, string>;

const KINDS: Kind[] = ['agent', 'skill'];
const ANY_NAME = ':*';
/** The most categories that get a line of their own, and the characters that their labels may take. */
const LABELS = { most: 40, chars: 250 };
/** What a line's count takes, such as ` (+120 more)`. */
const COUNT_CHARS = 14;
/** A list that cannot be whole needs the search tool anyway, so it takes only a share of a large budget. */
const PARTIAL = { share: 2 / 3, least: 8000 };

const prefixOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf(':')));

/** The start of a name's line: its prefix, as `plugin:*`, or else its category. */
function labelOf({ name, category }: Name): string {
  const prefix = prefixOf(name);
  return /^[^\s<>]+$/.test(prefix) ? prefix + ANY_NAME : `${clip(category.replace(/[<>:]/g, ' '), 40)}:`;
}

const quoted = (name: string): string =>
  /[\s<>"]|^$/.test(name) ? JSON.stringify(plainLine(name)).replaceAll('<', '\\u003c') : name;

function line(label: string, names: Name[]): string {
  const start = label.endsWith(ANY_NAME) ? label.length - 1 : 0;
  const shown = names.flatMap(({ name, isCounted }) => (isCounted ? [] : quoted(name.slice(start))));
  const more = names.length - shown.length;
  const rest = shown.length > 0 ? `(+${more} more)` : `(${count(more, names[0]?.kind ?? 'agent')})`;
  return [label, ...shown, ...(more > 0 ? [rest] : [])].join(' ');
}

type Group = [label: string, names: Name[]];

const largestFirst = (names: Name[]): Group[] =>
  [...Map.groupBy(names, labelOf)].sort(([a, one], [b, other]) => other.length - one.length || compareText(a, b));

/** The largest categories get a line each, while their labels fit in `labelChars`. The others share one. */
function lines(groups: Group[], labelChars: number): string[] {
  const [own, rest]: [Group[], Name[]] = [[], []];
  for (const [at, [label, names]] of groups.entries()) {
    const shown = names.filter(({ isCounted }) => !isCounted).length;
    // A prefix that is said once for several names pays for its own line.
    const isFree = label.endsWith(ANY_NAME) && shown > 1;
    if (!isFree) labelChars -= label.length + (shown < names.length ? COUNT_CHARS : 1);
    if (isFree || (labelChars >= 0 && at < LABELS.most && names.length > 1)) own.push([label, names]);
    else rest.push(...names);
  }
  own.sort(([a], [b]) => compareText(a, b));
  return [...own, ...(rest.length > 0 ? [['other:', rest] as Group] : [])].map((group) => line(...group));
}

function textOf(kind: Kind, groups: Group[], hints: Hints, labelChars: number): string {
  const total = groups.reduce((sum, [, names]) => sum + names.length, 0);
  if (total === 0) return '';
  const body = lines(groups, labelChars).join('\n');
  const prefixes = body.includes(`${ANY_NAME} `) ? ' Names after `p:*` start with `p:`.' : '';
  return `Agent Registry holds ${count(total, `more ${kind}`)}. ${hints[kind]}${prefixes}\n${body}`;
}

/** Among names of equal standing each category takes its turn, so that a tight budget still shows the range. */
export function inTurns<Item>(items: Item[], nameOf: (item: Item) => Name): Item[] {
  const turns = new Map<string, number>();
  const turnOf = (name: Name): number => {
    const key = name.kind + labelOf(name);
    turns.set(key, (turns.get(key) ?? 0) + 1);
    return turns.get(key) as number;
  };
  return items
    .map((item) => ({ item, turn: turnOf(nameOf(item)) }))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/**
 * The text for each kind, within one budget. `names` come in order of importance, and those that do not fit are marked
 * `isCounted`. The counts are given whatever the budget, so that nothing is out of reach.
 */
export function namesTexts(names: Name[], hints: Hints, budget: number): Record<Kind, string> {
  const sorted = names.toSorted((a, b) => compareText(a.name, b.name));
  const groups = KINDS.map((kind) => largestFirst(sorted.filter((name) => name.kind === kind)));
  const texts = (labelChars: number): string[] =>
    KINDS.map((kind, at) => textOf(kind, groups[at] ?? [], hints, labelChars));
  const size = (labelChars: number): number => texts(labelChars).join('').length;
  const spare = names.length > budget ? -1 : budget - size(0);
  let labelChars = Math.min(spare, LABELS.chars) / 2;
  if (spare < 0) {
    const room = Math.min(budget, Math.max(PARTIAL.least, budget * PARTIAL.share));
    for (const name of names) name.isCounted = true;
    labelChars = (room - size(0)) / 6;
    // A name never takes more than itself and a space, and less where a prefix is said once. So a second pass fills up.
    for (let pass = 0; pass < 2; pass++) {
      let left = room - size(labelChars);
      for (const name of names.filter(({ isCounted }) => isCounted)) {
        left -= quoted(name.name).length + 1;
        if (left < 0) break;
        name.isCounted = false;
      }
    }
  }
  const [agent = '', skill = ''] = texts(labelChars);
  return { agent, skill };
}
