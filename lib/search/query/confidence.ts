import { type Coefficients, sigmoid, type Values, weightedSum } from '../model/model.ts';
import { PRIOR_DOCUMENTS } from './bm25.ts';
import type { Named, SearchIndex } from './index-reader.ts';
import type { Query, QueryTerm } from './query.ts';
import { type Candidate, type Clause, clauseScore } from './relevance.ts';

/** The best match's lead is measured to the match this many places behind, so that a twin costs it nothing. */
export const RIVALS = 3;
/** Training has no registry larger than this, and no turn longer. */
const LARGEST_SIZE = 1000;
const MOST_WORDS = 100;
/** A body of this many terms is halfway between a one-line agent and a full one. */
const BRIEF_TERMS = 50;
/** A prompt of this many words is halfway between a terse one and an ordinary one. */
const TERSE_WORDS = 5;
/** The log odds that the classifier gives to a usual task. */
export const USUAL_TASK = 3;
/** A term in the names of this share of public agents is surely one that agents are named for. */
const NAMING_SHARE = 0.005;
/** A word of CJK yields several bigrams, each of which stands for a part of it. */
const BIGRAM_SHARE = 0.4;

/** Where in a document a term was found, from the most telling place to the least. */
const PLACES = { name: 3, description: 2, examples: 2, body: 1, notFor: -1 };

/** What a typed word says of the subject: about 1 for the name of a technology, and near 0 for an everyday word. */
function worthOf({ traits: { rarity = 0, subject = 0, chatter = 0, cjk } }: QueryTerm): number {
  return 2 * rarity * subject * (1 - chatter / 2) * (cjk ? BIGRAM_SHARE : 1);
}

/** From 0 to 1, how far a typed word is one that agents are named for, such as "terraform". */
function namingOf({ usage, traits: { subject = 0 } }: QueryTerm): number {
  return Math.min(1, Math.sqrt(usage.name / NAMING_SHARE)) * subject;
}

/** How much of a prompt's words one document answers. */
function coverageOf(terms: QueryTerm[], places: Map<QueryTerm, number>) {
  const typed = {
    count: 0,
    chatter: 0,
    all: 0,
    anywhere: 0,
    inPurpose: 0,
    rarest: 0,
    foreign: 0,
    missedName: 0,
    against: 0,
    inName: 0,
  };
  for (const term of terms) {
    const place = places.get(term) ?? 0;
    if (term.source === 'word') {
      const worth = worthOf(term);
      typed.count++;
      typed.chatter += term.traits.chatter ?? 0;
      typed.all += worth;
      if (place >= PLACES.body) typed.anywhere += worth;
      else typed.foreign += worth * (term.traits.subject ?? 0);
      if (place < PLACES.body) typed.missedName = Math.max(typed.missedName, namingOf(term));
      if (place >= PLACES.description) typed.inPurpose += worth;
      if (place >= PLACES.description) typed.rarest = Math.max(typed.rarest, worth);
      if (place === PLACES.notFor) typed.against += worth;
      if (place >= PLACES.name) typed.inName++;
    }
  }
  return typed;
}

/** What speaks for and against the best match. The constants only keep each signal steady, and near the range -1 to 1. */
export function signals(
  index: SearchIndex<Named>,
  query: Query,
  clauses: Clause[],
  [best, ...rivals]: [Candidate, ...Candidate[]],
): Values {
  const places = new Map<QueryTerm, number>();
  let inPairs = 0;
  for (const clause of clauses) {
    const score = clause.weight * clauseScore(clause, best.doc);
    if (score === 0) continue;
    places.set(clause.term, Math.max(places.get(clause.term) ?? PLACES.notFor, PLACES[clause.field]));
    if (clause.term.source === 'pair') inPairs += score;
  }
  const typed = coverageOf(query.terms, places);
  const { relevance } = best;
  const brevity = BRIEF_TERMS / (BRIEF_TERMS + index.length(best.doc, 'body'));
  const size = Math.log(Math.min(index.count(query.kind), LARGEST_SIZE) + PRIOR_DOCUMENTS) - 4;
  const terseness = 1 / (1 + (query.wordCount / TERSE_WORDS) ** 4);
  return {
    constant: 1,
    // The prompt.
    ...query.classes,
    // However plainly it is a task, that cannot make up for a poor match.
    cappedTask: Math.min(query.classes.task, USUAL_TASK),
    length: Math.log1p(Math.min(query.wordCount, MOST_WORDS)) - 3,
    chatter: typed.chatter / (typed.count + 1),
    // The match, and its rivals.
    ...best.traits,
    relevance: relevance / 10,
    lead: Math.log1p(relevance - (rivals[RIVALS - 1]?.relevance ?? Math.min(0, relevance))),
    size,
    // An item for everyday work, such as a debugger, suits a turn that matches it only loosely.
    everyday: index.similarity(best.doc, index.model.prompts.everyday),
    // What the document answers.
    coverage: typed.anywhere / (typed.all + 0.5),
    purposeCoverage: typed.inPurpose / (typed.all + 0.5),
    nameCoverage: typed.inName / (index.length(best.doc, 'name') || 1),
    terseRequest: 3 * terseness * (best.traits.meaning as number) * sigmoid(query.classes.task),
    pairs: Math.log1p(inPairs),
    foreign: Math.log1p(typed.foreign),
    missedName: typed.missedName,
    notFor: typed.against / (typed.against + typed.inPurpose + 0.5),
    // A one-line agent has few words to match.
    brevity,
    rareInBrief: typed.rarest * brevity,
  };
}

/**
 * The chance that the hook's lines hold a right agent. There are two ways to be sure, each a logistic model: the prompt
 * matches clearly, or it reads as the tasks do that come up in the middle of a conversation, whose words match loosely.
 * Too few labelled prompts meet a "not for" clause to learn its weight from, so its share is taken off the
 * score, to a power that spares a slight overlap.
 */
export function confidence({ clearMatch, taskTurn }: Coefficients['confidence'], values: Values): number {
  return (
    sigmoid(Math.max(weightedSum(clearMatch, values), weightedSum(taskTurn, values))) *
    (1 - (values.notFor ?? 0) ** 1.5)
  );
}
