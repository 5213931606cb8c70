import { RegistryError } from '../../platform/errors.ts';
import { KEY, MOST_SCORED, POSTING, TERM, UNIT } from '../index-format.ts';
import { findAlike } from '../query/duplicates.ts';
import type { SearchDocument } from '../types.ts';
import { type Analysed, analyse } from './analyse.ts';
import { buildCues, buildKinds, readDoers } from './cues.ts';
import { heaviestOf } from './heaviest.ts';
import { ALIASES, STOP_WORDS, UNSTEMMED } from './lexicon.ts';
import { type Model, shippedModel, traitsOf } from './model.ts';
import { type Attachments, packIndex } from './pack.ts';
import { buildPairs } from './pairs.ts';
import { buildPostings, meanLength, saturate, typicality } from './postings.ts';
import { keyBySpelling } from './spellings.ts';
import { Vocabulary } from './vocabulary.ts';

function findTwins(names: string[], documents: Analysed[]): number[] {
  const alike = new Map(findAlike(documents.map(({ bags }) => [...bags.description.ids])).map(({ a, b }) => [b, a]));
  const firsts = new Map<string, number>();
  return names.map((name, doc) => {
    const key = name.toLowerCase().replace(/[\s_]+/g, '-');
    if (!firsts.has(key)) firsts.set(key, doc);
    return ((alike.get(doc) ?? doc) << 16) | (firsts.get(key) ?? doc);
  });
}

/**
 * One blob that answers queries with no other table: the model's word statistics, lexicons and coefficients are baked
 * in, so the hook loads none of them. The same input always gives the same bytes. Only training passes a `model`.
 */
export function buildIndex(
  documents: SearchDocument[],
  attachments: Attachments,
  model: Model = shippedModel(),
): Uint8Array {
  if (documents.length > POSTING.doc) throw new RegistryError(`a search index holds at most ${POSTING.doc} agents`);
  const { weights } = model;
  const names = documents.map(({ name }) => name);
  const vocabulary = new Vocabulary();
  const analysed = analyse(documents, vocabulary, model);
  const doers = readDoers(vocabulary);
  // Words that no agent here uses still tell how much of a prompt goes unanswered.
  for (const term of [...model.usage.keys(), ...model.chatter.keys()]) vocabulary.idOf(term);
  for (const word of [...STOP_WORDS, ...ALIASES.keys(), ...ALIASES.values(), ...UNSTEMMED]) vocabulary.idOfWord(word);

  const traits = vocabulary.terms.map((term) => traitsOf(model, term));
  const priors = typicality(analysed, traits.length, weights);
  const postings = buildPostings(analysed, traits, priors, weights);
  const lists = keyBySpelling(vocabulary, postings.map(heaviestOf), names);
  for (const [key, list] of buildCues(names, model)) lists.set(key, list);
  for (const [bit, list] of buildKinds(analysed, doers, traits, weights).entries()) lists.set(KEY.kind + bit, list);

  // Last but for the pairs, so that what a query reads lies close together and few pages are mapped.
  for (const [id, list] of postings.entries())
    if (list.length > TERM.postings + MOST_SCORED) lists.set(KEY.whole + id, list);

  const { buckets, pairs } = buildPairs(analysed);
  const meanBody = meanLength(analysed, 'body');
  const pairWeights = analysed.map(({ bags }, doc) => {
    const once = saturate(1, bags.body.length / meanBody || 1, weights.bodySaturation, weights.bodyLength);
    return weights.pair * once * (priors[doc] ?? 1) * UNIT;
  });
  lists.set(KEY.buckets, buckets).set(KEY.pairs, pairs).set(KEY.pairWeights, pairWeights);
  lists.set(
    KEY.bodyLength,
    analysed.map(({ bags }) => bags.body.length),
  );
  lists.set(KEY.twins, findTwins(names, analysed));
  lists.set(KEY.confidence, new Uint32Array(new Float32Array(model.confidence).buffer));
  return packIndex(lists, documents.length, attachments);
}
