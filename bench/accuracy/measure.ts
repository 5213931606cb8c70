import type { IndexedAgent } from '../../lib/catalog/record.ts';
import { DEFAULT_SUGGESTIONS, DEFAULT_THRESHOLD } from '../../lib/search/defaults.ts';
import { type Evaluation, evaluate } from '../../lib/search/evaluate.ts';
import shipped from '../../lib/search/model/coefficients.json';
import { learntModel } from '../../lib/search/model/learnt.ts';
import { suggest } from '../../lib/search/suggest.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, isTask } from '../../scripts/train/data.ts';
import { indexOf } from '../../scripts/train/registries.ts';
import type { Peer } from '../peers/peer.ts';
import { mean } from '../table.ts';

const HOOK = { threshold: DEFAULT_THRESHOLD, suggestions: DEFAULT_SUGGESTIONS, now: new Date() };

/** What `agent-registry eval` reports. Turns that could go either way are not counted. */
export function rates(agents: SearchDocument[], cases: Case[]): Evaluation {
  const sure = cases.filter(({ label }) => label !== 'unsure');
  return evaluate(indexOf(agents, { model: learntModel() }), sure, HOOK);
}

/** Hit@1 with no weight for meaning, and the other weights as they are. */
export function hitsByWords(agents: SearchDocument[], cases: Case[]): number | null {
  const document = { ...shipped.relevance.document, meaning: 0 };
  const coefficients = { ...shipped, relevance: { ...shipped.relevance, document } };
  return evaluate(indexOf(agents, { model: learntModel(), coefficients }), cases.filter(isTask), HOOK).hit_at_1;
}

/** What the hook names, if the agents in `without` cannot be offered. */
export function spoken(agents: SearchDocument[], { prompt, situation }: Case, without: string[] = []): string[] {
  const canOffer = ({ declared_name }: IndexedAgent): boolean => !without.includes(declared_name);
  const chosen = suggest(indexOf(agents, { model: learntModel() }), prompt, { ...HOOK, canOffer, situation });
  return chosen.map(({ agent }) => agent.declared_name);
}

export function peerRates(
  peer: Peer<unknown>,
  agents: SearchDocument[],
  cases: Case[],
  boosts = peer.boosts,
): Pick<Evaluation, 'hit_at_1' | 'hit_at_3'> {
  const index = peer.build(agents);
  const places = cases
    .filter(isTask)
    .map(({ prompt, expect }) => peer.search(index, prompt, boosts).findIndex((name) => expect.includes(name)));
  const within = (top: number): number => mean(places.map((place) => Number(place >= 0 && place < top)));
  return { hit_at_1: within(1), hit_at_3: within(3) };
}
