import type { IndexedAgent } from '../../lib/catalog/record.ts';
import { DEFAULT_SUGGESTIONS, DEFAULT_THRESHOLD } from '../../lib/search/defaults.ts';
import { type Evaluation, evaluate } from '../../lib/search/evaluate.ts';
import { suggest } from '../../lib/search/suggest.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Case } from '../../scripts/train/data.ts';
import { indexOf, type Learnt } from '../../scripts/train/registries.ts';
import type { Peer } from '../peers/peer.ts';
import { mean } from '../table.ts';

const HOOK = { threshold: DEFAULT_THRESHOLD, suggestions: DEFAULT_SUGGESTIONS, now: new Date() };

type Rate = Exclude<keyof Evaluation, 'worst_misses' | 'prompts' | 'tasks' | 'no_agent_prompts'>;
export type Rates = Record<Rate, number | null>;

/** Judges each prompt by what was learnt without its fold. */
export class LeftOut {
  constructor(private readonly learnt: Learnt[]) {}

  /** What `agent-registry eval` reports, over all folds. */
  rates(agents: SearchDocument[], cases: Case[]): Rates {
    const parts = [...Map.groupBy(cases, ({ fold }) => fold)].map(([fold, own]) =>
      evaluate(indexOf(agents, this.learnt[fold] as Learnt), own, HOOK),
    );
    const pooled = (rate: Rate, among: 'tasks' | 'no_agent_prompts' = 'tasks'): number | null => {
      const total = parts.reduce((sum, part) => sum + part[among], 0);
      return total > 0 ? parts.reduce((sum, part) => sum + (part[rate] ?? 0) * part[among], 0) / total : null;
    };
    return {
      hit_at_1: pooled('hit_at_1'),
      hit_at_3: pooled('hit_at_3'),
      ndcg_at_5: pooled('ndcg_at_5'),
      hook_right: pooled('hook_right'),
      hook_wrong: pooled('hook_wrong'),
      hook_noise: pooled('hook_noise', 'no_agent_prompts'),
    };
  }

  /** What the hook names, if the agents in `without` cannot be offered. */
  spoken(agents: SearchDocument[], { prompt, fold }: Case, without: string[] = []): { name: string; score: number }[] {
    const canOffer = ({ declared_name }: IndexedAgent): boolean => !without.includes(declared_name);
    const chosen = suggest(indexOf(agents, this.learnt[fold] as Learnt), prompt, { ...HOOK, canOffer });
    return chosen.map(({ agent, score }) => ({ name: agent.declared_name, score }));
  }
}

export function peerRates(
  peer: Peer<unknown>,
  agents: SearchDocument[],
  cases: Case[],
  boosts = peer.boosts,
): Pick<Rates, 'hit_at_1' | 'hit_at_3'> {
  const index = peer.build(agents);
  const places = cases
    .filter(({ expect }) => expect.length > 0)
    .map(({ prompt, expect }) => peer.search(index, prompt, boosts).findIndex((name) => expect.includes(name)));
  const within = (top: number): number => mean(places.map((place) => Number(place >= 0 && place < top)));
  return { hit_at_1: within(1), hit_at_3: within(3) };
}
