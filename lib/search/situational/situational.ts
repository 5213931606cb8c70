// Tells descriptions that say when to act from those about a subject. scripts/situational.ts trains the weights.
import { stem } from 'porter2';
import { briefDescription } from '../../catalog/brief.ts';
import trained from './weights.json';

/** A logistic regression. A word that has no weight is read as `RARE`. */
export interface Weights {
  bias: number;
  weights: Record<string, number>;
}

export interface Words {
  name: string[];
  text: string[];
}

/** Most rare words name a subject, so where they stand says more than which they are. */
const RARE = '?';
/** In a longer text the one sentence that says when would count for too little. */
const READ_CHARS = 400;
/** Chinese, Japanese and Korean are read a character at a time. */
const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]|[\p{sc=Latin}\p{sc=Cyrillic}\p{N}]+/gu;

const stemsOf = (text: string): string[] => (text.toLowerCase().match(WORD) ?? []).map((word) => stem(word));

export function wordsOf(name: string, description: string): Words {
  // A plugin's prefix is the same for all that it holds.
  return { name: stemsOf(name.replace(/.*:/s, '')), text: stemsOf(briefDescription(description, READ_CHARS)) };
}

/** The words, the pairs of words, and the name's words once more, marked as such. */
export function featuresOf(words: Words, isKnown: (word: string) => boolean): string[] {
  const mask = (word: string): string => (isKnown(word) ? word : RARE);
  const [name, text] = [words.name.map(mask), words.text.map(mask)];
  const pairs = text.slice(1).map((word, at) => `${text[at]} ${word}`);
  return [...new Set([...text, ...pairs, ...name, ...name.map((word) => `name:${word}`)])];
}

/** What each of this many features counts for, so that length alone decides nothing. */
export const featureScale = (featureCount: number): number => 1 / Math.sqrt(featureCount + 1);

export const logistic = (sum: number): number => 1 / (1 + Math.exp(-sum));

/** The probability that a description says when to act, such as before a commit or on any bug. */
export function saysWhenToAct(name: string, description: string, { bias, weights }: Weights = trained): number {
  const isKnown = (feature: string): boolean => Object.hasOwn(weights, feature);
  const features = featuresOf(wordsOf(name, description), isKnown);
  const sum = features.filter(isKnown).reduce((total, feature) => total + (weights[feature] ?? 0), 0);
  return logistic(bias + sum * featureScale(features.length));
}
