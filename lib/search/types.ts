import type { Kind } from '../catalog/record.ts';

/** What the index knows of one agent or skill. */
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
  /** Set when the word is not in the document as typed, or not in the query: how it came to count. */
  via?: string;
}

export interface Hit {
  /** The document's number in the index. */
  doc: number;
  /** Confidence from 0 to 1. Hits come in falling order of it. */
  score: number;
  /** The query calls it by name, or holds one of its triggers. */
  named: boolean;
}
