import type { Kind } from '../../agent/record.ts';
import { hashText, pairKey } from '../hash.ts';
import { promptFeatures } from '../model/features.ts';
import type { Reading, TermSource, Usage, Values } from '../model/model.ts';
import { splitRuledOut } from '../text/negation.ts';
import { proseOf } from '../text/prose.ts';
import { termOf, typoForms } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { FieldLists, Named, SearchIndex } from './index-reader.ts';
import { findMentions, findRuledOut } from './mentions.ts';

export interface QueryTerm {
  source: TermSource;
  /** As typed, or as the model predicts it. */
  word: string;
  lists: FieldLists;
  usage: Usage;
  /** What its weight is worked out from. */
  traits: Values;
  /** It was taken for a slip of the keys. */
  mended?: boolean;
}

/** A prompt as the index sees it. */
export interface Query {
  kind: Kind | 'all';
  terms: QueryTerm[];
  /** The log odds that it is a task for a specialist. */
  task: number;
  /** Documents that it calls by name, that it holds a trigger of, and that it rules out. */
  named: number[];
  triggered: number[];
  ruledOut: Set<number>;
}

const HEAD_WORDS = 160;
const TAIL_WORDS = 60;
const TYPOS_TRIED = 4;
/** Keeps a term that no public agent has from counting as infinitely rare. */
const RARE_SHARE = 0.005;

/** What a prompt of nothing but stop words is taken for. */
const NO_TASK: Reading = { task: -20, needs: [] };

/** The words that a prompt asks with, and the phrases that it rules out. Their number is bounded. */
export function readPrompt(prompt: string): { text: string; words: string[]; ruledOut: string[] } {
  const { asked: text, ruledOut } = splitRuledOut(proseOf(prompt));
  const all = words(text);
  if (all.length > HEAD_WORDS + TAIL_WORDS) all.splice(HEAD_WORDS, all.length - HEAD_WORDS - TAIL_WORDS);
  return { text, words: all, ruledOut };
}

/** What is known of a term before any registry is read, each from 0 to 1. */
export function usageTraits({
  anywhere,
  head,
  name,
  chatter,
}: Usage): Record<'rarity' | 'subject' | 'chatter', number> {
  return {
    rarity: Math.max(0, Math.log(anywhere + RARE_SHARE) / Math.log(RARE_SHARE)),
    // How often an agent that uses the term is about it.
    subject: Math.min(1, Math.sqrt((head + name + RARE_SHARE / 3) / (anywhere + RARE_SHARE))),
    chatter: chatter / (chatter + RARE_SHARE),
  };
}

/** The word of some agent's name that is one slip away. */
function mendTypo(index: SearchIndex<Named>, word: string, kind: Kind | 'all'): string | undefined {
  for (const form of typoForms(word)) {
    const [doc] = index.docs(index.lists(hashText(form), kind).typo);
    if (doc !== undefined) return words(index.record(doc).declared_name).find((own) => typoForms(own).includes(form));
  }
  return undefined;
}

/** The terms of a prompt in order, without stop words. */
function typedTerms(
  index: SearchIndex<Named>,
  all: string[],
  kind: Kind | 'all',
): { word: string; hash: number; mended: boolean }[] {
  let typos = 0;
  return all.flatMap((word) => {
    // Alone, "go" can only be a search for the language.
    const term = termOf(all.length === 1 && word === 'go' ? 'golang' : word);
    if (!term) return [];
    const hash = hashText(term);
    const isKnown =
      index.model.usage(hash).anywhere > 0 ||
      Object.values(index.lists(hash, kind)).some((lists) => index.frequency(lists) > 0);
    const meant = !isKnown && typos++ < TYPOS_TRIED ? mendTypo(index, word, kind) : undefined;
    return { word, hash: meant ? hashText(termOf(meant)) : hash, mended: meant !== undefined };
  });
}

export function readQuery(index: SearchIndex<Named>, prompt: string, kind: Kind | 'all'): Query {
  const { text, words: all, ruledOut } = readPrompt(prompt);
  const typed = typedTerms(index, all, kind);
  const { task, needs } = all.some(termOf) ? index.model.read(promptFeatures(all)) : NO_TASK;
  const length = Math.log(typed.length + 1);
  const terms: QueryTerm[] = [];
  const add = (source: TermSource, word: string, hash: number, own: Values): QueryTerm => {
    const usage = index.model.usage(hash);
    const term = { source, word, lists: index.lists(hash, kind), usage, traits: { constant: 1, length, ...own } };
    if (source !== 'pair') Object.assign(term.traits, usageTraits(usage));
    terms.push(term);
    return term;
  };

  const seen = new Map<number, QueryTerm>();
  typed.forEach(({ word, hash, mended }, at) => {
    const earlier = seen.get(hash);
    const position = at / (at + 10);
    if (earlier) earlier.traits.repeated = 1;
    else
      seen.set(
        hash,
        Object.assign(add('word', word, hash, { position, repeated: 0, cjk: Number(isCjk(word)) }), { mended }),
      );
    const previous = typed[at - 1];
    const pair = previous && pairKey(previous.hash, hash);
    if (pair && !seen.has(pair))
      seen.set(pair, add('pair', `${previous.word} ${word}`, pair, { position, cjk: Number(isCjk(word)) }));
  });
  for (const { word, chance } of needs) {
    const hash = hashText(termOf(word));
    add('need', word, hash, { chance: Math.log(chance), typed: Number(seen.has(hash)) });
  }

  const asked = new Set(seen.keys());
  const unwanted = new Set(ruledOut.flatMap((phrase) => findRuledOut(index, phrase, asked, kind)));
  return { kind, terms, task, ...findMentions(index, text, all, kind), ruledOut: unwanted };
}
