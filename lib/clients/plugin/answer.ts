// Answers a plugin's questions.
import type { Wording } from '../../catalog/entry.ts';
import type { IndexedAgent } from '../../catalog/record.ts';
import { searchText } from '../../conversation/search-tool.ts';
import { namesOf, suggestFor } from '../../conversation/suggestion.ts';
import type { Context } from '../../platform/context.ts';
import { describeError, RegistryError } from '../../platform/errors.ts';
import { indexWithoutWaiting } from '../../store/index/current.ts';
import { clientName, recordUse } from '../../store/use/record.ts';
import { type Form, pathSuffix, suggestionWithin } from './form.ts';
import { entriesOf, isWorthHiding, type Place, stableListing } from './listing.ts';
import { type ListItem, PROTOCOL_VERSION, type Question, type Questions, type Request } from './protocol.ts';

type Answers = { [Name in Question]: (input: Questions[Name][0], place: Place) => Promise<Questions[Name][1]> };

function wordingOf(form: Form, itemOf: (record: IndexedAgent) => ListItem | undefined): Wording {
  return {
    ...form,
    nameOf: (record) => itemOf(record)?.name ?? record.id,
    suffixOf: (record) => (form.needsPaths ? pathSuffix(itemOf(record)?.path) : ''),
  };
}

const ANSWERS: Answers = {
  async prompt({ turn, ...lists }, place) {
    const { form, index, context } = place;
    const { listing, offer, itemOf } = await stableListing(lists, place);
    if (!turn) return { listing };
    const { conversation } = lists;
    const item = lists.items.find(({ kind, name }) => kind === 'skill' && turn.prompt === `/${name}`);
    if (item) await ANSWERS.used({ conversation, item }, place);
    const wording = wordingOf(form, itemOf);
    const hasRun = (record: IndexedAgent): boolean => turn.loaded.includes(wording.nameOf(record));
    const chosen = await suggestFor(offer, context, { ...turn, conversation, hasRun });
    if (chosen.length === 0) return { listing };
    const records = chosen.map(({ agent }) => agent);
    const names = namesOf(records.map((record) => ({ kind: record.kind, name: wording.nameOf(record) })));
    return {
      listing,
      suggestion: suggestionWithin(form.intro(records, wording.nameOf), chosen, wording),
      note: index.header.settings.suggestion_note ? `Agent Registry suggested ${names}` : undefined,
    };
  },

  worthHiding: async ({ items }, place) => isWorthHiding(items, place),

  async search({ query, ...lists }, place) {
    const { offer, itemOf } = await stableListing(lists, place);
    try {
      return searchText(offer, String(query ?? ''), wordingOf(place.form, itemOf), place.context.now());
    } catch (error) {
      return describeError(error);
    }
  },

  async used({ conversation, item }, place) {
    const record = entriesOf([item], place)[0]?.record;
    const name = record ? clientName(record) : item.name;
    await recordUse(place.context, [{ event: 'used', kind: item.kind, name, conversation }]);
  },
};

/** With no index yet there is no answer, and one is built in the background. */
export async function answerPlugin(form: Form, request: Request, context: Context): Promise<unknown> {
  if (request.version !== PROTOCOL_VERSION) throw new RegistryError('The plugin is from another release.');
  const { index } = await indexWithoutWaiting(context);
  return index && ANSWERS[request.question](request as never, { form, index, context });
}
