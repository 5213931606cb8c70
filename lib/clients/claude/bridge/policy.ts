// Answers the mod under an organisation's policy, where it sees the agents that the client offers and its commands, but
// not the text of the listings.
import { type Entry, type PlanOptions, wholeText } from '../../../catalog/entry.ts';
import { figuresOf } from '../../../conversation/figures.ts';
import { saveMeasured } from '../../../conversation/measured.ts';
import { needsSearch, type Plan, planListing } from '../../../conversation/plan.ts';
import { recalled } from '../../../conversation/recall.ts';
import { saveOffer } from '../../../conversation/save-offer.ts';
import { readNote, writeNote } from '../../../conversation/state.ts';
import type { Context } from '../../../platform/context.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import {
  asListed,
  claudeListing,
  expectedAgent,
  SKILL_ROOM,
  skillEntry,
  unservedEntries,
  withinRoom,
} from '../form.ts';
import { claudeHost } from '../host.ts';
import type { Answered, Asked, MenuSkills, Note, Offered } from '../mod/protocol.ts';
import { SEARCH_TOOL } from '../search-tool.ts';
import { finderOf } from './listing-text.ts';
import { unservedIn } from './listings.ts';
import { recordSaving, savingOf } from './saving.ts';
import { MOVED_HEADING, optionsFor } from './shorten.ts';

/** The client gives its listing of skills this many bytes for each token of the window, its own skills included. */
const BYTES_PER_TOKEN = 0.03;
const MILLION_TOKEN_BYTES = 30_000;
const OWN_SOURCES = ['userSettings', 'projectSettings', 'flagSettings', 'plugin'];

const roomIn = (window?: number): number | undefined =>
  window && window * BYTES_PER_TOKEN - (MILLION_TOKEN_BYTES - SKILL_ROOM);

const policyOptions = (canSearch: boolean): PlanOptions => ({
  ...optionsFor(canSearch),
  bareSkillsHint: `Skills that are listed by name alone run as the others do. ${SEARCH_TOOL.name} finds one.`,
});

/** By the name of its command, which is its `name` field where it has one. */
function skillEntries(index: RegistryIndex, { commands, window }: MenuSkills): Map<string, Entry> {
  const listed = index.agents('skill').filter(({ internal }) => internal.listed);
  const second = new Map(
    listed.flatMap((record) => record.internal.aliases?.map((name) => [name, record] as const) ?? []),
  );
  const find = finderOf(listed);
  const callable = commands
    .map((command) => ({ ...command, record: find('skill', command.name) ?? second.get(command.name) }))
    .filter(({ record }) => !record || record.internal.entry);
  const entries = callable.map(({ name, description, record }) => {
    const id = record?.internal.listed?.name ?? name;
    return skillEntry(id, record?.internal.entry ?? `- ${id}: ${asListed(description)}`, record);
  });
  return new Map(withinRoom(entries, roomIn(window)).map((entry, at) => [callable[at]?.name ?? '', entry]));
}

/** The organisation's agents and the built-in ones are never touched. */
function agentEntries(index: RegistryIndex, agents: Offered[]): Entry[] {
  const find = finderOf(index.agents());
  return agents.map(({ agent, description, source }) => {
    const builtIn = !OWN_SOURCES.includes(source) || agent.startsWith('agent-registry:');
    return { ...expectedAgent(agent, description, builtIn ? undefined : find('agent', agent)), builtIn };
  });
}

/** The skills of the working set whose descriptions the client's own budget drops, however short the others are. */
function withoutRoom({ items }: Plan, { window }: MenuSkills): string[] {
  const skills = items.filter(({ entry }) => entry.kind === 'skill');
  const planned = skills.map(({ entry, text }) => ({ ...entry, text }));
  const fitted = withinRoom(planned, roomIn(window));
  return skills.flatMap(({ text }, at) => (fitted[at]?.text === text ? [] : text));
}

/** A skill with `paths` is no command until it arrives, which is too late to ask about it. */
const disabledNames = (index: RegistryIndex): string[] =>
  index
    .agents('skill')
    .flatMap(({ excluded, internal: { listed, aliases = [] } }) =>
      excluded && listed ? [listed.name, ...aliases] : [],
    );

/** The client draws up its listing of skills before it offers an agent, so the agents are those that the index expects. */
export function planSkills(index: RegistryIndex, context: Context, skills: MenuSkills, canSearch: boolean) {
  const entries = skillEntries(index, skills);
  const agents = claudeListing.expected(index.agents(), index.header);
  const plan = planListing([...agents, ...entries.values()], index.header, context, policyOptions(canSearch));
  const planned = new Map(plan.items.map(({ entry, text }) => [entry, text]));
  // Once others are shorter, the client would have room for a description that it has dropped so far.
  const given = (entry: Entry): string => (needsSearch(plan) ? wholeText(entry) : entry.text);
  const changed = [...entries].filter(([, entry]) => planned.get(entry) !== given(entry));
  const descriptions = changed.map(([name, entry]) => [name, planned.get(entry)?.slice(entry.before.length) ?? '']);
  const hasUnknownSkills = [...entries.values()].some(({ record }) => !record);
  return {
    hasUnknownSkills,
    hasTool: needsSearch(plan),
    descriptions: Object.fromEntries([...disabledNames(index).map((name) => [name, '']), ...descriptions]) as Record<
      string,
      string
    >,
  };
}

const under = (heading: string, lines: string[]): string[] => (lines.length > 0 ? [heading, ...lines] : []);

async function planOffers(index: RegistryIndex, asked: Asked<'offers'>, context: Context) {
  const { session_id: conversation, isFirst, canSearch } = asked;
  const callsAnyAgent = isFirst && asked.agents.some(({ agent }) => agent === 'general-purpose');
  const unlisted = callsAnyAgent ? unservedIn(index) : [];
  const agents = [
    ...agentEntries(index, asked.agents),
    ...unservedEntries(unlisted.filter(({ internal }) => !internal.native)),
  ];
  const entries = [...agents, ...skillEntries(index, asked.skills).values()];
  await saveOffer(index, context, conversation, { entries, unlisted, whole: isFirst ? ['agent', 'skill'] : ['skill'] });
  const options = policyOptions(canSearch);
  const plan = planListing(isFirst ? entries : agents, index.header, context, options);
  // An agent's line cannot be changed, so one whose description is cut or given back is withheld and told with the names.
  const changed = plan.items.filter(({ entry, text }) => entry.kind === 'agent' && text !== entry.text);
  const described = changed.flatMap(({ text }) => text || []);
  const names = [
    ...under('More agent types for the Agent tool:', described),
    plan.names.agent,
    ...under(MOVED_HEADING, withoutRoom(plan, asked.skills)),
    plan.names.skill,
  ]
    .filter(Boolean)
    .join('\n');
  const withheld = changed.map(({ entry }) => entry.name);
  if (isFirst && canSearch) saveMeasured(index, context, claudeHost.id, { entries, options });
  return { withheld, names, saving: savingOf(index, figuresOf(plan, options, claudeListing.own)) };
}

export async function answerOffers(
  index: RegistryIndex,
  asked: Asked<'offers'>,
  context: Context,
): Promise<Answered<'offers'>> {
  const { session_id: conversation, isFirst, agents, skills, canSearch } = asked;
  const asking = { topic: 'offers', inputs: [agents, skills, canSearch], conversation };
  const work = () => planOffers(index, asked, context);
  const { withheld, names, saving } = await (isFirst ? recalled(index, context, asking, work) : work());
  const note = readNote<Note>(context, conversation);
  const earlier = isFirst ? undefined : note;
  await writeNote(context, conversation, {
    ...note,
    withheld: [...(earlier?.withheld ?? []), ...withheld],
    names: [earlier?.names, names].filter(Boolean).join('\n'),
  });
  if (isFirst) await recordSaving(context, conversation, saving);
  return { withheld, names, lines: isFirst ? saving.lines : [] };
}
