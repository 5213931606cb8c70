import { DIMENSIONS, resize, sumOf } from '../model/meaning.ts';
import type { Model } from '../model/model.ts';
import { translate } from '../model/translate.ts';
import { words } from '../text/words.ts';
import type { Field, SearchDocument } from '../types.ts';
import type { Analyser } from './analyse.ts';

/** What each field counts for in a document's vector. scripts/train/meaning/tune.py trains the table with the same. */
export const FIELD_WEIGHTS: Record<Field, number> = { name: 0.5, description: 1, examples: 0.6, body: 0.4 };
const MOST_TERMS = 160;
const TRANSLATED_CHARS = 1000;

/** The English terms that stand for each field, each once. `fields` has the terms as written. */
export function englishTerms(
  { dictionary }: Pick<Model, 'dictionary'>,
  analyser: Analyser,
  document: SearchDocument,
  fields: Record<Field, number[]>,
): number[][] {
  const inEnglish = (text: string): string[] | undefined => {
    const opening = text.slice(0, TRANSLATED_CHARS);
    return translate(dictionary, opening, words(opening));
  };
  const isForeign = inEnglish(document.description) !== undefined;
  return (Object.keys(FIELD_WEIGHTS) as Field[]).map((field) => {
    const english = isForeign ? inEnglish(document[field]) : undefined;
    return [...new Set((english ? analyser.hashes(english) : fields[field]).slice(0, MOST_TERMS))];
  });
}

/** A document's meaning, of length 1, from its `englishTerms`. */
export function documentVector({ meaning }: Model, terms: number[][]): Float32Array {
  const vector = new Float32Array(DIMENSIONS);
  Object.values(FIELD_WEIGHTS).forEach((weight, at) => {
    const part = resize(sumOf(meaning, terms[at] ?? []), weight);
    for (let i = 0; i < DIMENSIONS; i++) (vector[i] as number) += part[i] as number;
  });
  return resize(vector);
}
