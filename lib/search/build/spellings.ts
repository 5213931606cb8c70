import { KEY } from '../index-format.ts';
import { TYPO_LETTERS } from '../query/query.ts';
import { bareWord, words } from '../text/words.ts';
import type { Vocabulary } from './vocabulary.ts';

const NOTHING = new Uint32Array(0);

/** Keys each term's list by its stem, by every spelling met, and by the likely slips in the words of agents' names. */
export function keyBySpelling(
  vocabulary: Vocabulary,
  lists: Uint32Array[],
  names: string[],
): Map<string, ArrayLike<number>> {
  const keyed = new Map<string, ArrayLike<number>>();
  vocabulary.terms.forEach((term, id) => {
    keyed.set(term, lists[id] ?? NOTHING);
  });
  for (const [word, id] of vocabulary.spellings) keyed.set(bareWord(word), lists[id] ?? NOTHING);
  for (const word of new Set(names.flatMap(words))) {
    const list = keyed.get(word);
    if (!list || word.length < TYPO_LETTERS) continue;
    // The first letter is seldom the wrong one. The last round is one past the end, and keeps the whole word.
    for (let i = 1; i <= word.length; i++) keyed.set(KEY.typo + word.slice(0, i) + word.slice(i + 1), list);
  }
  return keyed;
}
