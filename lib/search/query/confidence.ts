import { FIELD_BIT, KEY, KIND_BIT, POSTING, PRIOR_DOCUMENTS, TERM, UNIT } from '../index-format.ts';
import { isCjk } from '../text/words.ts';
import type { SearchIndex } from './index-reader.ts';
import type { Query } from './query.ts';
import { findPosting, termWeight } from './relevance.ts';

/** The fields in which an agent says what it is for. */
const PURPOSE = FIELD_BIT.name | FIELD_BIT.description | FIELD_BIT.examples;
const ANY_FIELD = PURPOSE | FIELD_BIT.body | FIELD_BIT.related;
/** What a word that the index has never met is worth. Most such CJK bigrams only straddle two words. */
const UNKNOWN_WORD = 0.7;
const UNKNOWN_BIGRAM = 0.15;
/** A body of this many terms is halfway between a one-line agent and a full one. */
const BRIEF_TERMS = 50;
/** No registry of distinct agents in the training data is larger. */
const LARGEST_SIZE = 1000;
/** Keep a ratio or a logarithm steady when the prompt has next to no terms. */
const LEAST_LEAD = 0.3;
const LEAST_WORTH = 0.5;

/** What speaks for and against the most relevant document. `docs/ranking.md` explains each signal. */
export function signals(
  index: SearchIndex,
  query: Query,
  best: number,
  top: number,
  others: number,
): Record<string, number> {
  let worth = 0;
  let covered = 0;
  let rarest = 0;
  let foreign = 0;
  let plainness = 0;
  let wordCount = 0;
  let kinds = 0;
  let kindRelevance = 0;
  let kindFit = 0;
  let namedFor = 0;
  for (const word of query.unknown) worth += isCjk(word) ? UNKNOWN_BIGRAM : UNKNOWN_WORD;
  for (const term of query.terms) {
    const posting = findPosting(term.list, best);
    const fields = (posting >>> POSTING.fieldShift) & ANY_FIELD;
    if (term.kind !== undefined) {
      kinds |= 1 << term.kind;
      kindRelevance += (posting >>> POSTING.weightShift) * termWeight(term);
      if (fields) kindFit = Math.max(kindFit, fields & FIELD_BIT.name ? 1 : 0.5);
      continue;
    }
    const weight = (term.list[TERM.weight] ?? 0) / UNIT;
    const own = (weight * (term.list[TERM.rarity] ?? 0)) / UNIT;
    const subject = (term.list[TERM.subject] ?? 0) / UNIT;
    const chatter = (term.list[TERM.chatter] ?? 0) / UNIT;
    worth += own;
    wordCount++;
    plainness += chatter;
    if (fields & (PURPOSE | FIELD_BIT.related)) covered += own;
    if (fields & PURPOSE) rarest = Math.max(rarest, own);
    if (fields & FIELD_BIT.name) namedFor = Math.max(namedFor, subject * (1 - chatter) * Math.min(1, own * 2));
    if (!fields) foreign += own * subject ** 2;
  }

  const brevity = BRIEF_TERMS / (BRIEF_TERMS + (index.list(KEY.bodyLength)?.[best] ?? 0));
  return {
    constant: 1,
    // Against the mean, not the runner-up: a twin close behind is no sign of doubt.
    lead: Math.log(LEAST_LEAD + top - others / (index.size + PRIOR_DOCUMENTS)),
    size: Math.log(Math.min(index.size, LARGEST_SIZE) + PRIOR_DOCUMENTS),
    length: Math.log1p(worth),
    subject: namedFor / (1 + worth),
    coverage: covered / (worth + LEAST_WORTH),
    foreign: Math.log1p(foreign),
    brevity,
    rareInBrief: rarest * brevity,
    kind: kindRelevance / top,
    chatter: ((1 - kindFit) * plainness) / (wordCount + 1),
    reply: kinds & KIND_BIT.reply ? 1 : 0,
    routine: kinds & KIND_BIT.routine ? 1 : 0,
  };
}

/** A logistic model of the chance that the agents the hook would name include a right one. */
export function confidence(index: SearchIndex, values: Record<string, number>): number {
  const list = index.list(KEY.confidence) ?? new Uint32Array(0);
  const coefficients = new Float32Array(list.buffer, list.byteOffset, list.length);
  let sum = 0;
  let place = 0;
  for (const name in values) sum += (values[name] ?? 0) * (coefficients[place++] ?? 0);
  return 1 / (1 + Math.exp(-sum));
}
