import { idf } from '../index-format.ts';
import { isCjk, words } from '../text/words.ts';
import type { SearchDocument } from '../types.ts';
import { shippedModel, traitsOf } from './model.ts';
import { Vocabulary } from './vocabulary.ts';

const KEYWORDS = 8;
const WEIGHTS = { name: 3, description: 2, body: 0.4 } as const;
/** An agent states its subject early. */
const READ_CHARS = { name: 200, description: 600, body: 400 };
/** Bigrams are no words to read, so CJK keywords are whole runs of one script, where those are short enough to be one. */
const CJK_RUN = /[\u3400-\u9fff]+|[\u30a1-\u30fa\u30fc]+|[\uac00-\ud7a3]+/g;
const CJK_LETTERS = { least: 2, most: 6 };

function readable(text: string): string[] {
  const all = words(text);
  const spaced = all.filter((word) => !isCjk(word));
  if (spaced.length === all.length) return all;
  const runs = text.match(CJK_RUN) ?? [];
  return [...spaced, ...runs.filter(({ length }) => length >= CJK_LETTERS.least && length <= CJK_LETTERS.most)];
}

/** For each agent, a few of its own words that tell it from the others, and from agents in general. */
export function pickKeywords(documents: SearchDocument[]): string[][] {
  const vocabulary = new Vocabulary();
  const users: number[] = [];
  const candidates = documents.map((document) => {
    const own = new Map<number, { word: string; count: number }>();
    for (const field of ['name', 'description', 'body'] as const) {
      for (const word of readable(document[field].slice(0, READ_CHARS[field]))) {
        const id = vocabulary.idOfWord(word);
        if (id < 0) continue;
        const known = own.get(id);
        if (known) known.count += WEIGHTS[field];
        else {
          own.set(id, { word, count: WEIGHTS[field] });
          users[id] = (users[id] ?? 0) + 1;
        }
      }
    }
    return own;
  });

  const worth = vocabulary.terms.map((term, id) => {
    const { anywhere, subject, rarity } = traitsOf(shippedModel(), term);
    return (idf(users[id] ?? 0, documents.length, anywhere) + rarity) * Math.sqrt(subject);
  });
  return candidates.map((own) =>
    Array.from(own, ([id, { word, count }]) => ({ word, score: Math.log1p(count) * (worth[id] ?? 0) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, KEYWORDS)
      .map(({ word }) => word.replace(/'.*/, '')),
  );
}
