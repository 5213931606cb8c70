import { stem } from 'porter2';
import { STOP_WORDS, UNSTEMMED, usualSpelling } from './lexicon.ts';
import { bareWord, LONGEST_WORD, words } from './words.ts';

const BRITISH = /(?<=\w{3}[iy])s(?=(?:e[drs]?|ing|ations?)$)/;

function findTerm(word: string): string {
  const bare = bareWord(word);
  if (!bare || STOP_WORDS.has(bare)) return '';
  const spelt =
    usualSpelling(bare) ??
    (bare.length > 5 && (bare.includes('is') || bare.includes('ys')) ? bare.replace(BRITISH, 'z') : bare);
  const singular = spelt.endsWith('s') ? spelt.slice(0, -1) : spelt;
  return UNSTEMMED.has(singular) ? singular : stem(spelt);
}

/** A prompt's words are looked up several times, and stemming is slow without the JIT. */
const recent = new Map<string, string>();
const MOST_RECENT = 500;

/** The form under which a word is indexed, or '' for a stop word. */
export function termOf(word: string): string {
  const known = recent.get(word);
  if (known !== undefined) return known;
  if (recent.size >= MOST_RECENT) recent.clear();
  const term = findTerm(word);
  recent.set(word, term);
  return term;
}

/** Normalised, stemmed terms in order, without stop words. */
export function terms(text: string): string[] {
  return words(text).map(termOf).filter(Boolean);
}

/** Shorter words are one slip away from too many others. */
const TYPO_LETTERS = 7;

/** A word, and the word less each letter but the first. Two words that are one slip apart have one of these in common. */
export function typoForms(word: string): string[] {
  if (word.length < TYPO_LETTERS || word.length > LONGEST_WORD) return [];
  return Array.from(word, (_, at) => word.slice(0, at + 1) + word.slice(at + 2));
}
