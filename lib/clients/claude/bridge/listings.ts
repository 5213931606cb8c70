// Answers the mod when the client has made its listings.
import { lineCost, totalOf, wholeText } from '../../../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../../../catalog/record.ts';
import { figuresOf } from '../../../conversation/figures.ts';
import { noteLatest, saveMeasured } from '../../../conversation/measured.ts';
import { savedOffer } from '../../../conversation/offer.ts';
import { needsSearch } from '../../../conversation/plan.ts';
import { recalled } from '../../../conversation/recall.ts';
import { saveOffer } from '../../../conversation/save-offer.ts';
import { writeNote } from '../../../conversation/state.ts';
import type { Context } from '../../../platform/context.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { suggestionFor } from '../hooks/suggestion.ts';
import { claudeHost } from '../host.ts';
import type { Answered, Asked } from '../mod/protocol.ts';
import { goneIn } from './listing-text.ts';
import { recordSaving, savingOf } from './saving.ts';
import { type Shortened, shortenListings } from './shorten.ts';

/** The mod runs these when they are called, such as the starters. */
export const unservedIn = (index: RegistryIndex): IndexedAgent[] =>
  index.agents().filter(({ internal }) => internal.unserved);

/** Keeps what the client listed, for `stats` and the other figures. */
function keepMeasure(index: RegistryIndex, context: Context, { entries, options }: Shortened, model: string): void {
  saveMeasured(index, context, claudeHost.id, { entries, options, model });
  const skills = entries.filter(({ kind, builtIn }) => kind === 'skill' && !builtIn);
  const room = totalOf(skills.map(({ text }) => lineCost(text))).bytes;
  const wasCut = skills.some((entry) => entry.text !== wholeText(entry));
  noteLatest(context, { hiding: 'listing', ...(skills.length > 0 && { skillRoom: wasCut ? room : undefined }) });
}

/** Shortens the listings. Those of the main conversation also say what it may be offered. */
async function plan(index: RegistryIndex, asked: Asked<'listings'>, context: Context) {
  const { session_id: conversation, isMain, isFirst } = asked;
  const shortened = shortenListings(asked, index.agents('all'), index.header, context);
  const { texts, entries, plan, options, callsAnyAgent } = shortened;
  const whole: Kind[] = isFirst ? ['agent', 'skill'] : callsAnyAgent ? ['agent'] : [];
  const [unlisted, gone] = [callsAnyAgent ? unservedIn(index) : [], asked.texts.flatMap(goneIn)];
  if (isMain) await saveOffer(index, context, conversation, { entries, whole, unlisted, gone });
  if (isFirst && asked.canSearch && callsAnyAgent) keepMeasure(index, context, shortened, asked.model);
  return { texts, needsSearch: needsSearch(plan), saving: savingOf(index, figuresOf(plan, options)) };
}

export async function answerListings(
  index: RegistryIndex,
  asked: Asked<'listings'>,
  context: Context,
): Promise<Answered<'listings'>> {
  const { session_id: conversation, isFirst, prompt, position, texts, commands, canSearch, model } = asked;
  const asking = { topic: 'listings', inputs: [texts, commands, canSearch, model], conversation };
  const work = () => plan(index, asked, context);
  const { saving, ...answer } = await (isFirst ? recalled(index, context, asking, work) : work());
  const offer = prompt === undefined ? undefined : savedOffer(index, context, conversation);
  const [suggested] = await Promise.all([
    offer && suggestionFor(offer, context, { prompt: prompt ?? '', conversation, position }),
    isFirst && writeNote(context, conversation, { hasTool: answer.needsSearch }),
    isFirst && recordSaving(context, conversation, saving),
  ]);
  const lines = [...(isFirst ? saving.lines : []), ...(suggested?.note ? [suggested.note] : [])];
  return { ...answer, suggestion: suggested?.text, lines };
}
