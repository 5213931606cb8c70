import type { KindChoice } from '../../catalog/record.ts';
import type { Hit } from '../types.ts';
import { confidence, RIVALS, signals, USUAL_TASK } from './confidence.ts';
import type { Named, SearchIndex } from './index-reader.ts';
import { type Query, readQuery } from './query.ts';
import { type Clause, clauseScore, clausesOf, LIKELY, type Match, mostRelevant, relevanceOf } from './relevance.ts';

export interface RankOptions {
  limit?: number;
  /** Only these documents are ranked, and no other takes score from them. */
  accept?(doc: number): boolean;
  /** How far down the matches to look for accepted ones. */
  depth?: number;
}

const SHORTLIST = 12;
/** A document that the prompt names or triggers scores at least this, and every other then less. */
const NAMED_SCORE = 0.95;

/** The share of the best hit's score that a runner-up gets for its share of the relevance: nearly all if it is close. */
const smoothstep = (share: number): number => share * share * (3 - 2 * share);

/** One prompt put to one index. */
export class Ranking {
  readonly index: SearchIndex<Named>;
  readonly prompt: string;
  readonly query: Query;
  private weighted?: Clause[];

  constructor(index: SearchIndex<Named>, prompt: string, kind: KindChoice = 'all') {
    this.index = index;
    this.prompt = prompt;
    this.query = readQuery(index, prompt, kind);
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

  /** A predicted word may put matches in order, but makes a match by itself only if it is likely. */
  private isMatch({ doc, relevance }: Match): boolean {
    return (
      relevance > 0 &&
      this.clauses.some((clause) => clause.term.chance >= LIKELY && clause.weight > 0 && clauseScore(clause, doc) > 0)
    );
  }

  /** The most relevant accepted documents. A shortlist nearly always holds enough, and is far quicker to draw up. */
  matches(wanted: number, accept: (doc: number) => boolean, depth = Number.POSITIVE_INFINITY): Match[] {
    const found: Match[] = [];
    const seen = new Set<number>();
    for (const limit of [Math.max(SHORTLIST, wanted), depth]) {
      const matches = mostRelevant(this.index, this.query, this.clauses, limit);
      for (const match of matches) {
        if (found.length < wanted && !seen.has(match.doc) && this.isMatch(match) && accept(match.doc))
          found.push(match);
        seen.add(match.doc);
      }
      if (found.length >= wanted || matches.length < limit) break;
    }
    return found.sort((a, b) => b.relevance - a.relevance);
  }

  /** The best `limit` hits, or all, in falling order of confidence. */
  hits({ limit = this.index.size, accept = () => true, depth }: RankOptions = {}): Hit[] {
    if (!(limit >= 1)) return [];
    const { index, query, clauses } = this;
    const matches = this.matches(Math.max(limit, 1 + RIVALS), accept, depth);
    const [best] = matches;
    const sure = best
      ? confidence(
          index.model.coefficients.confidence,
          signals(index, query, clauses, [best, ...matches.slice(1, 1 + RIVALS)]),
        )
      : 0;
    const scoreOf = (relevance: number): number =>
      best && relevance > 0 ? sure * smoothstep(Math.min(1, relevance / best.relevance)) : 0;

    const named = new Set(query.named.concat(query.triggered).filter((doc) => !query.ruledOut.has(doc) && accept(doc)));
    const first = [...named]
      .map((doc) => ({ doc, score: NAMED_SCORE + (1 - NAMED_SCORE) * scoreOf(relevanceOf(clauses, doc)), named: true }))
      .sort((a, b) => b.score - a.score || index.breakTie(a.doc, b.doc));
    const rest = matches
      .filter(({ doc }) => !named.has(doc))
      .map(({ doc, relevance }) => ({
        doc,
        score: (named.size > 0 ? NAMED_SCORE : 1) * scoreOf(relevance),
        named: false,
      }));
    return [...first, ...rest].slice(0, limit);
  }
}
