import type { KindChoice } from '../../catalog/record.ts';
import { weightedSum } from '../model/model.ts';
import type { Situation } from '../situation/situation.ts';
import { OTHER_STACK, subjectFit } from '../situation/stack.ts';
import type { Hit } from '../types.ts';
import { confidence, RIVALS, signals, USUAL_TASK } from './confidence.ts';
import type { Named, SearchIndex } from './index-reader.ts';
import { nearest, WORDS_READ } from './nearest.ts';
import { type Query, readQuery } from './query.ts';
import { type Candidate, type Clause, clausesOf, type Match, mostRelevant, relevanceOf } from './relevance.ts';

export interface RankOptions {
  limit?: number;
  /** Only these documents are ranked, and no other takes score from them. */
  accept?(doc: number): boolean;
  /** How far down the matches to look for accepted ones. */
  depth?: number;
  /** What an accepted document gains in relevance, beside its match. */
  bonus?(doc: number): number;
}

/** So many are taken by their words, and half as many again by their meaning. */
const SHORTLIST = 16;
/** A document with no word of the prompt matches only if it is this near in meaning. */
export const LEAST_MEANING = 0.3;
/** A document that the prompt names or triggers scores at least this, and every other then less. */
const NAMED_SCORE = 0.95;
/** The best match scores at least this if it quotes the prompt, or is for a file, a site or a failure in it. */
const CUED_SCORE = 0.7;

/** The share of the best hit's score that a runner-up gets: nearly all if it is close, and soon next to none. */
export function shareOf(relevance: number, best: number): number {
  const halfway = 2 + 0.42 * Math.max(0, best);
  return 1 / (1 + (Math.max(0, best - relevance) / halfway) ** 4);
}

/** One prompt put to one index. */
export class Ranking {
  readonly index: SearchIndex<Named>;
  readonly prompt: string;
  readonly query: Query;
  private weighted?: Clause[];

  constructor(index: SearchIndex<Named>, prompt: string, kind: KindChoice = 'all', situation: Situation = {}) {
    this.index = index;
    this.prompt = prompt;
    this.query = readQuery(index, prompt, kind, situation);
  }

  get clauses(): Clause[] {
    this.weighted ??= clausesOf(this.index, this.query);
    return this.weighted;
  }

  /** For a prompt that is known to be a task, however it reads. */
  asTask(): this {
    this.query.classes = { ...this.query.classes, task: Math.max(this.query.classes.task, USUAL_TASK) };
    return this;
  }

  /** Whether a document is named for a language or framework that neither the project nor the prompt has. */
  isForOtherStack(doc: number): boolean {
    const { inUse } = this.query;
    return inUse !== undefined && subjectFit(this.index.subject(doc), inUse) <= OTHER_STACK;
  }

  candidate(doc: number, words = relevanceOf(this.clauses, doc)): Candidate {
    const { index, query } = this;
    const subject = index.subject(doc);
    const fit = subjectFit(subject, query.stack);
    const meaning = index.similarity(doc, query.vector);
    const traits = {
      meaning,
      earlier: query.earlier ? index.similarity(doc, query.earlier) : 0,
      fit: Math.max(0, fit),
      unfit: Math.min(0, fit),
      unconfirmed: fit === 0 && subject[1] ? (subject[0] as number) / 100 : 0,
      cued: Number(query.cued.includes(doc)),
    };
    return { doc, words, traits, relevance: words + weightedSum(index.model.coefficients.relevance.document, traits) };
  }

  /** The most relevant accepted documents. A shortlist nearly always holds enough, and is far quicker to draw up. */
  matches(wanted: number, { accept, depth = this.index.size, bonus }: RankOptions = {}): Candidate[] {
    const { index, query, clauses } = this;
    const byRelevance = (a: Match, b: Match): number => b.relevance - a.relevance || index.breakTie(a.doc, b.doc);
    const found: Candidate[] = [];
    const seen = new Set(query.ruledOut);
    // Among so many items the signs take long to compare and tell little, so words that find plenty draw the list alone.
    const isCrowded = index.size > WORDS_READ && clauses.some(({ frequency }) => frequency >= SHORTLIST);
    for (const limit of [Math.max(SHORTLIST, wanted), depth]) {
      const fresh: Candidate[] = [];
      const isPart = limit < index.count(query.kind);
      const near = (isPart && isCrowded ? [] : nearest(index, query, isPart ? limit / 2 : limit)).concat(query.cued);
      const shortlist = mostRelevant(index, query, clauses, limit, near);
      for (const { doc, relevance } of shortlist) {
        if (!seen.has(doc)) fresh.push(this.candidate(doc, relevance));
        seen.add(doc);
      }
      for (const one of fresh.sort(byRelevance)) {
        if (found.length >= wanted) break;
        const isMatch = one.words > 0 || (one.words === 0 && (one.traits.meaning as number) >= LEAST_MEANING);
        if (!isMatch || this.isForOtherStack(one.doc) || accept?.(one.doc) === false) continue;
        one.relevance += bonus?.(one.doc) ?? 0;
        found.push(one);
      }
      if (found.length >= wanted || shortlist.length - near.length < limit) break;
    }
    return found.sort(byRelevance);
  }

  /** The best `limit` hits, or all, in falling order of confidence. */
  hits(options: RankOptions = {}): Hit[] {
    const { index, query, clauses } = this;
    const { limit = index.size, accept = () => true } = options;
    if (!(limit >= 1)) return [];
    const matches = this.matches(Math.max(limit, 1 + RIVALS), options);
    const [best, ...rivals] = matches.slice(0, 1 + RIVALS);
    const { coefficients } = index.model;
    const fitted = best ? confidence(coefficients.confidence, signals(index, query, clauses, [best, ...rivals])) : 0;
    const isCued = (doc: number): boolean => query.cued.includes(doc);
    /** A cue vouches for its own document alone. */
    const scoreOf = ({ doc, relevance }: Match): number =>
      best
        ? (isCued(doc) && isCued(best.doc) ? Math.max(fitted, CUED_SCORE) : fitted) * shareOf(relevance, best.relevance)
        : 0;

    const named = new Set(query.named.concat(query.triggered).filter((doc) => !query.ruledOut.has(doc) && accept(doc)));
    const first = [...named]
      .map((doc) => ({ doc, score: NAMED_SCORE + (1 - NAMED_SCORE) * scoreOf(this.candidate(doc)), named: true }))
      .sort((a, b) => b.score - a.score || index.breakTie(a.doc, b.doc));
    const rest = matches
      .filter(({ doc }) => !named.has(doc))
      .map((match) => ({ doc: match.doc, score: (named.size > 0 ? NAMED_SCORE : 1) * scoreOf(match), named: false }))
      .sort((a, b) => b.score - a.score);
    return [...first, ...rest].slice(0, limit);
  }
}
