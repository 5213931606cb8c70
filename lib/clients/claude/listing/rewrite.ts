// Takes entries out of the text of Claude Code's listings. The mod imports this, so it is pure.
import { type Item, OUR_PREFIX } from '../mod/protocol.ts';

const AGENT_HEADING = /^(Available agent types|New agent types are now available) for the Agent tool:$/;
const SKILL_HEADING = /^The following skills are available for use with the Skill tool:$/;
const MOST_NAME_CHARS = 250;

/** How the last line of an agent's entry ends. Its description may have any lines before that. */
const endsEntry = (line = ''): boolean => line.endsWith(')') && line.includes('(Tools: ');

export interface Entry {
  name: string;
  text: string;
}

/** A listing in parts, which joined by line ends are its text again. */
export interface Listing {
  head: string[];
  entries: Entry[];
  tail: string[];
}

/** The name that a line starts with. A name may itself hold a separator, so one that we know goes before the shortest. */
function nameIn(line: string, separator: RegExp, known: Map<string, Item>): string | undefined {
  const first = line.startsWith('- ') ? line.search(separator) : -1;
  if (first < 0) return undefined;
  const shortest = line.slice(2, first);
  if (known.has(shortest)) return shortest;
  const names = [...line.slice(0, MOST_NAME_CHARS).matchAll(separator)].map(({ index }) => line.slice(2, index));
  return names.find((name) => known.has(name)) ?? shortest;
}

/** Undefined when the text is not in the form that we know. `known` are our items, by the client's name for each. */
export function parseAgentListing(text: string, known: Map<string, Item>): Listing | undefined {
  const lines = text.split('\n');
  if (!AGENT_HEADING.test(lines[0] ?? '')) return undefined;
  const entries: Entry[] = [];
  let at = 1;
  for (let name = nameIn(lines[at] ?? '', /: /g, known); name; name = nameIn(lines[at] ?? '', /: /g, known)) {
    // A description may itself hold a line that ends like an entry, so its known length is tried first.
    const expected = at + (known.get(name)?.lines ?? 1) - 1;
    let last = endsEntry(lines[expected]) ? expected : at;
    while (last < lines.length && !endsEntry(lines[last])) last++;
    if (last === lines.length) return undefined;
    entries.push({ name, text: lines.slice(at, last + 1).join('\n') });
    at = last + 1;
  }
  const isWhole = entries.length > 0 && !lines[at];
  return isWhole ? { head: lines.slice(0, 1), entries, tail: lines.slice(at) } : undefined;
}

/** The same for skills. Ours have one line each; a further line of a built-in one comes back as a nameless entry. */
export function parseSkillListing(text: string, known: Map<string, Item>): Listing | undefined {
  const lines = text.split('\n');
  if (!SKILL_HEADING.test(lines[0] ?? '') || lines[1] !== '') return undefined;
  const entries = lines.slice(2).map((line) => ({ name: nameIn(line, /: | \(|$/g, known) ?? '', text: line }));
  return { head: lines.slice(0, 2), entries, tail: [] };
}

/** Whether an entry leaves the listing: one of ours that is not kept, or a stored agent that the mod registered. */
export function isHidden(name: string, known: Map<string, Item>): boolean {
  return name.startsWith(OUR_PREFIX) || (known.get(name)?.show ?? 'entry') !== 'entry';
}

/** The listing with these entries, and then the names. Null when nothing is left to say. */
export function renderListing({ head, tail }: Listing, kept: string[], names: string): string | null {
  const parts = [
    ...(kept.length > 0 ? [...head, ...kept] : []),
    ...(names ? [kept.length > 0 ? `\n${names}` : names] : []),
  ];
  return [...parts, ...tail].join('\n').trim() || null;
}
