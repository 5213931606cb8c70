import { stopwords } from '@orama/stopwords/english';
import MiniSearch, { type Options } from 'minisearch';
import { stem } from 'porter2';
import type { Peer } from './peer.ts';

const STOP_WORDS = new Set(stopwords);

const OPTIONS: Options = {
  fields: ['name', 'description', 'examples', 'body'],
  storeFields: ['name'],
  processTerm(term) {
    const lower = term.toLowerCase();
    return STOP_WORDS.has(lower) ? null : stem(lower);
  },
};

export const minisearch: Peer<MiniSearch> = {
  name: 'MiniSearch',
  boosts: { name: 0.5, description: 1, body: 1 },
  build(documents) {
    const index = new MiniSearch(OPTIONS);
    index.addAll(documents.map((document, id) => ({ ...document, id })));
    return index;
  },
  save: (index) => JSON.stringify(index),
  load: (saved) => MiniSearch.loadJSON(saved, OPTIONS),
  search(index, query, boosts) {
    // MiniSearch multiplies a score by the number of terms matched, which favours long agents on long prompts.
    const plain = index
      .search(query, { boost: boosts })
      .map((hit) => ({ name: String(hit.name), score: hit.score / hit.queryTerms.length }));
    return plain
      .sort((a, b) => b.score - a.score)
      .slice(0, 5)
      .map(({ name }) => name);
  },
};
