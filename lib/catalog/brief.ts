import { clip, plainLine } from '../platform/text.ts';
import { splitDescription } from './description.ts';

const BRIEF_CHARS = 250;
/** However long the limits are, this share of the room goes to what it does and when. */
const LEAST_SHARE = 0.7;

/** Any of these patterns, as whole words in any alphabet, or anywhere in scripts that have no word breaks. */
function cues(words: string[], unspaced: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${words.join('|')})(?!\\p{L})|${unspaced}`, 'iu');
}

const USE = '(?:us(?:e|ed|ing)|invoked?|trigger(?:ed)?|load(?:ed)?|call(?:ed)?|run|activated?|apply|launch(?:ed)?)';
/** Says when not to use it, or only when. A false match costs a few bytes and a miss misleads, so it is generous. */
const LIMIT = cues(
  [
    `(?:not|never|cannot|\\p{L}{2,6}n['’]t|avoid|only) (?:\\S+ ){0,2}(?:auto-?)?${USE}`,
    `${USE} (?:\\S+ ){0,3}only|only (?:when|if|for|after|before|on|in|at|with|upon|once)`,
    `(?:not|never|n['’]t) (?:\\S+ )?(?:for|when|if)|unless|except|instead(?! of)|out of scope|anti-triggers?`,
    `^\\W*(?:do not|don['’]t|does not|not|never|only|skip|avoid|excludes?)|skip (?:\\S+ ){0,2}(?:when|if|for)`,
    'nicht|niemals|nur|niet|alleen|não|nunca|apenas|somente|s[oó]lo|únicamente|(?:no|non) (?:\\S+ )?(?:us|utili)\\p{L}+',
    'pas|jamais|uniquement|seulement|не|только|nie|tylko|yalnızca|sadece|không|chỉ|jangan|hanya',
  ],
  '不要|不[适適]用|不用[于於]|[请請]勿|切勿|禁止|[仅僅只][在当當用限有]|ない[でこ]|しない|ません|使わない|のみ|対象外|[지] ?[마말않]|에만|때만',
);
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

const LIST_ITEM = /\n+(?:[-*•]|\d{1,2}[.)]) /g;
const SENTENCE_END =
  /(?<=[.!?؟।]["'”)*]{0,2})(?<!\b(?:e\.g|i\.e|vs|incl|cf)\.)\s(?!\p{Ll})|(?<=[。！？])(?![」』”）])|\n\n|\n(?=\p{Lu}[^\n:]{0,30}:)/u;

/** A list stays with the line that leads into it, which says whether it lists uses or limits. */
function sentencesOf(text: string): string[] {
  const tidy = text
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/\n{3,}/g, '\n\n');
  const joined = tidy
    .replace(LIST_ITEM, '; ')
    .replace(/:; |:\n+/g, ': ')
    .replace(/\.; /g, '; ');
  return joined.split(SENTENCE_END).map(plainLine).filter(Boolean);
}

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
