// Plans a plugin's lists once for each conversation, and keeps the result, so that the prompt cache holds.
import { costOf, difference, type Entry, lineCost, type PlanOptions } from '../../catalog/entry.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { saveMeasured } from '../../conversation/measured.ts';
import { type Offer, savedOffer } from '../../conversation/offer.ts';
import { needsSearch, type Plan, planListing } from '../../conversation/plan.ts';
import { saveOffer } from '../../conversation/save-offer.ts';
import { conversationPath, readNote } from '../../conversation/state.ts';
import { catchUp, writePrivately } from '../../conversation/upkeep.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { digest } from '../../platform/paths.ts';
import { plainLine } from '../../platform/text.ts';
import type { RegistryIndex } from '../../store/index/registry-index.ts';
import { type Form, pathSuffix } from './form.ts';
import { type ListItem, type Lists, PROTOCOL_VERSION, type Replacements, SEARCH_TOOL } from './protocol.ts';

export interface Place {
  form: Form;
  index: RegistryIndex;
  context: Context;
}

interface Note {
  version: number;
  listing: Replacements;
  /** For each item, its record in the index, if it has one. */
  uids: (string | null)[];
}

const SEARCH = { name: SEARCH_TOOL.name, cost: costOf(JSON.stringify(SEARCH_TOOL)) };

const optionsOf = ({ runs }: Form, canSearch: boolean): PlanOptions => ({
  runs,
  search: canSearch ? SEARCH : undefined,
});

/** A skill is known by its file, whichever link the client took to it. */
export function entriesOf(items: ListItem[], { form, index }: Place): Entry[] {
  const skills = new Map(index.agents('skill').map((record) => [realOrSelf(record.path), record]));
  const agents = form.agents?.(index.agents('agent'));
  return items.map(({ kind, name, description, path = '', text, kept = '', stays }) => ({
    ...{ kind, name, description, text, builtIn: stays },
    before: `- ${name}: `,
    after: form.needsPaths ? pathSuffix(path) : '',
    native: difference(lineCost(text), costOf(kept)),
    record: kind === 'skill' ? skills.get(realOrSelf(path)) : agents?.get(name),
  }));
}

/** One line that cannot pass for another entry, or close the block that it stands in. */
const asLine = (text: string): string => plainLine(text).replaceAll('</', '&lt;/');

function listingOf(plan: Plan, items: ListItem[], form: Form): Replacements {
  const texts: Replacements['texts'] = {};
  for (const [kind, planned] of Map.groupBy(plan.items, ({ entry }) => entry.kind)) {
    if (planned.every(({ entry, text }) => entry.builtIn || text === entry.text)) continue;
    const lines = planned.flatMap(({ entry, text }) =>
      entry.builtIn || !text ? [] : text === entry.text ? text : asLine(text),
    );
    const named = items.filter((item, at) => item.kind === kind && plan.items[at]?.show === 'named');
    const text = [...lines, ...(plan.names[kind] ? [form.names(kind, plan, named)] : [])].join('\n');
    if (text.length < planned.reduce((sum, { entry }) => sum + entry.text.length, 0)) texts[kind] = text;
  }
  return { texts, needsSearch: needsSearch(plan) && Object.keys(texts).length > 0 };
}

/** Whether the entries would shrink by more than it costs to have their names twice. */
export function isWorthHiding(items: ListItem[], place: Place): boolean {
  const { form, index, context } = place;
  const plan = planListing(entriesOf(items, place), index.header, context, optionsOf(form, true));
  const gains = plan.items.map(
    ({ entry, text }, at) => entry.description.length - text.length - (items[at]?.kept?.length ?? 0),
  );
  return gains.reduce((sum, gain) => sum + gain, 0) > 2 * SEARCH.cost.bytes;
}

async function planAnew(id: string, lists: Lists, place: Place): Promise<{ note: Note; offer: Offer }> {
  const { items, canSearch, isSubagent } = lists;
  const { form, index, context } = place;
  if (!isSubagent) await catchUp(context);
  const [entries, options] = [entriesOf(items, place), optionsOf(form, canSearch)];
  const listing = listingOf(planListing(entries, index.header, context, options), items, form);
  const note = { version: PROTOCOL_VERSION, listing, uids: entries.map(({ record }) => record?.internal.uid ?? null) };
  // The client may load a skill from a folder where the index does not expect it to. Its description then has to do.
  const isExpected = ({ clients, excluded }: IndexedAgent): boolean => excluded || clients?.includes(form.id) !== false;
  const offered = entries.map(({ record, ...entry }) => ({
    ...entry,
    builtIn: false,
    record: record && isExpected(record) ? record : undefined,
  }));
  const offer = await saveOffer(index, context, id, { entries: offered, whole: ['agent', 'skill'] });
  writePrivately(conversationPath(context, id, 'json'), JSON.stringify(note));
  // A subagent is shown less, so its lists do not say what a conversation costs.
  if (!isSubagent) saveMeasured(index, context, form.id, { entries, options });
  return { note, offer };
}

/** It is planned again only when the client's own text changes, which breaks the cache anyway. */
export async function stableListing(
  lists: Lists,
  place: Place,
): Promise<{ listing: Replacements; offer: Offer; itemOf(record: IndexedAgent): ListItem | undefined }> {
  const { form, index, context } = place;
  const { conversation, items, canSearch } = lists;
  const shown = items.map(({ name, description, stays, path }) => [name, description, stays, form.needsPaths && path]);
  const id = `${conversation} ${digest(JSON.stringify([canSearch, shown]))}`;
  const saved = { note: readNote<Note>(context, id), offer: savedOffer(index, context, id) };
  const { note, offer } =
    saved.note?.version === PROTOCOL_VERSION && saved.offer
      ? { note: saved.note, offer: saved.offer }
      : await planAnew(id, lists, place);
  return {
    listing: note.listing,
    offer: { ...offer, client: form.id },
    itemOf: (record) =>
      items[note.uids.indexOf(record.internal.uid)] ??
      items.find(({ kind, name }) => kind === record.kind && name === record.id),
  };
}
