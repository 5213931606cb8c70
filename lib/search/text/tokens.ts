import { stem } from 'porter2';
import { ALIASES, STOP_WORDS, UNSTEMMED } from '../build/lexicon.ts';
import { bareWord, words } from './words.ts';

const BRITISH = /(?<=\w{3}[iy])s(?=(?:e[drs]?|ing|ations?)$)/;

/** The form under which a word is indexed, or '' for a stop word. */
export function termOf(word: string): string {
  const bare = bareWord(word);
  if (!bare || STOP_WORDS.has(bare)) return '';
  const spelt = ALIASES.get(bare) ?? (bare.includes('is') || bare.includes('ys') ? bare.replace(BRITISH, 'z') : bare);
  const singular = spelt.endsWith('s') ? spelt.slice(0, -1) : spelt;
  return UNSTEMMED.has(singular) ? singular : stem(spelt);
}

/** Normalised, stemmed terms in order, without stop words. */
export function terms(text: string): string[] {
  return words(text).map(termOf).filter(Boolean);
}
