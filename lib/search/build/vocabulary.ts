import { termOf } from '../tokens.ts';
import { words } from '../words.ts';

const STOP = -1;

/** Numbers terms as they are met, and stems each spelling only once. */
export class Vocabulary {
  /** By id. */
  readonly terms: string[] = [];
  /** The term id of each spelling met. A stop word's is negative. */
  readonly spellings = new Map<string, number>();
  private readonly ids = new Map<string, number>();

  idOf(term: string): number {
    let id = this.ids.get(term);
    if (id === undefined) {
      id = this.terms.push(term) - 1;
      this.ids.set(term, id);
    }
    return id;
  }

  idOfWord(word: string): number {
    let id = this.spellings.get(word);
    if (id === undefined) {
      const term = termOf(word);
      id = term ? this.idOf(term) : STOP;
      this.spellings.set(word, id);
    }
    return id;
  }

  /** The ids of a text's terms, in order. */
  read(text: string): number[] {
    const ids: number[] = [];
    for (const word of words(text)) {
      const id = this.idOfWord(word);
      if (id !== STOP) ids.push(id);
    }
    return ids;
  }
}
