import { type Texts, textAt } from '../binary.ts';
import { findKey, type HashTable, hashText } from '../hash.ts';
import { isCjk, words } from '../text/words.ts';

/** For the common words of nine other languages, the English word that is nearest in meaning. */
export interface Dictionary extends HashTable, Texts {
  /** For each key, the number of its text. */
  targets: Uint16Array;
}

/** A word that the dictionary lacks is looked up by this many letters, which its other forms share. */
const ROOT_LETTERS = 6;
export const rootOf = (word: string): string => `${word.slice(0, ROOT_LETTERS)}-`;

/** A text is in another language if this share of its first words are. */
const FOREIGN_SHARE = 0.25;
const WORDS_TRIED = 24;
const CJK_RUN = /([\u3005\u3041-\u30fc\u3400-\u9fff\uac00-\ud7a3]+)/;
const LONGEST_CJK_WORD = 8;
const LONGEST_PHRASE = 3;

function lookUp(dictionary: Dictionary, word: string): string | undefined {
  const at = findKey(dictionary, hashText(word));
  return at < 0 ? undefined : textAt(dictionary, dictionary.targets[at] as number);
}

/**
 * Takes the longest known run of parts at each place: of characters in CJK, which has no word breaks, and elsewhere of
 * words, as "mot de passe" is one in English. `otherwise` reads a part that starts none.
 */
function translateParts(
  dictionary: Dictionary,
  parts: string[],
  gap: string,
  otherwise: (part: string) => string,
): string[] {
  const found: string[] = [];
  for (let start = 0, end = 0; start < parts.length; start = Math.max(end, start + 1)) {
    let english: string | undefined;
    for (end = Math.min(parts.length, start + (gap ? LONGEST_PHRASE : LONGEST_CJK_WORD)); end > start; end--) {
      english = lookUp(dictionary, parts.slice(start, end).join(gap));
      if (english !== undefined) break;
    }
    found.push(english ?? otherwise(parts[start] as string));
  }
  return found.filter(Boolean);
}

/** A text word for word in English, or undefined if it is in English already. `all` is its words. */
export function translate(dictionary: Dictionary, text: string, all: string[]): string[] | undefined {
  const first = all.slice(0, WORDS_TRIED);
  const foreign = first.filter((word) => isCjk(word) || findKey(dictionary, hashText(word)) >= 0).length;
  if (foreign < Math.max(first.some(isCjk) ? 1 : 2, first.length * FOREIGN_SHARE)) return undefined;
  if (!all.some(isCjk)) return translateParts(dictionary, all, ' ', (word) => lookUp(dictionary, rootOf(word)) ?? word);
  // Among CJK, the words in Latin letters are English.
  return text
    .split(CJK_RUN)
    .flatMap((part, at) => (at % 2 ? translateParts(dictionary, [...part], '', () => '') : words(part)));
}
