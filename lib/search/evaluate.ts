import type { SearchIndex } from './query/index-reader.ts';
import { isFindable } from './query/judgement.ts';
import { Ranking } from './query/rank.ts';
import type { Situation } from './situation/situation.ts';
import { type SuggestOptions, suggest } from './suggest.ts';

export interface LabelledPrompt {
  prompt: string;
  /** Any of these names is right. Empty: nothing should be suggested. */
  expect: string[];
  situation?: Situation;
}

export interface Miss extends LabelledPrompt {
  /** The hook spoke where no agent was wanted, named only wrong agents, or kept silent on a task. */
  kind: 'noise' | 'wrong' | 'silent';
  got: { name: string; score: number }[];
}

/** Rates are fractions from 0 to 1, or null where there is no prompt to count. */
export interface Evaluation {
  prompts: number;
  tasks: number;
  no_agent_prompts: number;
  hit_at_1: number | null;
  hit_at_3: number | null;
  ndcg_at_5: number | null;
  /** Tasks on which the hook names a right agent. */
  hook_right: number | null;
  /** Tasks on which it speaks and names no right agent. */
  hook_wrong: number | null;
  /** Prompts that need no agent on which it speaks. */
  hook_noise: number | null;
  worst_misses: Miss[];
}

const NDCG_DEPTH = 5;
const MISSES_SHOWN = 10;
const HITS_SHOWN = 3;

const discount = (position: number): number => 1 / Math.log2(position + 2);

/** Each expected name gains once, however many agents bear it. */
export function ndcg(ranked: string[], expect: string[]): number {
  const wanted = [...new Set(expect)];
  const top = ranked.slice(0, NDCG_DEPTH);
  const gain = wanted.reduce((sum, name) => sum + (top.includes(name) ? discount(top.indexOf(name)) : 0), 0);
  return gain / wanted.slice(0, NDCG_DEPTH).reduce((sum, _, position) => sum + discount(position), 0);
}

/** A confident mistake is worse than a silence, and a silence is worse the further it was from speaking. */
function severity({ kind, got }: Miss): number {
  const top = got[0]?.score ?? 0;
  return kind === 'silent' ? -top : top;
}

/** Scores search and the hook on labelled prompts. Labels use declared names. */
export function evaluate(index: SearchIndex, cases: LabelledPrompt[], options: SuggestOptions): Evaluation {
  const sums = { first: 0, three: 0, ndcg: 0, right: 0, wrong: 0, noise: 0, silent: 0 };
  const misses: Miss[] = [];
  for (const { prompt, expect, situation } of cases) {
    const hits = new Ranking(index, prompt, 'all', situation).hits({
      limit: NDCG_DEPTH,
      accept: (doc) => isFindable(index.record(doc)),
    });
    const top = hits.map(({ doc, score }) => ({ name: index.record(doc).declared_name, score }));
    const spoken = suggest(index, prompt, { ...options, situation }).map(({ agent }) => agent.declared_name);
    const miss = (kind: Miss['kind']): void => {
      sums[kind]++;
      misses.push({ prompt, expect, kind, got: top.slice(0, HITS_SHOWN) });
    };
    if (expect.length === 0) {
      if (spoken.length > 0) miss('noise');
      continue;
    }
    const ranked = top.map(({ name }) => name);
    const position = ranked.findIndex((name) => expect.includes(name));
    if (position === 0) sums.first++;
    if (position >= 0 && position < 3) sums.three++;
    sums.ndcg += ndcg(ranked, expect);
    if (spoken.some((name) => expect.includes(name))) sums.right++;
    else miss(spoken.length > 0 ? 'wrong' : 'silent');
  }

  const tasks = cases.filter(({ expect }) => expect.length > 0).length;
  const rate = (sum: number, total: number): number | null => (total > 0 ? sum / total : null);
  return {
    prompts: cases.length,
    tasks,
    no_agent_prompts: cases.length - tasks,
    hit_at_1: rate(sums.first, tasks),
    hit_at_3: rate(sums.three, tasks),
    ndcg_at_5: rate(sums.ndcg, tasks),
    hook_right: rate(sums.right, tasks),
    hook_wrong: rate(sums.wrong, tasks),
    hook_noise: rate(sums.noise, cases.length - tasks),
    worst_misses: misses.sort((a, b) => severity(b) - severity(a)).slice(0, MISSES_SHOWN),
  };
}
