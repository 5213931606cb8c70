// Reads the entries out of the text of Claude Code's two listings, and writes the text again.
import { type Entry, lineCost } from '../../../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../../../catalog/record.ts';
import { BUILT_IN_AGENTS } from '../built-in.ts';
import { agentEntry, asListed, skillEntry } from '../form.ts';
import type { MenuCommand } from '../mod/protocol.ts';

/** A listing in parts. Its text is `head`, the entries with a line end between them, and `tail`. */
export interface Listing {
  kind: Kind;
  head: string;
  entries: Entry[];
  tail: string;
}

/** The index's record of what the client lists under a name. */
export type Finder = (kind: Kind, name: string) => IndexedAgent | undefined;

const AGENT_HEAD = /^(?:Available agent types|New agent types are now available) for the Agent tool:\n(?=- )/;
const SKILL_HEAD = /^The following skills are available for use with the Skill tool:\n\n(?=- )/;
const GONE = /agent types are no longer available:\n((?:- .*\n?)+)/;
const TOOLS = ' (Tools: ';
const MOST_NAME_CHARS = 300;

export function finderOf(records: IndexedAgent[]): Finder {
  const listed = records.filter(({ kind, internal }) => internal.listed && (kind === 'skill' || internal.native));
  const byName = new Map(listed.map((record) => [record.kind + record.internal.listed?.name, record]));
  return (kind, name) => byName.get(kind + name);
}

/** The name that an entry starts with. A name may itself hold a separator, so a known one goes before the shortest. */
function nameIn(text: string, separator: RegExp, isKnown: (name: string) => unknown): string | undefined {
  const line = text.slice(0, MOST_NAME_CHARS).split('\n', 1)[0] as string;
  const names = line.startsWith('- ') ? [...line.matchAll(separator)].map(({ index }) => line.slice(2, index)) : [];
  return names.find(isKnown) ?? names[0];
}

const depthOf = (text: string): number => text.split('(').length - text.split(')').length;

/** An agent's entry ends with its tools in brackets. Both they and the description may run over several lines. */
const isClosed = (text: string): boolean =>
  text.endsWith(')') && text.includes(TOOLS) && depthOf(text.slice(text.lastIndexOf(TOOLS))) <= 0;

function agentsIn(body: string, find: Finder): { entries: Entry[]; tail: string } | undefined {
  const end = body.indexOf('\n\n', body.lastIndexOf(TOOLS));
  const parts = (end < 0 ? body : body.slice(0, end)).split(/\n(?=- )/);
  const isKnown = (name: string): boolean => find('agent', name) !== undefined || BUILT_IN_AGENTS.includes(name);
  const entries: Entry[] = [];
  for (let at = 0; at < parts.length; ) {
    const name = nameIn(parts[at] as string, /: /g, isKnown);
    if (name === undefined) return undefined;
    const record = find('agent', name);
    const [first, through] = [at, (last: number): string => parts.slice(first, last).join('\n')];
    for (at++; !isClosed(through(at)); at++) {
      // It would take in another agent's entry, so there is no telling where it ends.
      if (
        at === parts.length ||
        (isClosed(parts[at] as string) && isKnown(nameIn(parts[at] as string, /: /g, isKnown) ?? ''))
      )
        return undefined;
    }
    // A description may hold a line that ends like an entry. Only the entry's exact size tells that from a stale index.
    const size = record?.internal.lines ? record.internal.listingBytes : 0;
    for (let last = at + 1; last <= parts.length && lineCost(through(last - 1)).bytes < size; last++) {
      if (lineCost(through(last)).bytes === size && isClosed(through(last))) at = last;
    }
    const text = through(at);
    const tools = text.lastIndexOf(TOOLS);
    if (tools < name.length + 4) return undefined;
    const builtIn = BUILT_IN_AGENTS.includes(name);
    entries.push({ ...agentEntry(name, text.slice(name.length + 4, tools), text.slice(tools), record), builtIn });
  }
  return { entries, tail: end < 0 ? '' : body.slice(end) };
}

/** The client writes a user's skill on one line. A built-in one may go on over more, which stay with it. */
function skillsIn(body: string, find: Finder, commands: MenuCommand[]): Entry[] {
  // The user's skill takes the name from a built-in command, though both are in this list.
  const ownLast = commands.toSorted((a, b) => Number(b.source === 'builtin') - Number(a.source === 'builtin'));
  const byName = new Map(ownLast.map((command) => [command.name, command]));
  const isKnown = (name: string): unknown => find('skill', name) ?? byName.get(name);
  return body.split(/\n(?=- )/).map((text) => {
    const name = nameIn(text, /: | \(|$/g, isKnown) ?? '';
    const second = /^ \((\S+)\)(?::|$)/.exec(text.slice(name.length + 2))?.[1];
    const command = byName.get(second ?? name) ?? byName.get(name);
    const record = command?.source === 'builtin' ? undefined : find('skill', name);
    const entry = skillEntry(name, text, record);
    const isBare = !text.includes(' ', name.length + 2);
    const builtIn = command?.source === 'builtin' || text.includes('\n') || !(command || record || second || isBare);
    const dropped = !record && isBare && command && !builtIn ? asListed(command.description) : '';
    return { ...entry, description: entry.description || dropped, builtIn };
  });
}

/** Undefined when the text is not in a form that we know. It is then left whole. */
export function parseListing(text: string, find: Finder, commands: MenuCommand[]): Listing | undefined {
  const [agentHead, skillHead] = [AGENT_HEAD.exec(text)?.[0], SKILL_HEAD.exec(text)?.[0]];
  if (skillHead)
    return {
      kind: 'skill',
      head: skillHead,
      entries: skillsIn(text.slice(skillHead.length), find, commands),
      tail: '',
    };
  const agents = agentHead && agentsIn(text.slice(agentHead.length), find);
  return agents ? { kind: 'agent', head: agentHead, ...agents } : undefined;
}

/** The agents that a later listing takes back. */
export const goneIn = (text: string): string[] => GONE.exec(text)?.[1]?.match(/(?<=^- ).*/gm) ?? [];

/** The listing with these entries, and then the names. Null when nothing is left to say. */
export function renderListing({ head, tail }: Listing, entries: string[], names: string): string | null {
  const parts = [entries.length > 0 ? head + entries.join('\n') : '', names];
  return (parts.filter(Boolean).join('\n\n') + tail).replace(/^\n+/, '') || null;
}
