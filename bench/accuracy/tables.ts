import type { SearchDocument } from '../../lib/search/types.ts';
import type { Case, Data, LabelledSet } from '../../scripts/train/data.ts';
import { draw, randomFrom } from '../../scripts/train/registries.ts';
import { forStarters, isFor, smallRegistries, starters } from '../../scripts/train/trials.ts';
import { minisearch } from '../peers/minisearch.ts';
import { orama } from '../peers/orama.ts';
import type { Peer } from '../peers/peer.ts';
import { mean, percent, printTable } from '../table.ts';
import { type LeftOut, peerRates, type Rates } from './measure.ts';

const PEERS = [minisearch, orama] as Peer<unknown>[];
const isTask = ({ expect }: Case): boolean => expect.length > 0;
const sure = (turns: Case[]): Case[] => turns.filter(({ label }) => label !== 'unsure');
const share = <Item>(items: Item[], test: (item: Item) => boolean): number =>
  mean(items.map((item) => Number(test(item))));

/** Search beside the peers, and the hook. A group of sets also gets a row for their mean. */
export function printAccuracy(data: Data, leftOut: LeftOut): void {
  const figures = (agents: SearchDocument[], cases: Case[]): (number | null)[] => {
    const own: Rates = leftOut.rates(agents, cases);
    const searches = [own, ...PEERS.map((peer) => peerRates(peer, agents, cases))];
    return [
      ...searches.flatMap(({ hit_at_1, hit_at_3 }) => [hit_at_1, hit_at_3]),
      own.hook_right,
      own.hook_wrong,
      own.hook_noise,
    ];
  };
  const row = (name: string, cases: Case[], values: (number | null)[]): (string | number)[] => {
    const pairs = [0, 2, 4, 6].map((at) => `${percent(values[at])} / ${percent(values[at + 1])}`);
    return [
      name,
      `${cases.filter(isTask).length} / ${cases.filter((one) => !isTask(one)).length}`,
      ...pairs,
      percent(values[8]),
    ];
  };
  const single = (name: string, agents: SearchDocument[], cases: Case[]) => row(name, cases, figures(agents, cases));
  const group = (name: string, sets: LabelledSet[]): (string | number)[][] => {
    const all = sets.map(({ agents, cases }) => figures(agents, cases));
    const means = Array.from({ length: 8 }, (_, column) => mean(all.map((values) => values[column] ?? 0)));
    const allTasks = sets.flatMap(({ cases }) => cases.filter(isTask));
    return [
      row(`${name}, mean`, allTasks, means),
      ...sets.map((set, at) => row(`· ${set.name}`, set.cases, all[at] ?? [])),
    ];
  };
  const withStarter = forStarters(sure(data.turns)).filter((one) => isTask(one) || one.label === 'none');
  printTable(
    'Left out of the fitting: hit@1 / hit@3, and the hook',
    ['Prompts', 'Tasks / others', 'Agent Registry', ...PEERS.map(({ name }) => name), 'Hook right / wrong', 'Noise'],
    [
      single('turns', data.voltagent, sure(data.turns)),
      single('turns, 12 starters', starters, withStarter),
      single('real-turns', data.voltagent, data.checkTurns),
      ...group('more-sets', data.moreSets),
      ...group('sets', data.sets),
    ],
  );
}

/** How often the hook speaks where it should not, although the prompt is a task. */
export function printRestraint(data: Data, leftOut: LeftOut): void {
  const random = randomFrom(7);
  const speaksWithout = (agents: SearchDocument[], cases: Case[]): number =>
    share(cases.filter(isTask), (one) => leftOut.spoken(agents, one, one.expect).length > 0);
  const nearMisses = data.moreSets.flatMap(({ agents, nearMisses }) =>
    nearMisses.map((one) => leftOut.spoken(agents, one).some(({ name }) => one.not?.includes(name))),
  );
  const small = data.moreSets.flatMap((set) =>
    smallRegistries(set.agents, [3, 5, 8, 12], 100 + set.fold).map((agents) => ({ ...set, agents })),
  );
  const inSmall = (pick: (set: LabelledSet) => Case[]): boolean[][] =>
    small.flatMap((set) =>
      draw(pick(set), 30, random).map((one) =>
        leftOut.spoken(set.agents, one).map(({ name }) => one.expect.includes(name)),
      ),
    );
  const speaks = (lines: boolean[]): boolean => lines.length > 0;
  const rows = {
    'Names an agent that a near miss rules out': share(nearMisses, Boolean),
    'Speaks with the right agent taken out: more-sets': mean(
      data.moreSets.map(({ agents, cases }) => speaksWithout(agents, cases)),
    ),
    'Speaks with the right agents taken out: turns': speaksWithout(data.voltagent, sure(data.turns)),
    '3 to 12 agents: right, where one of them is': share(
      inSmall(({ agents, cases }) => cases.filter((one) => isFor(agents, one))),
      (lines) => lines.includes(true),
    ),
    '3 to 12 agents: speaks on a task for none of them': share(
      inSmall(({ agents, cases }) => cases.filter((one) => !isFor(agents, one))),
      speaks,
    ),
    '3 to 12 agents: noise on turns': share(
      inSmall(({ fold }) => data.turns.filter((one) => one.fold === fold && !isTask(one))),
      speaks,
    ),
  };
  printTable(
    'Restraint',
    ['', 'Per cent'],
    Object.entries(rows).map(([name, value]) => [name, percent(value)]),
  );
}

/** Whether a score means what it says: how often the hook is right when it speaks, by its first line's score. */
export function printCalibration(data: Data, leftOut: LeftOut): void {
  const floors = [0.5, 0.7, 0.9];
  const cells = (sets: Pick<LabelledSet, 'agents' | 'cases'>[]): string[] => {
    const answers = sets.flatMap(({ agents, cases }) =>
      cases.map((one) => ({ one, lines: leftOut.spoken(agents, one) })),
    );
    const bands = Map.groupBy(answers, ({ lines }) => floors.findLast((floor) => (lines[0]?.score ?? 0) >= floor));
    return floors.map((floor) => {
      const band = bands.get(floor) ?? [];
      return `${percent(share(band, ({ one, lines }) => lines.some(({ name }) => one.expect.includes(name))))} (${band.length})`;
    });
  };
  printTable(
    'Right when it speaks (prompts)',
    ['Prompts', ...floors.map((floor) => `From ${floor}`)],
    [
      ['turns', ...cells([{ agents: data.voltagent, cases: sure(data.turns) }])],
      ['more-sets', ...cells(data.moreSets)],
    ],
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
