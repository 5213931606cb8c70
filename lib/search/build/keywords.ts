import { hashText } from '../hash.ts';
import { learntModel } from '../model/learnt.ts';
import { Model } from '../model/model.ts';
import { usageTraits } from '../query/query.ts';
import { termOf } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { SearchDocument } from '../types.ts';
import { splitNotFor } from './not-for.ts';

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

let model: Model | undefined;

/** A few of an agent's own words that tell it from agents in general. No other agent has a say, so they seldom change. */
export function pickKeywords(document: SearchDocument): string[] {
  model ??= new Model(learntModel());
  const own = new Map<string, { word: string; count: number; worth: number }>();
  for (const field of ['name', 'description', 'body'] as const) {
    for (const word of readable(splitNotFor(document[field].slice(0, READ_CHARS[field])).purpose)) {
      const term = termOf(word);
      const known = own.get(term);
      if (known) known.count += WEIGHTS[field];
      if (known || !term) continue;
      const { rarity, subject } = usageTraits(model.usage(hashText(term)));
      own.set(term, { word, count: WEIGHTS[field], worth: rarity * Math.sqrt(subject) });
    }
  }
  return [...own.values()]
    .sort((a, b) => Math.log1p(b.count) * b.worth - Math.log1p(a.count) * a.worth)
    .slice(0, KEYWORDS)
    .map(({ word }) => word.replace(/'.*/, ''));
}
