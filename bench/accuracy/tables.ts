import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, type Data, type HeldOut, isNone, isTask, type LabelledSet } from '../../scripts/train/data.ts';
import { minisearch } from '../peers/minisearch.ts';
import { orama } from '../peers/orama.ts';
import type { Peer } from '../peers/peer.ts';
import { mean, percent, printTable } from '../table.ts';
import { hitsByWords, peerRates, rates, spoken } from './measure.ts';

type Prompts = Pick<LabelledSet, 'agents' | 'cases'>;

const PEERS = [minisearch, orama] as Peer<unknown>[];
const share = <Item>(items: Item[], test: (item: Item) => boolean): number =>
  mean(items.map((item) => Number(test(item))));
const alone = (turns: Case[]): Case[] => turns.map((one) => ({ ...one, situation: undefined }));

/** Search beside the peers, and the hook. A row of several sets gives their mean. */
export function printAccuracy(agents: SearchDocument[], { turns, moreSets, sets }: HeldOut): void {
  const row = (name: string, all: Prompts[]): string[] => {
    const figures = all.map((one) => {
      const own = rates(one.agents, one.cases);
      const peers = PEERS.map((peer) => peerRates(peer, one.agents, one.cases).hit_at_1);
      return [own.hit_at_1, own.hit_at_3, ...peers, own.hook_right, own.hook_wrong, own.hook_noise];
    });
    const cases = all.flatMap((one) => one.cases);
    const means = (figures[0] ?? []).map((first, at) =>
      first === null ? null : mean(figures.map((own) => own[at] ?? 0)),
    );
    return [
      name,
      `${cases.filter(isTask).length} / ${cases.filter(isNone).length}`,
      ...means.map((value) => percent(value)),
    ];
  };
  printTable(
    'Held out',
    ['Prompts', 'Tasks / others', 'Hit@1', 'Hit@3', ...PEERS.map(({ name }) => name), 'Right', 'Wrong', 'Noise'],
    [
      row('Real turns', [{ agents, cases: turns }]),
      row('The same, with nothing round them', [{ agents, cases: alone(turns) }]),
      row('more-sets, mean', moreSets),
      ...[...moreSets, ...sets].map((set) => row(set.name, [set])),
    ],
  );
}

/** What each source of evidence adds to the one before. */
export function printParts(agents: SearchDocument[], { turns, moreSets, sets }: HeldOut): void {
  const inProject = turns.map((one) => ({ ...one, situation: { stack: one.situation?.stack } }));
  const onTurns = (cases: Case[]): string[] => {
    const { hit_at_1, hook_right, hook_noise } = rates(agents, cases);
    return [percent(hit_at_1), `${percent(hook_right)} / ${percent(hook_noise)}`];
  };
  const onSets = (hits: (set: Prompts) => number | null): string[] =>
    [moreSets, sets].map((all) => percent(mean(all.map((set) => hits(set) ?? 0))));
  printTable(
    'What each part adds',
    ['', 'Turns: hit@1', 'Right / noise', 'more-sets: hit@1', 'toole: hit@1'],
    [
      ['Words', percent(hitsByWords(agents, alone(turns))), '', ...onSets((set) => hitsByWords(set.agents, set.cases))],
      ['+ meaning', ...onTurns(alone(turns)), ...onSets((set) => rates(set.agents, set.cases).hit_at_1)],
      ['+ the project', ...onTurns(inProject), '', ''],
      ['+ the turn before', ...onTurns(turns), '', ''],
    ],
  );
}

/** How often the hook speaks where it should not. */
export function printRestraint(agents: SearchDocument[], skills: SearchDocument[], { turns, moreSets }: HeldOut): void {
  const speaksWithout = (set: Prompts): number =>
    share(set.cases.filter(isTask), (one) => spoken(set.agents, one, one.expect).length > 0);
  const noiseIn = (all: SearchDocument[]): number => share(turns.filter(isNone), (one) => spoken(all, one).length > 0);
  const rows = {
    'Speaks with the right item taken out: more-sets': mean(moreSets.map(speaksWithout)),
    'Speaks with the right agents taken out: turns': speaksWithout({ agents, cases: turns }),
    [`Noise with ${skills.length} skills beside the agents`]: noiseIn([...agents, ...skills]),
    'Noise with a collection of more-sets instead': mean(moreSets.map((set) => noiseIn(set.agents))),
  };
  printTable(
    'Restraint',
    ['', 'Per cent'],
    Object.entries(rows).map(([name, value]) => [name, percent(value)]),
  );
}

/** The grid that the peers' boosts were chosen from. */
export function printPeerTuning({ sets }: Data): void {
  const grid = [0.25, 0.5, 1, 2].flatMap((name) => [0.5, 1, 1.5, 2].map((body) => ({ name, description: 1, body })));
  const rows = grid.map((boosts) => [
    JSON.stringify(boosts),
    ...PEERS.map((peer) =>
      percent(mean(sets.map(({ agents, cases }) => peerRates(peer, agents, cases, boosts).hit_at_1 ?? 0))),
    ),
  ]);
  printTable('Mean hit@1 on sets', ['Boosts', ...PEERS.map(({ name }) => name)], rows);
}
