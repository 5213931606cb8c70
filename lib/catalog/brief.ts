import { clip } from '../platform/text.ts';
import { splitDescription } from './description.ts';
import { cues, LIMIT, sentencesOf, USE } from './sentences.ts';

const BRIEF_CHARS = 250;
/** However long the limits are, this share of the room goes to what it does and when. */
const LEAST_SHARE = 0.7;
/** The name says much of what it does and nothing of when, so the opening sentence yields down to this share. */
const OPENING_SHARE = 0.35;
/** A sentence that would be cut to less than this is left out. */
const LEAST_CHARS = 60;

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

/** Common words and scripts of the languages in which `LIMIT` knows a limit. */
const KNOWN_LANGUAGE = cues(
  ['the|and|with|or|when|use|und|für|voor|para|pour|avec|che|della|для'],
  '[\\p{sc=Han}\\p{sc=Hangul}]',
);

const TAGGED_EXAMPLE = /<(example|commentary)>(?:(?!<\1>).)*?<\/\1>/gs;
const DIALOGUE_LINE = /^.*\b(?:context|user|assistant): .*$/gim;

/** Limits can stand between or after example dialogues, and must not go with them. */
function sentencesWithoutExamples(description: string): string[] {
  const { purpose, examples } = splitDescription(description);
  const sentences = sentencesOf(purpose || description);
  if (!examples) return sentences;
  const rest = description
    .replace(/\\{1,2}n/g, '\n')
    .replace(TAGGED_EXAMPLE, '\n\n')
    .replace(DIALOGUE_LINE, '\n');
  // A label such as "Examples:" would take what follows the dialogues into its sentence.
  const limits = sentencesOf(rest.replace(/\bexamples?:(?=\s*\n\n)/gi, '')).filter((sentence) => LIMIT.test(sentence));
  return [...sentences, ...limits];
}

const lengthOf = (sentences: string[]): number => sentences.reduce((sum, { length }) => sum + length + 1, 0);

/**
 * Cuts a long description to what it does, when to use it and when not to. A sentence that limits its use is kept
 * whole, even where that passes `maxChars`.
 */
export function briefDescription(description: string, maxChars = BRIEF_CHARS): string {
  if (description.length <= maxChars) return description;
  const sentences = [...new Set(sentencesWithoutExamples(description))];
  // In another language, any sentence could be a limit.
  if (!sentences.some((sentence) => KNOWN_LANGUAGE.test(sentence))) return sentences.join(' ');
  const limits = sentences.filter((sentence) => LIMIT.test(sentence));
  const kept = new Map(limits.map((sentence) => [sentence, sentence]));
  let room = Math.max(maxChars - lengthOf(limits), maxChars * LEAST_SHARE);
  const keep = (sentence: string, chars: number): void => {
    const part = clip(sentence, Math.floor(chars));
    kept.set(sentence, part);
    room -= part.length + 1;
  };

  const rest = sentences.filter((sentence) => !kept.has(sentence));
  const occasions = rest.filter((sentence) => OCCASION.test(sentence));
  const chosen = [occasions[0], rest.find((sentence) => DUTY.test(sentence))];
  // The shorter goes first, so that the room it leaves passes to the other.
  const needed = rest.filter((sentence) => chosen.includes(sentence)).sort((a, b) => a.length - b.length);
  const [opening] = rest;
  if (opening && !needed.includes(opening)) keep(opening, Math.max(room - lengthOf(needed), room * OPENING_SHARE));
  for (const [at, sentence] of needed.entries()) keep(sentence, room / (needed.length - at));
  for (const sentence of occasions) if (!kept.has(sentence) && room >= LEAST_CHARS) keep(sentence, room);
  for (const sentence of rest) if (!kept.has(sentence) && sentence.length <= room) keep(sentence, room);
  return sentences.flatMap((sentence) => kept.get(sentence) ?? []).join(' ');
}
