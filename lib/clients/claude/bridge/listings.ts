// Answers the mod when the client has made its listings.
import { lineCost, totalOf, wholeText } from '../../../catalog/entry.ts';
import type { IndexedAgent, Kind } from '../../../catalog/record.ts';
import { figuresOf } from '../../../conversation/figures.ts';
import { noteLatest, saveMeasured } from '../../../conversation/measured.ts';
import { needsSearch } from '../../../conversation/plan.ts';
import { saveOffer } from '../../../conversation/save-offer.ts';
import { writeNote } from '../../../conversation/state.ts';
import type { Context } from '../../../platform/context.ts';
import type { RegistryIndex } from '../../../store/index/registry-index.ts';
import { suggestionFor } from '../hooks/suggestion.ts';
import { claudeHost } from '../host.ts';
import type { Answered, Asked } from '../mod/protocol.ts';
import { goneIn } from './listing-text.ts';
import { announceSaving } from './saving.ts';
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

export async function answerListings(
  index: RegistryIndex,
  asked: Asked<'listings'>,
  context: Context,
): Promise<Answered<'listings'>> {
  const { session_id: conversation, isMain, isFirst, prompt, position } = asked;
  const shortened = shortenListings(asked, index.agents('all'), index.header, context);
  const { texts, entries, plan, options, callsAnyAgent } = shortened;
  const answer = { texts, needsSearch: needsSearch(plan) };
  if (!isMain) return answer;
  const whole: Kind[] = isFirst ? ['agent', 'skill'] : callsAnyAgent ? ['agent'] : [];
  const unlisted = callsAnyAgent ? unservedIn(index) : [];
  const offer = await saveOffer(index, context, conversation, {
    entries,
    whole,
    unlisted,
    gone: asked.texts.flatMap(goneIn),
  });
  const suggested =
    prompt === undefined ? undefined : await suggestionFor(offer, context, { prompt, conversation, position });
  const lines = suggested?.note ? [suggested.note] : [];
  if (isFirst) {
    if (asked.canSearch && callsAnyAgent) keepMeasure(index, context, shortened, asked.model);
    await writeNote(context, conversation, { hasTool: answer.needsSearch });
    lines.unshift(...(await announceSaving(index, context, conversation, figuresOf(plan, options))));
  }
  return { ...answer, suggestion: suggested?.text, lines };
}
