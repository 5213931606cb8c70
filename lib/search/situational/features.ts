import { stem } from 'porter2';

/** What decides is said early, and the cap bounds the time. */
const READ_CHARS = 600;
/** Scripts that do not part their words by spaces are read a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]|[\p{sc=Latin}\p{sc=Cyrillic}\p{N}]+/gu;

const wordsOf = (text: string): string[] => (text.toLowerCase().match(WORD) ?? []).map((word) => stem(word));

/** The words and pairs of words in a description, and the words of its name. */
export function featuresOf(name: string, description: string): string[] {
  const words = wordsOf(description.slice(0, READ_CHARS));
  const pairs = words.slice(1).map((word, at) => `${words[at]} ${word}`);
  return [...new Set([...words, ...pairs, ...wordsOf(name)])];
}
