import { words } from '../text/words.ts';
import type { SearchDocument } from '../types.ts';
import type { Model } from './model.ts';
import { topicTerms } from './topics.ts';
import type { Vocabulary } from './vocabulary.ts';

/** In the order of `FIELD_BIT`. */
export const FIELDS = ['name', 'description', 'examples', 'body', 'related'] as const;
export type IndexedField = (typeof FIELDS)[number];

/** The distinct terms of one field, with how often each comes. */
export interface Bag {
  ids: Int32Array;
  counts: Float32Array;
  length: number;
}

export interface Analysed {
  bags: Record<IndexedField, Bag>;
  /** Term ids in order, for each stretch of text in which neighbours count as a pair. */
  runs: Int32Array[];
}

const FIELD_CHARS = 40_000;
/** An agent says what it is about early; what follows is mostly samples and output formats. */
const PAIRED_TERMS = 1500;
/** A body's first sentences say who the agent is. */
const OPENING_TERMS = 50;
/** A subject that only the description mentions lends this much to its related terms. */
const DESCRIBED_SHARE = 0.25;
/** The strength of a learnt related term halves at this place in its list. */
const RELATED_HALF = 10;

/** Sums amounts by term id in an array that is used again for each field, which is far cheaper than a map each. */
class Tally {
  private sums = new Float32Array(1024);
  private ids: number[] = [];

  add(id: number, amount: number): void {
    if (amount <= 0) return;
    if (id >= this.sums.length) {
      const larger = new Float32Array(id * 2);
      larger.set(this.sums);
      this.sums = larger;
    }
    if (this.sums[id] === 0) this.ids.push(id);
    (this.sums[id] as number) += amount;
  }

  take(): Bag {
    const bag = { ids: new Int32Array(this.ids), counts: new Float32Array(this.ids.length), length: 0 };
    for (let i = 0; i < bag.ids.length; i++) {
      const id = bag.ids[i] as number;
      bag.counts[i] = this.sums[id] as number;
      bag.length += this.sums[id] as number;
      this.sums[id] = 0;
    }
    this.ids = [];
    return bag;
  }
}

/** Code samples and report templates say less of an agent's subject than its prose does, unless they are all there is. */
function withoutSamples(body: string): string {
  return body.replace(/```[\s\S]*?```/g, ' ').trim() || body;
}

/** "GifApi" is found by "gif" as well as by itself. */
function nameTerms(vocabulary: Vocabulary, name: string): number[] {
  const parted = name.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4');
  const ids = [...words(name), ...words(parted)].map((word) => vocabulary.idOfWord(word === 'go' ? 'golang' : word));
  return [...new Set(ids)].filter((id) => id >= 0);
}

/** Turns documents into term ids, and gives each the terms that are related to its subject as one more field. */
export function analyse(documents: SearchDocument[], vocabulary: Vocabulary, model: Model): Analysed[] {
  const tally = new Tally();
  const bagOf = (ids: number[], opening = 0): Bag => {
    for (let i = 0; i < ids.length; i++) tally.add(ids[i] as number, i < OPENING_TERMS ? 1 + opening : 1);
    return tally.take();
  };
  const relatives = new Map<number, Bag>();
  const relativesOf = (id: number): Bag => {
    const subject = vocabulary.terms[id] ?? '';
    model.related.get(subject)?.forEach((term, place) => {
      tally.add(vocabulary.idOf(term), RELATED_HALF / (RELATED_HALF + place));
    });
    for (const term of topicTerms(subject)) tally.add(vocabulary.idOf(term), model.weights.topic);
    return tally.take();
  };

  return documents.map((document) => {
    const name = nameTerms(vocabulary, document.name);
    const description = vocabulary.read(document.description.slice(0, FIELD_CHARS));
    const examples = vocabulary.read(document.examples.slice(0, FIELD_CHARS));
    const body = vocabulary.read(withoutSamples(document.body.slice(0, FIELD_CHARS)));
    const subjects = new Set([...name, ...description]);
    for (const id of subjects) if (!relatives.has(id)) relatives.set(id, relativesOf(id));
    for (const id of subjects) {
      const { ids, counts } = relatives.get(id) as Bag;
      const share = name.includes(id) ? 1 : DESCRIBED_SHARE;
      for (let i = 0; i < ids.length; i++) tally.add(ids[i] as number, (counts[i] as number) * share);
    }
    const related = tally.take();
    return {
      bags: {
        name: bagOf(name),
        description: bagOf(description),
        examples: bagOf(examples),
        body: bagOf(body, model.weights.opening),
        related,
      },
      runs: [description, examples, body].map((ids) => new Int32Array(ids.slice(0, PAIRED_TERMS))),
    };
  });
}
