// The form of Claude Code's listings, and the words that Claude needs about them.
import { costOf, type Entry, isStored, lineCost, totalOf, type Wording } from '../../catalog/entry.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import type { HostListing } from '../client.ts';
import { SEARCH_TOOL } from './search-tool.ts';

/** What the client's budget for the skills' listing leaves after its own skills, with a window of a million tokens. */
export const SKILL_ROOM = 23_500;
const OWN_ENTRY =
  "- agent-registry: Finds the user's unlisted agents and skills. Use when a task needs a specialist, or to manage them.";

/** How the Agent tool compares a name that matches none exactly. */
export const looseName = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

export const WORDING: Wording = {
  runs: { agent: 'Each works as subagent_type.', skill: 'The Skill tool runs each, listed or not.' },
  headings: {
    agent: 'Agents, which the Agent tool runs as subagent_type:',
    skill: 'Skills, which the Skill tool runs:',
  },
  nameOf({ id, kind, internal: { listed } }) {
    const name = listed?.name ?? id;
    return kind === 'agent' && looseName(name) === looseName(id) ? id : name;
  },
};

/** Text from a file, as the client would put it in a listing. */
export const asListed = (text: string): string =>
  text.replace(/\s+/g, ' ').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

/** A skill's entry is `- name`, then perhaps ` (second name)`, then `: description` unless that was dropped. */
export function skillEntry(name: string, text: string, record?: IndexedAgent): Entry {
  const whole = text === `- ${name}` ? (record?.internal.entry ?? text) : text;
  const start = whole.indexOf(': ', name.length + 2);
  const [before, description] = start < 0 ? [`${whole}: `, ''] : [whole.slice(0, start + 2), whole.slice(start + 2)];
  return { kind: 'skill', name, text, before, description, after: '', record };
}

/** A generated file has a placeholder for a description, so its record gives the real one. */
export function agentEntry(name: string, given: string, after: string, record?: IndexedAgent): Entry {
  const before = `- ${name}: `;
  const entry: Entry = { kind: 'agent', name, text: before + given + after, before, description: given, after, record };
  if (record && looseName(record.id) === looseName(name)) entry.id = record.id;
  if (!record || !isStored(entry)) return entry;
  const description = given.length > 1 ? given : asListed(record.internal.brief);
  return { ...entry, description, native: recordedCost(record) };
}

function recordedCost({ internal: { listingBytes: bytes }, listing_token_estimate }: IndexedAgent) {
  return { bytes, token_estimate: bytes > 0 ? listing_token_estimate : 0 };
}

/** An agent's entry where the client's own text is not to hand. */
export function expectedAgent(name: string, description: string, record?: IndexedAgent): Entry {
  const entry = agentEntry(name, description, ` (Tools: ${record?.tools?.join(', ') || 'All tools'})`, record);
  return record ? { ...entry, native: recordedCost(record) } : entry;
}

/** The agents that the client has no file for here, and that would be in its listing if it had. */
export function unservedEntries(records: IndexedAgent[]): Entry[] {
  return records
    .filter(
      ({ mode, internal }) =>
        internal.unserved && !internal.denied && mode !== 'bundled' && (mode !== 'copy' || internal.standsIn),
    )
    .map((record) => ({ ...expectedAgent(record.id, '', record), text: '' }));
}

/** Past its budget the client drops descriptions, but never a name. */
export function withinRoom(skills: Entry[], room = SKILL_ROOM): Entry[] {
  const bare = skills.map((entry) => ({ ...entry, text: `- ${entry.name}` }));
  let left = room - totalOf(bare.map(({ text }) => lineCost(text))).bytes;
  return skills.map((entry, at) => {
    const more = lineCost(entry.text).bytes - lineCost(`- ${entry.name}`).bytes;
    if (more > left) return bare[at] as Entry;
    left -= more;
    return entry;
  });
}

export const claudeListing: HostListing = {
  get own() {
    return lineCost(OWN_ENTRY);
  },
  get options() {
    const { name, description, inputSchema } = SEARCH_TOOL;
    const tool = JSON.stringify({ name, description, input_schema: inputSchema });
    return { runs: WORDING.runs, search: { name, cost: totalOf([costOf(tool), this.own]) } };
  },
  // On version 2.1.358, the first messages of a home with nothing of the user's take 11.6 KB with -p, and 15.5 KB at a
  // terminal. The system prompt and tools take 39 to 76 KB, by the model.
  rest(baseBytes = 40_500) {
    const bytes = baseBytes + 13_500;
    return { bytes, token_estimate: Math.round(bytes / 4) };
  },
  expected(records, { unregistered }, skillRoom) {
    const agents = records.flatMap((record) => {
      const { listed, native, generated, brief } = record.internal;
      return listed && native ? expectedAgent(listed.name, generated && !record.pinned ? '-' : brief, record) : [];
    });
    const skills = records.flatMap((record) => {
      const { listed, entry, listingBytes } = record.internal;
      return listed && entry && listingBytes > 0 ? skillEntry(listed.name, entry, record) : [];
    });
    const others = { ...agentEntry('', 'Agents that are not registered', ''), native: unregistered };
    return [
      ...agents,
      ...unservedEntries(records.filter(({ internal }) => !internal.native)),
      ...(unregistered.bytes > 0 ? [others] : []),
      ...withinRoom(skills, skillRoom),
    ];
  },
};
