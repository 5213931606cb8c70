import { type Model, shippedModel } from '../../lib/search/build/model.ts';
import { type Evaluation, evaluate, ndcg } from '../../lib/search/evaluate.ts';
import { DEFAULT_SUGGESTIONS, DEFAULT_THRESHOLD } from '../../lib/search/query/suggest.ts';
import type { Data, LabelledSet } from '../../scripts/train/data.ts';
import { indexOf } from '../../scripts/train/registries.ts';
import { weightSearch } from '../../scripts/train/weights.ts';
import { minisearch } from '../peers/minisearch.ts';
import { orama } from '../peers/orama.ts';
import type { Boosts, Peer } from '../peers/peer.ts';
import { mean, percent, printTable } from '../table.ts';

type Ranking = Pick<Evaluation, 'hit_at_1' | 'hit_at_3' | 'ndcg_at_5'>;

export const HOOK = { threshold: DEFAULT_THRESHOLD, max: DEFAULT_SUGGESTIONS };
const PEERS = [minisearch, orama] as Peer<unknown>[];
const BOOSTS: Boosts[] = [0.25, 0.5, 1, 2].flatMap((name) =>
  [0.5, 1, 1.5, 2].map((body) => ({ name, description: 1, body })),
);

export function measure({ agents, cases }: Omit<LabelledSet, 'name'>, model?: Model): Evaluation {
  return evaluate(
    indexOf(agents, model),
    agents.map(({ name }) => name),
    cases,
    HOOK,
  );
}

/** Builds a peer's indexes once, and returns its figures on every set for some boosts. */
function peerOn(peer: Peer<unknown>, sets: LabelledSet[]): (boosts: Boosts) => Ranking[] {
  const indexes = sets.map(({ agents }) => peer.build(agents));
  return (boosts) =>
    sets.map(({ cases }, i) => {
      const tasks = cases.filter(({ expect }) => expect.length > 0);
      const answers = tasks.map(({ prompt, expect }) => ({ expect, names: peer.search(indexes[i], prompt, boosts) }));
      const hitAt = (depth: number): number =>
        mean(answers.map(({ expect, names }) => Number(names.slice(0, depth).some((name) => expect.includes(name)))));
      return {
        hit_at_1: hitAt(1),
        hit_at_3: hitAt(3),
        ndcg_at_5: mean(answers.map(({ expect, names }) => ndcg(names, expect))),
      };
    });
}

const row = (label: string, results: Ranking[]): string[] => [
  label,
  ...results.map((one) => [one.hit_at_1, one.hit_at_3, one.ndcg_at_5].map(percent).join(' / ')),
  percent(mean(results.map(({ hit_at_1 }) => hit_at_1 ?? 0))),
];

function print(title: string, { sets }: Data, rows: string[][]): void {
  printTable(`${title}: hit@1 / hit@3 / nDCG@5`, ['', ...sets.map(({ name }) => name), 'Mean hit@1'], rows);
}

export function printSearch(data: Data): void {
  const ours = row(
    'Agent Registry, fitted',
    data.sets.map((set) => measure(set)),
  );
  print('Search', data, [ours, ...PEERS.map((peer) => row(peer.name, peerOn(peer, data.sets)(peer.boosts)))]);
}

export function printAblations(data: Data): void {
  const model = shippedModel();
  const rows = (['body', 'opening', 'pair', 'related', 'topic', 'kind', 'chatter', 'typicality'] as const).map(
    (part) => {
      const without = { ...model, weights: { ...model.weights, [part]: 0 } };
      return row(
        `Without ${part}`,
        data.sets.map((set) => measure(set, without)),
      );
    },
  );
  print('Search without one part', data, rows);
}

/** Each set is scored with weights searched on the other four, and without the topic lists as well as with them. */
export function printHeldOutSearch(data: Data): void {
  const model = shippedModel();
  const search = weightSearch(data, model);
  const folds = data.sets.map((set) => ({ set, weights: search(set.name) }));
  print('Search, each set held out', data, [
    row(
      'Held out',
      folds.map(({ set, weights }) => measure(set, { ...model, weights })),
    ),
    row(
      'Held out, no topic lists',
      folds.map(({ set, weights }) => measure(set, { ...model, weights: { ...weights, topic: 0 } })),
    ),
  ]);
}

export function printPeerTuning(data: Data): void {
  for (const peer of PEERS) {
    const run = peerOn(peer, data.sets);
    print(
      peer.name,
      data,
      BOOSTS.map((boosts) => row(`name ${boosts.name}, body ${boosts.body}`, run(boosts))),
    );
  }
}
