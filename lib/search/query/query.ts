import type { KindChoice } from '../../catalog/record.ts';
import { hashText, pairKey } from '../hash.ts';
import { TEXT_FIELDS } from '../index-format.ts';
import { type Classifier, type TermSource, UNSEEN, type Usage, type Values } from '../model/model.ts';
import { translate } from '../model/translate.ts';
import { earlierText, type Situation, stackAround, stackFor } from '../situation/situation.ts';
import { hasLanguage, type Stack } from '../situation/stack.ts';
import { isEveryAgent } from '../text/negation.ts';
import { termOf, typoForms } from '../text/tokens.ts';
import { isCjk, words } from '../text/words.ts';
import type { FieldLists, Named, SearchIndex } from './index-reader.ts';
import { findCued, findMentions, findRuledOut } from './mentions.ts';
import { hashTerms, readPrompt, vectorOf } from './reading.ts';

export interface QueryTerm {
  source: TermSource;
  /** As typed, in English, or as the name of one of the project's technologies. */
  word: string;
  hash: number;
  lists: FieldLists;
  usage: Usage;
  /** What its weight is worked out from. */
  traits: Values;
  /** It was taken for a slip of the keys. */
  mended: boolean;
}

/** A prompt as the index sees it. */
export interface Query {
  kind: KindChoice;
  terms: QueryTerm[];
  /** Its meaning, and that of the prompts before it. */
  vector: Float32Array;
  earlier?: Float32Array;
  /** The technologies that it is about. */
  stack: Stack;
  /** With a project round it, all the technologies that are in use or named. */
  inUse?: Stack;
  classes: Record<Classifier, number>;
  wordCount: number;
  /** Documents that it calls by name, that it holds a trigger of, and that it rules out. */
  named: number[];
  triggered: number[];
  ruledOut: Set<number>;
  /** Documents that quote it, or that are for a type of file, a site or a failure in it. */
  cued: number[];
}

const HALFWAY_TERMS = 10;
const TYPOS_TRIED = 4;
/** Keeps a term that no public agent has from counting as infinitely rare. */
const RARE_SHARE = 0.005;

/** What a prompt of nothing but stop words is taken for, and one that wants no agent. */
const NO_TASK = { task: -20, turn: -20 };
/** How many of the project's technologies are searched for, the most used first. */
const STACK_TERMS = 6;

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
  return { source, word, hash, lists: index.lists(hash, kind), usage, traits, mended: false };
}

function isUnlisted(index: SearchIndex<Named>, { lists }: QueryTerm): boolean {
  return TEXT_FIELDS.every((field) => index.frequency(lists[field]) === 0);
}

/** Adds the terms of some words and the pairs of neighbours among them, each once. Returns how many were typed. */
function addTerms(index: SearchIndex<Named>, typed: Map<number, QueryTerm>, all: string[], kind: KindChoice): number {
  let [count, typos] = [0, 0];
  let previous: QueryTerm | undefined;
  for (const word of all) {
    // Alone, "go" can only be a search for the language.
    const stem = termOf(all.length === 1 && word === 'go' ? 'golang' : word);
    if (!stem) continue;
    let term = lookUp(index, kind, 'word', word, hashText(stem));
    const meant =
      term.usage.anywhere === 0 && isUnlisted(index, term) && typos++ < TYPOS_TRIED
        ? mendTypo(index, word, kind)
        : undefined;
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
  return count;
}

export function readQuery(index: SearchIndex<Named>, prompt: string, kind: KindChoice, situation: Situation): Query {
  const { model } = index;
  const reading = readPrompt(model, prompt);
  const { text, words: all, english, ruledOut: phrases } = reading;
  const typed = new Map<number, QueryTerm>();
  let count = addTerms(index, typed, all, kind);
  if (english) {
    // Its own words count only where the registry has them too.
    for (const [hash, term] of typed) if (isUnlisted(index, term)) typed.delete(hash);
    const own = new Set(typed.keys());
    count = addTerms(index, typed, english, kind);
    for (const [hash, { traits }] of typed) Object.assign(traits, { repeated: 0, translated: Number(!own.has(hash)) });
  }
  const vector = vectorOf(model, reading.terms);
  const isAsking = (reading.terms.size > 0 || all.some(termOf)) && !phrases.some(isEveryAgent);

  const earlier = earlierText(situation);
  const plain = earlier ? words(earlier) : [];
  const before = translate(model.dictionary, earlier, plain) ?? plain;
  const around = stackAround(situation, plain);
  const { named: ownStack, all: inUse, isOverruled } = stackFor(around, all, reading.files);
  const terms = [...typed.values()];
  const used = isOverruled ? [] : Object.entries(around).sort((a, b) => b[1] - a[1]);
  for (const [name, share] of used.slice(0, STACK_TERMS)) {
    const term = lookUp(index, kind, 'stack', name, hashText(termOf(name)));
    term.lists = { name: term.lists.name, description: term.lists.description };
    term.traits = { share: Math.log(share) };
    terms.push(term);
  }
  for (const { traits } of terms) {
    traits.constant = 1;
    traits.length = Math.log(count + 1);
  }
  const { named, dismissed, triggered } = findMentions(index, text, all, kind);
  const ruledOut = new Set(dismissed);
  for (const phrase of phrases) for (const doc of findRuledOut(index, phrase, typed, kind)) ruledOut.add(doc);
  const classes = isAsking ? model.classify(reading.features, vector) : NO_TASK;
  // No description has the words of a given error, but one that is named for debugging is for them all.
  const debuggers = reading.isFailure && classes.task > 0 ? index.docs(index.lists(hashText('debug'), kind).name) : [];
  return {
    kind,
    terms,
    vector,
    earlier: before.length > 0 ? vectorOf(model, hashTerms(before)) : undefined,
    stack: isOverruled ? ownStack : inUse,
    inUse: situation.stack && hasLanguage(situation.stack) ? inUse : undefined,
    classes,
    wordCount: (english ?? all).length,
    named,
    triggered,
    cued: findCued(index, reading, kind).concat(debuggers),
    ruledOut,
  };
}
