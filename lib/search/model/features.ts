import { hashPair, hashText } from '../hash.ts';
import { termOf } from '../text/tokens.ts';

/** The request is nearly always in the first words or the last, and reading no more bounds the time. */
const HEAD_WORDS = 50;
const TAIL_WORDS = 20;
const LETTER_RUN = 4;
const START = hashText('^');
const STEM = hashText('*');
const LETTERS = hashText('#');
const END = hashText('$');

/** What the prompt models see of a prompt, as hashes, each once. */
export interface Features {
  /** Its words, their stems and pairs of words. */
  words: Set<number>;
  /** Runs of letters, by which a misspelt or unseen word borrows from those that it resembles. */
  letters: Set<number>;
}

export function promptFeatures(all: string[]): Features {
  const read = all.length > HEAD_WORDS + TAIL_WORDS ? [...all.slice(0, HEAD_WORDS), ...all.slice(-TAIL_WORDS)] : all;
  const words = new Set<number>();
  const letters = new Set<number>();
  let previous = START;
  for (const word of read) {
    const hash = hashText(word);
    words.add(hashPair(previous, hash));
    previous = hash;
    if (words.has(hash)) continue;
    words.add(hash);
    const term = termOf(word);
    if (term) words.add(STEM ^ hashText(term));
    const padded = ` ${word} `;
    for (let at = 0; at + LETTER_RUN <= padded.length; at++)
      letters.add(LETTERS ^ hashText(padded, at, at + LETTER_RUN));
  }
  return { words: words.add(hashPair(previous, END)), letters };
}
