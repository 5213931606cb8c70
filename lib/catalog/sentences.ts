import { clip, plainLine } from '../platform/text.ts';

/** Any of these patterns, as whole words in any alphabet, or anywhere in scripts that have no word breaks. */
export function cues(words: string[], unspaced: string): RegExp {
  return new RegExp(`(?<!\\p{L})(?:${words.join('|')})(?!\\p{L})|${unspaced}`, 'iu');
}

export const USE =
  '(?:us(?:e|ed|ing)|invoked?|trigger(?:ed)?|load(?:ed)?|call(?:ed)?|run|activated?|apply|launch(?:ed)?)';
/** Says when not to use it, or only when. A false match costs a few bytes and a miss misleads, so it is generous. */
export const LIMIT = cues(
  [
    `(?:not|never|cannot|\\p{L}{2,6}n['’]t|avoid|only) (?:\\S+ ){0,2}(?:auto-?)?${USE}`,
    `${USE} (?:\\S+ ){0,3}only|(?<= )only(?=[.,;!)]|$)|only (?:when|if|for|after|before|on|in|at|with|upon|once)`,
    `(?:not|never|\\p{L}{2,6}n['’]t) (?:\\S+ )?(?:for|when|if)|unless|except|instead(?! of)|out of scope|anti-triggers?`,
    `^\\W*(?:do not|don['’]t|does not|not|never|only|skip|avoid|excludes?)|skip (?:\\S+ ){0,2}(?:when|if|for)`,
    '^\\W*(?:warning|caution|danger|deprecated|destructive)|irreversibl[ey]|cannot be undone',
    'nicht|niemals|nur|niet|alleen|não|nunca|apenas|somente|s[oó]lo|únicamente|(?:no|non) (?:\\S+ )?(?:us|utili)\\p{L}+',
    'pas|jamais|uniquement|seulement|не|только|nie|tylko|yalnızca|sadece|không|chỉ|jangan|hanya',
  ],
  '不要|不[适適]用|不用[于於]|[请請]勿|切勿|禁止|[仅僅只][在当當用限有]|ない[でこ]|しない|ません|使わない|のみ|対象外|[지] ?[마말않]|에만|때만',
);

const LIST_ITEM = /\n+(?:[-*•]|\d{1,2}[.)]) /g;
const SENTENCE_END =
  /(?<=[.!?؟।]["'”)*]{0,2})(?<!\b(?:e\.g|i\.e|vs|incl|cf)\.)\s(?!\p{Ll})|(?<=[。！？])(?![」』”）])|\n\n|\n(?=\p{Lu}[^\n:]{0,30}:)/u;

/** A list stays with the line that leads into it, which says whether it lists uses or limits. */
export function sentencesOf(text: string): string[] {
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

/** The share of a line that goes to what an item does, however long its warnings are. */
const PURPOSE_SHARE = 0.35;
/** A warning that is cut to less than this no longer says what it warns of. */
const LEAST_WARNING_CHARS = 45;
/** A warning that comes later than this in its sentence would be cut off with the sentence's end. */
const LEAD_CHARS = 20;

/** A sentence's warning in at most `max` characters. A long sentence is taken up at the clause that warns. */
function warningIn(sentence: string, max: number): string {
  const at = sentence.search(LIMIT);
  if (sentence.length <= max || at <= LEAD_CHARS) return clip(sentence, max);
  const clause = sentence.slice(0, at).search(/[^,;:(—，；、]*$/);
  const start = at - clause <= LEAD_CHARS ? clause : at;
  return clip(`…${sentence.slice(start).trim()}`, max);
}

/** Cuts a text to one line of at most `max` characters, which keeps the text's warnings at the cost of the rest. */
export function cutKeepingWarnings(text: string, max: number): string {
  const sentences = sentencesOf(text);
  const all = [...new Set(sentences.filter((sentence) => LIMIT.test(sentence)))];
  // The first sentence says what the item does, even if it ends in a warning.
  const purpose = sentences
    .filter((one, at) => !all.includes(one) || (at === 0 && one.search(LIMIT) > max / 2))
    .join(' ');
  let room = max - Math.min(purpose.length + 1, Math.floor(max * PURPOSE_SHARE));
  // The shortest go first, so that the room they leave passes to the others.
  const chosen = all.toSorted((a, b) => a.length - b.length).slice(0, Math.max(1, room / LEAST_WARNING_CHARS));
  const kept = new Map<string, string>();
  for (const [at, sentence] of chosen.entries()) {
    const warning = warningIn(sentence, Math.floor(room / (chosen.length - at)));
    kept.set(sentence, warning);
    room -= warning.length + 1;
  }
  const warnings = all.flatMap((sentence) => kept.get(sentence) ?? []).join(' ');
  const left = max - (warnings ? warnings.length + 1 : 0);
  const whole = /^.{80,}(?:[.!?](?= )|[。！？])/.exec(purpose.slice(0, left))?.[0];
  return `${purpose.length <= left ? purpose : (whole ?? clip(purpose, left))} ${warnings}`.trim();
}
