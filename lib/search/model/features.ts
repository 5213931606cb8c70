import { hashPair, hashText } from '../hash.ts';
import { termOf } from '../text/tokens.ts';

/** The request is nearly always in the first words or the last, and reading no more bounds the time. */
const HEAD_WORDS = 50;
const TAIL_WORDS = 20;
const START = hashText('^');
const STEM = hashText('*');
const END = hashText('$');

/** What the prompt models see: the hashes of a prompt's words, their stems and pairs of words, each once. */
export function promptFeatures(words: string[]): number[] {
  const read =
    words.length > HEAD_WORDS + TAIL_WORDS ? [...words.slice(0, HEAD_WORDS), ...words.slice(-TAIL_WORDS)] : words;
  const features = new Set<number>();
  let previous = START;
  for (const word of read) {
    const hash = hashText(word);
    const term = termOf(word);
    features.add(hash).add(hashPair(previous, hash));
    if (term) features.add(hashPair(STEM, hashText(term)));
    previous = hash;
  }
  return [...features.add(hashPair(previous, END))];
}
