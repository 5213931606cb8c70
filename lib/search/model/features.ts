import { hashPair, hashText } from '../hash.ts';
import { termOf } from '../text/tokens.ts';

/** The request is nearly always in the first words or the last, and reading no more bounds the time. */
const HEAD_WORDS = 50;
const TAIL_WORDS = 20;
const START = hashText('^');
const STEM = hashText('*');
const END = hashText('$');

/** What the classifiers see of a prompt, as hashes: its words, their stems and pairs of words. */
export function promptFeatures(all: string[], features = new Set<number>()): Set<number> {
  const read = all.length > HEAD_WORDS + TAIL_WORDS ? [...all.slice(0, HEAD_WORDS), ...all.slice(-TAIL_WORDS)] : all;
  let previous = START;
  for (const word of read) {
    const hash = hashText(word);
    features.add(hashPair(previous, hash)).add(hash);
    previous = hash;
    const term = termOf(word);
    if (term) features.add(STEM ^ hashText(term));
  }
  return features.add(hashPair(previous, END));
}
