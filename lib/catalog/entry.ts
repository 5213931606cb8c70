// What a client lists, in a form that is the same for every client.

import { estimateTokens } from '../platform/text.ts';
import type { IndexedAgent, Kind } from './record.ts';

export interface Cost {
  bytes: number;
  token_estimate: number;
}

/** One agent or skill in a client's listing. */
export interface Entry {
  kind: Kind;
  /** What the client calls it. */
  name: string;
  /** Our id for it, where the client takes that too. It needs no quotes among the names. */
  id?: string;
  /** As the client wrote it, which may be without its description. */
  text: string;
  /** `before + description + after` is the entry in full. The description is empty if nobody knows it. */
  before: string;
  description: string;
  after: string;
  /** What it would cost without us, where that is not the cost of `text`. */
  native?: Cost;
  /** The client ships it, so it is not ours to touch. */
  builtIn?: boolean;
  /** The index's record of its file, if there is one. */
  record?: IndexedAgent;
}

/** What a client must be told in its own terms. */
export interface Wording {
  /** How to run one that has only a name, as a sentence. */
  runs: Record<Kind, string>;
  /** The line above those of a kind in the results of a search. */
  headings: Record<Kind, string>;
  /** The name by which the client runs it. */
  nameOf(record: IndexedAgent): string;
  /** What must follow its line, such as the path of its file. */
  suffixOf?(record: IndexedAgent): string;
}

/** The model's way to search. */
export interface SearchTool {
  name: string;
  /** What offering it adds to a request. */
  cost: Cost;
}

export interface PlanOptions {
  runs: Wording['runs'];
  /** Absent if the model has no way to search. It then keeps every description. */
  search?: SearchTool;
  /** Set where a skill cannot leave the listing, and so keeps a line with its name. It is said in place of their names. */
  bareSkillsHint?: string;
}

export const NO_COST: Cost = { bytes: 0, token_estimate: 0 };

/** The size of a text inside a request, which is JSON. */
export const costOf = (text: string): Cost => ({
  bytes: Buffer.byteLength(JSON.stringify(text)) - 2,
  token_estimate: estimateTokens(text),
});

export function totalOf(costs: Cost[]): Cost {
  const total = { ...NO_COST };
  for (const { bytes, token_estimate } of costs) {
    total.bytes += bytes;
    total.token_estimate += token_estimate;
  }
  return total;
}

export const difference = (a: Cost, b: Cost): Cost => ({
  bytes: a.bytes - b.bytes,
  token_estimate: a.token_estimate - b.token_estimate,
});

/** An entry takes a line end too. */
export const lineCost = (text: string): Cost => (text ? costOf(`${text}\n`) : NO_COST);

/** An agent that runs through a generated file, or through none, has no description in the client's own listing. */
export const isStored = ({ record }: Pick<Entry, 'record'>): boolean =>
  Boolean(record?.internal.generated || record?.internal.unserved);

export const nativeCost = (entry: Entry): Cost => entry.native ?? lineCost(entry.text);

export const wholeText = ({ before, description, after, text }: Entry): string =>
  description ? before + description + after : text;
