const NOT_ASCII = /[^\0-\x7f]/;
const ASCII_WORD = /[a-z\d]+(?:\+\+|#(?!\w)|\.js\b|'[a-z]+)?/g;
/** Adds other alphabets, then runs of Han, katakana, hiragana and Hangul, which part wherever the script changes. */
const ANY_WORD =
  /[a-z\d]+(?:\+\+|#(?!\w)|\.js\b|'[a-z]+)?|[\u0370-\u0963\u0966-\u1fff]+|[\u3005\u3400-\u9fff]+|[\u30a1-\u30fa\u30fc]+|[\u3041-\u3096]+|[\uac00-\ud7a3]+/g;
/** Thai, Lao, Tibetan, Myanmar, Khmer and the Tai scripts put no spaces between words. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u1950-\u1aaf]/;
const DOT_NET = /(^|\W|asp|ado|vb)\.net\b/g;
/** Go is the language before a noun of programming, after "in" and its like, or capitalised within a sentence. */
const GO_LANGUAGE =
  /\b[Gg]o(?=\.(?:mod|sum)\b|[ -](?:1\.\d|api|app|backend|binar|cli\b|code|concurren|channel|develop|engineer|error|expert|function|generics|http|idiom|interface|lang|librar|microserv|mod|package|pro\b|pro[gj]|reviewer|routine|serv|specialist|struct|vet\b)| ?[\u3041-\ud7a3])|(?<=\b(?:in|with|using|idiomatic) )go\b(?![ -](?:ahead|live))|(?<=[a-z,\u3041-\ud7a3][ /]|[(/\u3041-\ud7a3])Go\b(?![ -](?:ahead|back|for|have|live|look|on|through|to)\b)/g;
/** A bare number or letter is a list mark more often than a subject, unless it is a status code or a language. */
const SUBJECT_LETTERS = 'crx';
export const LONGEST_WORD = 40;
/** Without their "js" these libraries' names would be everyday words. */
const NEEDS_JS = ['next.js', 'nest.js', 'three.js', 'solid.js', 'alpine.js', 'chart.js'];
const FIRST_CJK = '\u3005';
const PLAIN_LETTERS: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ı: 'i', '’': "'" };

export const isCjk = (word: string): boolean => word >= FIRST_CJK;

function spellOutGo(text: string): string {
  const mayBeGo = text.includes('go') || text.includes('Go');
  return mayBeGo && /\b[Gg]o\b/.test(text) ? text.replace(GO_LANGUAGE, 'golang') : text;
}

/** Lower-case words in order, without accents and with stop words. CJK has no word breaks, so it comes as bigrams. */
export function words(text: string): string[] {
  let lower = spellOutGo(text).toLowerCase();
  if (lower.includes('.net')) lower = lower.replace(DOT_NET, '$1 dotnet');
  if (!NOT_ASCII.test(lower)) return lower.match(ASCII_WORD) ?? [];

  const folded = lower.replace(
    /[\xc0-\u04ff\u1100-\u11ff\u1e00-\u1fff’\ufb00-\ufb06\uff01-\uff9f]+|.[\u3099\u309a]/g,
    fold,
  );
  const found: string[] = [];
  for (const run of folded.match(ANY_WORD) ?? []) {
    if (UNSPACED.test(run)) found.push(...segment(run));
    else if (run.length < 3 || !isCjk(run)) found.push(run);
    else for (let i = 0; i < run.length - 1; i++) found.push(run.slice(i, i + 2));
  }
  return found;
}

let segmenter: Intl.Segmenter | undefined;

/** It loads dictionaries, so it is made only for text that needs it. */
function segment(run: string): string[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' });
  return [...segmenter.segment(run)].filter(({ isWordLike }) => isWordLike).map((word) => word.segment);
}

function fold(letters: string): string {
  const bare = letters.normalize('NFKD').replace(/[\u0300-\u036f]/g, '');
  return bare.normalize('NFC').replace(/[ßæœøłđı’]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

function canBeSubject(word: string): boolean {
  if (word.length > LONGEST_WORD || word.endsWith("n't")) return false;
  if (word < 'a') return word.length === 3 || !/^\d+$/.test(word);
  if (word.length === 1 && word <= 'z') return SUBJECT_LETTERS.includes(word);
  // Hiragana spell particles and endings.
  return word < '\u3041' || word >= '\u3097';
}

/** A word without a possessive or ".js", or '' where it cannot be a subject. */
export function bareWord(word: string): string {
  if (!canBeSubject(word)) return '';
  if (word.endsWith('.js')) return word.slice(0, -3) + (NEEDS_JS.includes(word) ? 'js' : '');
  return word.includes("'") ? word.slice(0, word.indexOf("'")) : word;
}
