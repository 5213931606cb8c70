import type { KindChoice } from '../../catalog/record.ts';
import { hashText, pairKey } from '../hash.ts';
import { TEXT_FIELDS } from '../index-format.ts';
import { promptFeatures } from '../model/features.ts';
import { type Reading, type TermSource, UNSEEN, type Usage, type Values } from '../model/model.ts';
import { isEveryAgent, splitRuledOut } from '../text/negation.ts';
import { proseOf } from '../text/prose.ts';
import { termOf, typoForms } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { FieldLists, Named, SearchIndex } from './index-reader.ts';
import { findMentions, findRuledOut } from './mentions.ts';

export interface QueryTerm {
  source: TermSource;
  /** As typed, or as the model predicts it. */
  word: string;
  hash: number;
  lists: FieldLists;
  usage: Usage;
  /** What its weight is worked out from. */
  traits: Values;
  /** 1 for what was typed. For a predicted word, the chance that a model would search for it. */
  chance: number;
  /** It was taken for a slip of the keys. */
  mended: boolean;
}

/** A prompt as the index sees it. */
export interface Query {
  kind: KindChoice;
  terms: QueryTerm[];
  classes: Reading['classes'];
  wordCount: number;
  /** Documents that it calls by name, that it holds a trigger of, and that it rules out. */
  named: number[];
  triggered: number[];
  ruledOut: Set<number>;
}

const HEAD_WORDS = 160;
const TAIL_WORDS = 60;
const HALFWAY_TERMS = 10;
const TYPOS_TRIED = 4;
/** Keeps a term that no public agent has from counting as infinitely rare. */
const RARE_SHARE = 0.005;

/** What a prompt of nothing but stop words is taken for, and one that wants no agent. */
const NO_TASK: Reading = { classes: { task: -20, turn: -20 }, needs: [] };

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

/** For a word that no agent has, the term of a word in some agent's name that is one slip away. */
function mendTypo(index: SearchIndex<Named>, word: string, kind: KindChoice): number | undefined {
  for (const form of typoForms(word)) {
    const [doc] = index.docs(index.lists(hashText(form), kind).typo);
    const meant =
      doc === undefined
        ? undefined
        : words(index.record(doc).declared_name).find((own) => typoForms(own).includes(form));
    if (meant) return hashText(termOf(meant));
  }
  return undefined;
}

function lookUp(
  index: SearchIndex<Named>,
  kind: KindChoice,
  source: TermSource,
  word: string,
  hash: number,
): QueryTerm {
  const usage = source === 'pair' ? UNSEEN : index.model.usage(hash);
  const traits = source === 'pair' ? {} : usageTraits(usage);
  return { source, word, hash, lists: index.lists(hash, kind), usage, traits, chance: 1, mended: false };
}

function isUnknown(index: SearchIndex<Named>, { usage, lists }: QueryTerm): boolean {
  return usage.anywhere === 0 && TEXT_FIELDS.every((field) => index.frequency(lists[field]) === 0);
}

/** The terms of a prompt and the pairs of neighbours among them, each once, by hash; and how many were typed. */
function typedTerms(
  index: SearchIndex<Named>,
  all: string[],
  kind: KindChoice,
): { typed: Map<number, QueryTerm>; count: number } {
  const typed = new Map<number, QueryTerm>();
  let [count, typos] = [0, 0];
  let previous: QueryTerm | undefined;
  for (const word of all) {
    // Alone, "go" can only be a search for the language.
    const stem = termOf(all.length === 1 && word === 'go' ? 'golang' : word);
    if (!stem) continue;
    let term = lookUp(index, kind, 'word', word, hashText(stem));
    const meant = isUnknown(index, term) && typos++ < TYPOS_TRIED ? mendTypo(index, word, kind) : undefined;
    if (meant !== undefined) term = { ...lookUp(index, kind, 'word', word, meant), mended: true };
    const pair = previous && lookUp(index, kind, 'pair', `${previous.word} ${word}`, pairKey(previous.hash, term.hash));
    for (const found of pair ? [term, pair] : [term]) {
      const earlier = typed.get(found.hash);
      if (earlier) earlier.traits.repeated = 1;
      if (earlier) continue;
      // People state the subject first, and the details after.
      found.traits.position = count / (count + HALFWAY_TERMS);
      found.traits.cjk = Number(isCjk(word));
      typed.set(found.hash, found);
    }
    previous = term;
    count++;
  }
  return { typed, count };
}

export function readQuery(index: SearchIndex<Named>, prompt: string, kind: KindChoice): Query {
  const { text, words: all, ruledOut: phrases } = readPrompt(prompt);
  const { typed, count } = typedTerms(index, all, kind);
  const { classes, needs } =
    all.some(termOf) && !phrases.some(isEveryAgent) ? index.model.read(promptFeatures(all)) : NO_TASK;
  const terms = [...typed.values()];
  // Where the prompt already speaks the registry's language, predicted words matter less.
  const fluency = Math.log1p(
    terms.filter(({ source, lists }) => source === 'pair' && (lists.name ?? lists.description)).length,
  );
  for (const { word, term: hash, chance } of needs) {
    const term = lookUp(index, kind, 'need', word, hash);
    term.chance = chance;
    term.traits.chance = Math.log(chance);
    term.traits.typed = Number(typed.has(hash));
    term.traits.fluency = fluency;
    terms.push(term);
  }
  for (const { traits } of terms) {
    traits.constant = 1;
    traits.length = Math.log(count + 1);
  }
  const ruledOut = new Set<number>();
  for (const phrase of phrases) for (const doc of findRuledOut(index, phrase, typed, kind)) ruledOut.add(doc);
  const { named, triggered } = findMentions(index, text, all, kind);
  return { kind, terms, classes, wordCount: all.length, named, triggered, ruledOut };
}
