import { type IndexedAgent, isSuggestible, type KindChoice } from '../catalog/record.ts';
import { DEFAULT_THRESHOLD } from './defaults.ts';
import type { SearchIndex } from './query/index-reader.ts';
import { obstacleOf, type Verdict } from './query/judgement.ts';
import type { Query } from './query/query.ts';
import { Ranking } from './query/rank.ts';
import { habitOf, isAtHand, type Situation, type UseCounts, welcomeOf } from './situation/situation.ts';
import { jaccard, LEAST_SIMILARITY } from './text/similarity.ts';
import { reasonToSkip, typedText } from './text/typed.ts';

export interface SuggestOptions {
  threshold: number;
  /** The most to suggest. */
  suggestions: number;
  /** Whether skills are offered too. They are, unless this is false. */
  skills?: boolean;
  now: Date;
  /** The id of the client that asks, unless it is the host. */
  client?: string;
  situation?: Situation;
  /** Narrows the choice further, such as to what this conversation can call. */
  canOffer?(record: IndexedAgent): boolean;
}

/** Enough to fill the lines after twins are passed over. */
const CANDIDATES = 6;
/** Bounds the records that are read where few can be offered. */
const DEPTH = 300;

const nameKey = ({ declared_name }: IndexedAgent): string =>
  declared_name.toLowerCase().replaceAll('_', '-').replaceAll(' ', '-');

const summaryWords = ({ summary }: IndexedAgent): Set<string> => new Set(summary.toLowerCase().split(' '));

/** Whether a hit would only repeat a better one. One that the prompt names is wanted even if another reads like it. */
export function isTwin({ agent, named }: Verdict, better: IndexedAgent): boolean {
  if (agent.kind !== better.kind) return false;
  if (nameKey(agent) === nameKey(better)) return true;
  return !named && jaccard(summaryWords(agent), summaryWords(better)) >= LEAST_SIMILARITY;
}

export const kindOffered = ({ skills }: SuggestOptions): KindChoice => (skills === false ? 'agent' : 'all');

/** The log odds of being a task below which a prompt, such as "yes, go ahead", is not worth the time to rank. */
const NO_TASK = -5;

/** A user who lowers the threshold has asked to hear of weak matches too. */
export function isPlainlyNoTask({ classes, named, triggered, cued }: Query, { threshold }: SuggestOptions): boolean {
  return (
    classes.task < NO_TASK && named.length + triggered.length + cued.length === 0 && threshold >= DEFAULT_THRESHOLD
  );
}

/** The best matches that may be offered, scored among themselves. */
export function candidates(index: SearchIndex, ranking: Ranking, options: SuggestOptions, limit: number): Verdict[] {
  const records = new Map<number, IndexedAgent>();
  const accept = (doc: number): boolean => {
    const agent = records.get(doc) ?? index.record(doc);
    records.set(doc, agent);
    return (
      isSuggestible(agent, options) &&
      options.canOffer?.(agent) !== false &&
      !obstacleOf(agent, ranking.prompt, options.now)
    );
  };
  const useOf = (doc: number): UseCounts | undefined => options.situation?.useOf?.(records.get(doc) as IndexedAgent);
  const hits = ranking.hits({ limit, accept, depth: Math.max(limit, DEPTH), bonus: (doc) => habitOf(useOf(doc)) });
  return hits.map((hit) => ({
    ...hit,
    agent: records.get(hit.doc) as IndexedAgent,
    state: hit.score >= options.threshold ? 'credible' : 'weak',
  }));
}

/** Why a good match is not worth a line. One that the prompt names always is. */
export function reasonToHold(
  { agent, score, named }: Verdict,
  { situation = {}, threshold }: SuggestOptions,
): 'loaded' | 'ignored' | undefined {
  if (named) return undefined;
  if (isAtHand(agent, situation)) return 'loaded';
  return score * welcomeOf(situation.useOf?.(agent)) < threshold ? 'ignored' : undefined;
}

/** The agents and skills to mention for a prompt, best first. The hook, `eval`, `why` and the benchmarks all ask here. */
export function suggest(index: SearchIndex, prompt: string, options: SuggestOptions): Verdict[] {
  const text = typedText(prompt);
  if (reasonToSkip(text)) return [];
  const ranking = new Ranking(index, text, kindOffered(options), options.situation);
  if (isPlainlyNoTask(ranking.query, options)) return [];
  const chosen: Verdict[] = [];
  for (const verdict of candidates(index, ranking, options, CANDIDATES)) {
    if (verdict.state !== 'credible' || chosen.length >= options.suggestions) break;
    const isHeld = reasonToHold(verdict, options) !== undefined;
    // Where the best is held back, the next is no better than it was.
    if (isHeld && chosen.length === 0) break;
    if (!isHeld && !chosen.some(({ agent }) => isTwin(verdict, agent))) chosen.push(verdict);
  }
  return chosen;
}
