import { create, insertMultiple, load, type Results, save, search } from '@orama/orama';
import { stemmer as stem } from '@orama/stemmers/english';
import { stopwords } from '@orama/stopwords/english';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Peer } from './peer.ts';

/** Orama matches every query word as a prefix, which costs it 15 points of hit@1. An end mark turns that off. */
const stemmer = (word: string): string => `${stem(word)}$`;

const empty = () =>
  create({
    schema: { name: 'string', description: 'string', examples: 'string', body: 'string' } as const,
    sort: { enabled: false },
    components: { tokenizer: { stemming: true, stemmer, stopWords: stopwords } },
  });

/** Orama keeps a hyphenated word whole, which would hide the words of most names. */
const parted = (text: string): string => text.replace(/[-_]/g, ' ');

export const orama: Peer<ReturnType<typeof empty>> = {
  name: 'Orama',
  boosts: { name: 0.5, description: 1, body: 1 },
  build(documents) {
    const index = empty();
    const rows = documents.map(({ name, description, examples, body }) => ({
      label: name,
      name: parted(name),
      description: parted(description),
      examples: parted(examples),
      body: parted(body),
    }));
    insertMultiple(index, rows);
    return index;
  },
  save: (index) => JSON.stringify(save(index)),
  load(saved) {
    const index = empty();
    load(index, JSON.parse(saved));
    return index;
  },
  search(index, query, boosts) {
    // With no plugin or hook, a search is synchronous.
    const results = search(index, { term: parted(query), boost: boosts, limit: 5, threshold: 1 });
    return (results as unknown as Results<SearchDocument & { label: string }>).hits.map(
      ({ document }) => document.label,
    );
  },
};
