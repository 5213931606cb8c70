import { hashPair, hashText, pairKey } from '../hash.ts';
import type { IndexField, TextField } from '../index-format.ts';
import { termOf, typoForms } from '../text/tokens.ts';
import { words } from '../text/words.ts';
import type { SearchDocument } from '../types.ts';
import { splitNotFor } from './not-for.ts';

const FIELD_CHARS = 40_000;
/** Pairs far outnumber terms, so only those near the start of a field are kept. */
const PAIRED_TERMS = 900;
const STOP_WORD = -1;

/** Code samples and report templates say less of an agent's subject than its prose does, unless they are all there is. */
function withoutSamples(body: string): string {
  return body.replace(/```[\s\S]*?```/g, ' ').trim() || body;
}

/** "GifApi" is found by "gif" as well as by itself. */
function nameWords(name: string): string[] {
  const parted = name.replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3 $2$4');
  return [...new Set([...words(name), ...words(parted)])].map((word) => (word === 'go' ? 'golang' : word));
}

/** The hashes of a phrase's first word, its first two words, and so on to the whole. */
function phraseHashes(phrase: string): number[] {
  let hash = 0;
  return words(phrase).map((word) => {
    hash = hashPair(hash, hashText(word));
    return hash;
  });
}

const CUE_CHARS = 2000;
const QUOTED = /"[^"\n]{2,60}"|“[^”\n]{2,60}”|「[^」\n]{2,30}」|(?<!\w)['‘]\w(?:[^'’\n]|['’](?=\w)){1,60}['’](?!\w)/g;

/** Stands for a phrase by its terms, so that "commit the changes" is "commit my changes". One term is too few for that. */
export function cueKey(phrase: string[]): number {
  const own = phrase.map(termOf).filter(Boolean);
  return hashText(`"${(own.length > 1 ? own : phrase).join(' ')}`);
}

/** The hash of each pair of neighbouring terms. */
export function pairsOf(terms: number[]): number[] {
  return terms.slice(1, PAIRED_TERMS).map((term, at) => pairKey(terms[at] as number, term));
}

/** Turns documents into hashes. It stems each spelling only once, so use one for many documents. */
export class Analyser {
  private readonly known = new Map<string, number>();

  /** The hashes of the terms of these words, in order. */
  hashes(all: string[]): number[] {
    const found: number[] = [];
    for (const word of all) {
      let hash = this.known.get(word);
      if (hash === undefined) {
        const term = termOf(word);
        hash = term ? hashText(term) : STOP_WORD;
        // A copy, because a word cut from a body would keep the whole body in memory.
        this.known.set([...word].join(''), hash);
      }
      if (hash !== STOP_WORD) found.push(hash);
    }
    return found;
  }

  /** The hashes of a text's terms, in order. */
  terms(text: string): number[] {
    return this.hashes(words(text.slice(0, FIELD_CHARS)));
  }

  textFields(document: SearchDocument): Record<TextField, number[]> {
    const { purpose, notFor } = splitNotFor(document.description.slice(0, FIELD_CHARS));
    const name = [...new Set(this.hashes(nameWords(document.name)))];
    const description = this.terms(purpose);
    // In "Tunes SQL. Not for SQL injection", only "injection" counts against it, and then nowhere for it.
    const own = new Set([...name, ...description]);
    const against = this.terms(notFor).filter((term) => !own.has(term));
    const barred = new Set(against);
    const allowed = (text: string): number[] =>
      barred.size > 0 ? this.terms(text).filter((term) => !barred.has(term)) : this.terms(text);
    const body = allowed(withoutSamples(document.body.slice(0, FIELD_CHARS)));
    return { name, description, examples: allowed(document.examples), body, notFor: against };
  }
}

export function lookUpFields({
  name,
  description,
  triggers = [],
}: SearchDocument): Record<Exclude<IndexField, TextField>, number[]> {
  const phrases = [name, ...triggers].map(phraseHashes);
  return {
    fullName: phrases[0]?.slice(-1) ?? [],
    trigger: phrases.slice(1).flatMap((hashes) => hashes.slice(-1)),
    phraseStart: phrases.flatMap((hashes) => hashes.slice(0, -1)),
    typo: words(name)
      .flatMap(typoForms)
      .map((form) => hashText(form)),
    cue: [...splitNotFor(description.slice(0, CUE_CHARS)).purpose.matchAll(QUOTED)].map(([quote]) =>
      cueKey(words(quote.slice(1, -1))),
    ),
  };
}
