import type { Kind } from '../agent/record.ts';

/** What the index knows of one agent. */
export interface SearchDocument {
  name: string;
  /** What it is for, without example dialogues. */
  description: string;
  /** What users say in its example dialogues. */
  examples: string;
  body: string;
  /** `agent` unless given. */
  kind?: Kind;
  /** Phrases that always bring it up. */
  triggers?: string[];
}

export type Field = 'name' | 'description' | 'examples' | 'body';

export interface TermMatch {
  /** The word as the query has it. */
  word: string;
  field: Field;
  /** Its share of the relevance. */
  weight: number;
  /** Set when the word matched through another: a related word, an abbreviation or a mended typo. */
  via?: string;
}

export interface Hit {
  /** Position of the document in the list that the index was built from. */
  doc: number;
  /** Confidence from 0 to 1. Hits come in falling order of it. */
  score: number;
  /** The query names this agent. */
  named: boolean;
}
