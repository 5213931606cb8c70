import { isCjk } from '../text/words.ts';
import learnt from './learnt.json';

/** The ranking's free parameters, each relative to the description's weight of 1. */
export interface Weights {
  name: number;
  body: number;
  /** How many more times a term counts at the start of the body. */
  opening: number;
  related: number;
  /** A word of the written topic lists, against the most telling learnt related term. */
  topic: number;
  pair: number;
  kind: number;
  /** BM25's k1 and b for the body. */
  bodySaturation: number;
  bodyLength: number;
  /** Above 1, a rare term outweighs more common ones than in plain BM25. */
  idfPower: number;
  /** Powers by which a word is weighed down for being common in chatter, and up for being a subject and for rarity. */
  chatter: number;
  subject: number;
  rarity: number;
  /** The power by which an agent is favoured for being typical of its registry. */
  typicality: number;
}

/** Chosen on all the labelled sets. `bench/accuracy.ts` shows how much of that is luck. */
export const WEIGHTS: Weights = {
  name: 1.2,
  body: 1.5,
  opening: 2.7,
  related: 0.64,
  topic: 3.3,
  pair: 0.68,
  kind: 2.4,
  bodySaturation: 1.2,
  bodyLength: 0.78,
  idfPower: 1.15,
  chatter: 0.15,
  subject: 0.25,
  rarity: 0.11,
  typicality: 0.42,
};

/** What `scripts/train.ts` learns. Tables are lines of words, which load faster and diff better than nested JSON. */
export interface Learnt {
  source: string;
  /** How many agents `usage` counts. */
  agents: number;
  /** "term, agents that use it, those with it in name or description, those with it in the name". */
  usage: string[];
  /** "term, times in 1,000 turns that need no agent". */
  chatter: string[];
  /** "subject, then the terms that agents for it use, most telling first". */
  related: string[];
  confidence: Record<string, number>;
}

/** Shares of the usual agents that have a term anywhere, in name or description, and in the name. */
export interface Usage {
  anywhere: number;
  head: number;
  name: number;
}

/** All that an index is built from, besides its documents. */
export interface Model {
  weights: Weights;
  usage: Map<string, Usage>;
  chatter: Map<string, number>;
  related: Map<string, string[]>;
  confidence: number[];
}

function table<Value>(lines: string[], read: (cells: string[]) => Value): Map<string, Value> {
  const rows = lines.flatMap((line) => line.split(',')).map((row) => row.split(' '));
  return new Map(rows.map(([key = '', ...cells]) => [key, read(cells)]));
}

export function readModel(tables: Learnt): Model {
  const share = (cell = '0'): number => Number(cell) / tables.agents;
  return {
    weights: WEIGHTS,
    usage: table(tables.usage, (cells) => ({
      anywhere: share(cells[0]),
      head: share(cells[1]),
      name: share(cells[2]),
    })),
    chatter: table(tables.chatter, ([cell]) => Number(cell)),
    related: table(tables.related, (cells) => cells),
    confidence: Object.values(tables.confidence),
  };
}

let shipped: Model | undefined;

export function shippedModel(): Model {
  shipped ??= readModel(learnt);
  return shipped;
}

const UNSEEN: Usage = { anywhere: 0, head: 0, name: 0 };
/** Keeps an unseen term from counting as infinitely rare. */
const RARE_SHARE = 0.005;
/** About one turn in 1,000 is one sighting in the training data, so a count of that order says little. */
const CHATTER_SCALE = 3;
/** These two keep an ordinary term's weight near 1. */
const USUAL_SUBJECT = 0.4;
const RARITY_FLOOR = 0.4;
/** A word of CJK yields several bigrams, katakana most of all, and each stands for a part of it. */
const BIGRAM_SHARE = 0.6;
const KATAKANA_SHARE = 0.4;

export interface Traits extends Usage {
  /** What the term counts for in a prompt: about 1, and less for one that is common in chatter. */
  weight: number;
  /** From 0 for a term that all of the usual agents use to 1 for one that none does. */
  rarity: number;
  /** From 0 to 1: how often an agent that uses the term is about it. */
  subject: number;
  /** From 0 to 1: how common it is in turns that need no agent. */
  chatter: number;
}

/** What is known of a term before any registry is read. */
export function traitsOf(model: Model, term: string): Traits {
  const { anywhere, head, name } = model.usage.get(term) ?? UNSEEN;
  const part = !isCjk(term) ? 1 : term >= '\u30a1' && term < '\u3100' ? KATAKANA_SHARE : BIGRAM_SHARE;
  const rarity = Math.max(0, Math.log(anywhere + RARE_SHARE) / Math.log(RARE_SHARE));
  const subject = Math.min(1, Math.sqrt((head + name + RARE_SHARE / 3) / (anywhere + RARE_SHARE)));
  const { weights } = model;
  const times = 1 + (model.chatter.get(term) ?? 0) / CHATTER_SCALE;
  const weight =
    part *
    times ** -weights.chatter *
    (subject / USUAL_SUBJECT) ** weights.subject *
    (rarity + RARITY_FLOOR) ** weights.rarity;
  return { anywhere, head, name, weight, rarity, subject, chatter: 1 - 1 / Math.sqrt(times) };
}
