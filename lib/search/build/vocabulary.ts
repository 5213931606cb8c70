import { termOf } from '../text/tokens.ts';
import { spellOutGo, words } from '../text/words.ts';

const STOP = -1;
const PLAIN_WORD = /^[a-z]+$/;
const FULL_STOP = 46;
const SPACE = 32;
/** For each ASCII character: its lower-case code if `words` may take it into account, and 0 if it only parts words. */
const INSIDE = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code).toLowerCase();
  return /[\w.+#']/.test(character) ? character.charCodeAt(0) : 0;
});

/** Numbers terms as they are met, and stems each spelling only once. */
export class Vocabulary {
  /** By id. */
  readonly terms: string[] = [];
  /** The term id of each spelling met. A stop word's is negative. */
  readonly spellings = new Map<string, number>();
  private readonly ids = new Map<string, number>();
  /** The term ids of each stretch of text between separators, by its hash. */
  private readonly stretches = new Map<number, { check: number; ids: number[] }>();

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

  private idsOf(stretch: string): number[] {
    if (PLAIN_WORD.test(stretch)) {
      const id = this.idOfWord(stretch);
      return id === STOP ? [] : [id];
    }
    return words(stretch)
      .map((word) => this.idOfWord(word))
      .filter((id) => id !== STOP);
  }

  /**
   * The ids of a text's terms, in order. Making a string of every word was half the cost of a build, so each stretch
   * is hashed in place and only a new one is given to `words`.
   */
  read(source: string): number[] {
    const text = `${spellOutGo(source)} `;
    const ids: number[] = [];
    let start = 0;
    let hash = 0;
    let check = 0;
    for (let i = 0; i < text.length; i++) {
      const raw = text.charCodeAt(i);
      const code = raw < INSIDE.length ? (INSIDE[raw] as number) : raw;
      if (code !== 0 && (code !== FULL_STOP || text.charCodeAt(i + 1) > SPACE)) {
        hash = Math.imul(hash ^ code, 0x01000193);
        check = Math.imul(check ^ (check >>> 15) ^ code, 0x5bd1e995);
        continue;
      }
      if (i > start) {
        let known = this.stretches.get(hash);
        if (known?.check !== check) {
          known = { check, ids: this.idsOf(text.slice(start, i).toLowerCase()) };
          this.stretches.set(hash, known);
        }
        for (let j = 0; j < known.ids.length; j++) ids.push(known.ids[j] as number);
      }
      start = i + 1;
      hash = 0;
      check = 0;
    }
    return ids;
  }
}
