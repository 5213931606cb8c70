import { rank } from '../../lib/search/query/rank.ts';
import { suggest } from '../../lib/search/query/suggest.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import { type Case, cjkSets, type Data, type LabelledSet, readOneLiners } from '../../scripts/train/data.ts';
import { allAgents, cloned, draw, indexOf, randomFrom, withTwins } from '../../scripts/train/registries.ts';
import { mean, percent, printTable } from '../table.ts';
import { HOOK, measure } from './search.ts';

const BANDS = [0, 0.1, 0.3, 0.5, 0.7, 0.9];
const SMALL = { size: 5, draws: 100 };
const LARGE_SIZE = 5000;
const LONG_TURN_CHARS = 150;

export function printHook(data: Data): void {
  const [main, ...others] = data.sets as [LabelledSet, ...LabelledSet[]];
  const sets = [
    main,
    { ...main, name: 'first sentences', cases: data.firstSentences },
    { ...main, name: 'real turns', cases: data.realTurns },
    {
      ...main,
      name: `real turns over ${LONG_TURN_CHARS} characters`,
      cases: data.realTurns.filter(({ prompt }) => prompt.length > LONG_TURN_CHARS),
    },
    ...others,
    { ...main, name: 'written', cases: data.written },
    readOneLiners(),
    ...cjkSets(data),
  ];
  const rows = sets.map((set) => {
    const { tasks, no_agent_prompts, hook_right, hook_wrong, hook_noise } = measure(set);
    return [set.name, tasks, percent(hook_right), percent(hook_wrong), no_agent_prompts, percent(hook_noise)];
  });
  printTable('Hook, fitted', ['Prompts', 'Tasks', 'Right', 'Wrong', 'No-agent turns', 'Noise'], rows);
}

interface Outcome {
  score: number;
  /** A right agent is among the lines that the hook prints when the best hit just reaches its threshold or passes it. */
  right: boolean;
  spoke: boolean;
  expect: string[];
  /** A right agent is in the registry. */
  present: boolean;
}

function outcomes(agents: SearchDocument[], originals: SearchDocument[], cases: Case[]): Outcome[] {
  const index = indexOf(agents);
  const names = new Set(originals.map(({ name }) => name));
  return cases.map(({ prompt, expect }) => {
    const hits = rank(index, prompt, { limit: 30 });
    const score = hits[0]?.score ?? 0;
    const lines = suggest(index, hits, { ...HOOK, threshold: Math.min(score, HOOK.threshold) });
    const right = lines.some(({ doc }) => expect.includes(originals[doc % originals.length]?.name ?? ''));
    return { score, right, spoke: score >= HOOK.threshold, expect, present: expect.some((name) => names.has(name)) };
  });
}

/** Whether a score means the same at every size. The prompts are VoltAgent's and the real turns, about half tasks. */
export function printCalibration(data: Data): void {
  const [main] = data.sets as [LabelledSet];
  const cases = [...main.cases, ...data.realTurns];
  const random = randomFrom(LARGE_SIZE);
  const all = allAgents(data);
  const small = Array.from({ length: SMALL.draws }, () => draw(main.agents, SMALL.size, random)).flatMap((agents) =>
    outcomes(agents, agents, cases),
  );
  // Five agents seldom include a task's own. As at the other sizes, tasks that have theirs are weighed up to about half.
  const tasks = small.filter(({ present }) => present);
  const turns = small.filter(({ expect }) => expect.length === 0);
  const share =
    cases.filter(({ expect }) => expect.length === 0).length / cases.filter(({ expect }) => expect.length > 0).length;
  const sizes: [string, Outcome[], Outcome[]][] = [
    [`${SMALL.size}`, [...tasks, ...draw(turns, Math.round(tasks.length * share), random)], small],
    ...[main.agents, all, cloned(all, LARGE_SIZE)].map((agents): [string, Outcome[], Outcome[]] => {
      const found =
        agents === main.agents ? outcomes(agents, agents, cases) : outcomes(agents, all, withTwins(cases, all));
      return [`${agents.length}`, found, found];
    }),
  ];

  const rate = (some: Outcome[], test: (one: Outcome) => boolean): string =>
    percent(some.length > 0 ? mean(some.map((one) => Number(test(one)))) : null);
  const head = sizes.map(([size]) => `${size} agents`);
  const bands = BANDS.map((low, i) => [
    `${low}–${BANDS[i + 1] ?? 1}`,
    ...sizes.map(([, mix]) => {
      const band = mix.filter(({ score }) => score >= low && score < (BANDS[i + 1] ?? Infinity));
      return `${rate(band, ({ right }) => right)} (${band.length})`;
    }),
  ]);
  printTable('Calibration: per cent right (prompts)', ['Best score', ...head], bands);
  const among = (label: string, keep: (one: Outcome) => boolean, test: (one: Outcome) => boolean): string[] => [
    label,
    ...sizes.map(([, , found]) => rate(found.filter(keep), test)),
  ];
  printTable(
    'Hook by size',
    ['', ...head],
    [
      among(
        'Speaks on real turns that need no agent',
        ({ expect }) => expect.length === 0,
        ({ spoke }) => spoke,
      ),
      among(
        'Names a right agent where there is one',
        ({ present }) => present,
        ({ spoke, right }) => spoke && right,
      ),
      among(
        'Speaks on a task whose agent is absent',
        ({ expect, present }) => expect.length > 0 && !present,
        ({ spoke }) => spoke,
      ),
    ],
  );
}
