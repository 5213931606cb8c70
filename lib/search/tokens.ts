import { stem } from 'porter2';

const STOP_WORDS = new Set(
  `a about above after again all also am an and any are as at be because been before being below between both but by can
cannot could did do does doing down during each etc few for from further go had has have having he her here him his how i
if in into is it its itself just let me more most my no nor not now of off on once only or other our ours out over own
please same she should so some such than that the their them then there these they this those through to too under until
up us very via was we were what when where whether which while who whom why will with would you your yours`.split(/\s/),
);

const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[a-z0-9]+(?:\+\+|#|\.js\b|'[a-z]+)?/g;

/** Lower-case words in order, stop words included. */
export function words(text: string): string[] {
  const lower = text.toLowerCase().replace(/(^|\W|asp)\.net\b/g, '$1 dotnet');
  if (!NOT_ASCII.test(lower)) return lower.match(ASCII_WORD) ?? [];
  const folded = lower
    .normalize('NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
  const runs = folded.match(/[a-z0-9]+(?:\+\+|#|\.js\b|'[a-z]+)?|[\u0370-\u1fff]+|[\u3041-\ud7a3]+/g) ?? [];
  return runs.flatMap((run) =>
    run < '\u3041' || run.length < 3 ? run : Array.from(run.slice(1), (_, i) => run.slice(i, i + 2)),
  );
}

/** The form under which a word is indexed, or '' for a stop word. */
export function termOf(word: string): string {
  const bare = word.replace(/'.*/, '').replace('.', '');
  return STOP_WORDS.has(bare) || word.endsWith("n't") ? '' : stem(bare);
}

/** Normalised, stemmed terms in order, without stop words. */
export function terms(text: string): string[] {
  return words(text).map(termOf).filter(Boolean);
}
