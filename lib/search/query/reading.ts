import { findKey, hashText } from '../hash.ts';
import { promptFeatures } from '../model/features.ts';
import { dot, resize, sumOf } from '../model/meaning.ts';
import type { Model } from '../model/model.ts';
import { translate } from '../model/translate.ts';
import { technologyOfFile } from '../situation/technologies.ts';
import { splitRuledOut } from '../text/negation.ts';
import { proseOf, quotesFailure } from '../text/prose.ts';
import { termOf } from '../text/tokens.ts';
import { words } from '../text/words.ts';

/** A prompt as it reads before any registry is asked. */
export interface Reading {
  /** What it asks with, and the words of that. Their number is bounded. */
  text: string;
  words: string[];
  /** The same in English, if it is in another language. */
  english?: string[];
  /** The phrases that it rules out. */
  ruledOut: string[];
  /** The paths that it mentions. */
  files: string[];
  /** The types of the documents that it mentions, and the sites that it links to, such as "xlsx" and "youtube". */
  materials: string[];
  /** It reports a failure in a program's own words. */
  isFailure: boolean;
  /** The hashes of the terms that carry its meaning. */
  terms: Set<number>;
  /** What the classifiers see. */
  features: Set<number>;
}

const HEAD_WORDS = 160;
const TAIL_WORDS = 60;
/** The words that stand for a quoted failure, whose own are mostly left out as pasted. */
const FAILED = ['error', 'crash'];
/** A remark such as "still the same" has no more terms than this. */
const MOST_TERMS_OF_REMARK = 2;
const QUOTED_FAILURE = hashText('!failure');
const ENDING = /\w\.([a-z][a-z\d]{1,4})(?![\w/-]|\.\w)/g;

/** "youtube" of www.youtube.com and of youtube.co.uk. */
function siteOf(link: string): string {
  const labels = (link.split('/')[2] ?? '').toLowerCase().split('.').slice(0, -1);
  return labels.findLast((label) => label.length > 3) ?? labels.at(-1) ?? '';
}

function bounded(all: string[]): string[] {
  return all.length > HEAD_WORDS + TAIL_WORDS ? [...all.slice(0, HEAD_WORDS), ...all.slice(-TAIL_WORDS)] : all;
}

export const hashTerms = (all: string[]): Set<number> =>
  new Set(
    all
      .map(termOf)
      .filter(Boolean)
      .map((term) => hashText(term)),
  );

/** The square of the length that the terms outside the table are taken to add, in a direction of their own. */
const UNKNOWN_TERMS = 1.8;

/** The meaning of some terms. It is shorter than 1 where the table lacks some, so that the rest do not speak for all. */
export function vectorOf({ meaning }: Pick<Model, 'meaning'>, terms: Set<number>): Float32Array {
  const sum = sumOf(meaning, terms);
  const known = dot(sum, sum);
  const unknown = [...terms].some((term) => findKey(meaning, term) < 0) ? UNKNOWN_TERMS : 0;
  return resize(sum, Math.sqrt(known / (known + unknown)));
}

export function readPrompt({ dictionary }: Pick<Model, 'dictionary'>, prompt: string): Reading {
  const [files, materials]: [string[], string[]] = [[], []];
  /** A source file tells the stack, and any other the type of a document. Only the latter is a word of the request. */
  const noteEndings = (text: string): string[] =>
    [...text.matchAll(ENDING)].flatMap(([, ending = '']) => {
      const isSource = technologyOfFile(`.${ending}`) !== undefined;
      if (isSource) files.push(`.${ending}`);
      else materials.push(ending);
      return isSource ? [] : ending;
    });
  const prose = proseOf(prompt, (address) => {
    if (!address.startsWith('http')) return noteEndings(address).join(' ');
    materials.push(siteOf(address));
    return siteOf(address);
  });
  // Most full stops end a sentence, and spare the prompt the pattern.
  if (prose.split('.').some((part, at) => at > 0 && part[0]?.trim())) noteEndings(prose);
  const { asked: text, ruledOut } = splitRuledOut(prose);
  const all = bounded(words(text));
  const translated = translate(dictionary, text, all);
  const english = translated && bounded(translated);
  const features = promptFeatures(all, english && promptFeatures(english));
  const terms = hashTerms(english ?? all);
  // Beside a request of its own, a pasted failure is only material.
  const isFailure = quotesFailure(terms.size > MOST_TERMS_OF_REMARK ? prose : prompt);
  if (isFailure) {
    features.add(QUOTED_FAILURE);
    for (const term of hashTerms(FAILED)) terms.add(term);
  }
  return { text, words: all, english, ruledOut, files, materials, isFailure, terms, features };
}
