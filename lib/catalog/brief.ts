import { clip } from '../platform/text.ts';
import { splitDescription } from './description.ts';
import { cues, LIMIT, sentencesOf, USE } from './sentences.ts';

const BRIEF_CHARS = 250;
/** However long the limits are, this share of the room goes to what it does and when. */
const LEAST_SHARE = 0.7;

/** Says that it has to be used. */
const DUTY = cues(
  ['must|always|mandatory|before|immer|siempre|sempre|toujours|всегда'],
  '必[须須ず]|[务務]必|반드시|항상',
);
/** Says when to use it. */
const OCCASION = cues(
  [
    `when(?:ever)?|proactively|${USE} (?:\\S+ ){0,2}(?:for|to|if|on|after|during|at)|triggers?`,
    'wenn|wanneer|cuando|quando|quand|lorsque|когда',
  ],
  '[时時]|[适適]用|用[于於]|場合|とき|際|때|경우',
);

/**
 * Cuts a long description to what it does, when to use it and when not to. A sentence that limits its use is kept
 * whole, even where that passes `maxChars`.
 */
export function briefDescription(description: string, maxChars = BRIEF_CHARS): string {
  if (description.length <= maxChars) return description;
  const sentences = [...new Set(sentencesOf(splitDescription(description).purpose || description))];
  const limits = sentences.filter((sentence) => LIMIT.test(sentence));
  const kept = new Map(limits.map((sentence) => [sentence, sentence]));
  const rest = sentences.filter((sentence) => !kept.has(sentence));
  const occasions = rest.filter((sentence) => OCCASION.test(sentence));
  let room = Math.max(maxChars - limits.reduce((sum, { length }) => sum + length + 1, 0), maxChars * LEAST_SHARE);
  const keep = (sentence: string, chars: number): void => {
    const part = clip(sentence, Math.floor(chars));
    kept.set(sentence, part);
    room -= part.length + 1;
  };

  // The shortest goes first, so that the room it leaves passes to the others.
  const chosen = [sentences[0], occasions[0], rest.find((sentence) => DUTY.test(sentence))];
  const needed = rest.filter((sentence) => chosen.includes(sentence)).sort((a, b) => a.length - b.length);
  for (const [at, sentence] of needed.entries()) keep(sentence, room / (needed.length - at));
  for (const sentence of [...occasions, ...rest]) {
    if (!kept.has(sentence) && sentence.length <= room) keep(sentence, room);
  }
  return sentences.flatMap((sentence) => kept.get(sentence) ?? []).join(' ');
}
