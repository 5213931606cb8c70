import type { Model, Weights } from '../../lib/search/build/model.ts';
import { rank } from '../../lib/search/query/rank.ts';
import type { SearchDocument } from '../../lib/search/types.ts';
import type { Case, Data } from './data.ts';
import { indexOf } from './registries.ts';

/** Where the search starts: BM25's usual values, and a like share for each addition. */
export const START: Weights = {
  name: 1,
  body: 1,
  opening: 1,
  related: 0.5,
  topic: 1,
  pair: 0.5,
  kind: 1,
  bodySaturation: 1.2,
  bodyLength: 0.75,
  idfPower: 1,
  chatter: 0.2,
  subject: 0.2,
  rarity: 0.2,
  typicality: 0.2,
};

const ROUNDS = 2;
const STEP = 1.25;
/** A step must gain this much, so that the search does not follow single prompts. */
const LEAST_GAIN = 4e-4;
/** Hits are given chances in proportion to their scores to this power, which makes a near miss count for something. */
const SHARPNESS = 14;
const DEPTH = 10;

interface Group {
  /** The set that it is left out with. */
  set: string;
  share: number;
  cases: Case[];
}

/** A smooth stand-in for hit@1 and hit@3. */
function merit(hits: { right: boolean; score: number }[]): number {
  const context = hits.findIndex(({ right }) => right);
  if (context < 0) return 0;
  const mass = (some: typeof hits): number => some.reduce((sum, { score }) => sum + score ** SHARPNESS, 0);
  return (0.6 * mass(hits.filter(({ right }) => right))) / mass(hits) + 0.3 / (context + 1) + 0.1 * Number(context < 3);
}

/** Returns a search for the best weights on all sets but one. Searches share their trials, which are the cost. */
export function weightSearch(data: Data, model: Model): (leftOut?: string) => Weights {
  const registries = data.sets.map(({ name, agents, cases }): [SearchDocument[], Group[]] => {
    // Larger sets count for more, but less than in proportion.
    const own = { set: name, share: Math.sqrt(Math.min(cases.length, data.firstSentences.length)), cases };
    if (name !== 'voltagent') return [agents, [own]];
    const others = [data.firstSentences, data.realTurns, data.written].map((all) => ({
      set: name,
      share: own.share / 4,
      cases: all.filter(({ expect }) => expect.length > 0),
    }));
    return [agents, [{ ...own, share: own.share * 2 }, ...others]];
  });
  const trials = new Map<string, { set: string; gain: number }[]>();
  const run = (weights: Weights): { set: string; gain: number }[] =>
    registries.flatMap(([agents, groups]) => {
      const index = indexOf(agents, { ...model, weights, confidence: [] });
      return groups.map(({ set, share, cases }) => {
        const merits = cases.map(({ prompt, expect }) =>
          merit(
            rank(index, prompt, { limit: DEPTH }).map(({ doc, score }) => ({
              score,
              right: expect.includes(agents[doc]?.name ?? ''),
            })),
          ),
        );
        return { set, gain: (share * merits.reduce((sum, value) => sum + value, 0)) / cases.length };
      });
    });
  const shares = registries.flatMap(([, groups]) => groups).reduce((sum, { share }) => sum + share, 0);

  return (leftOut) => {
    const worth = (weights: Weights): number => {
      const key = JSON.stringify(weights);
      const trial = trials.get(key) ?? run(weights);
      trials.set(key, trial);
      return trial.reduce((sum, { set, gain }) => sum + (set === leftOut ? 0 : gain / shares), 0);
    };
    let best = START;
    for (let round = 0; round < ROUNDS; round++) {
      for (const key of Object.keys(START) as (keyof Weights)[]) {
        for (const factor of [STEP, 1 / STEP]) {
          for (;;) {
            const next = { ...best, [key]: Number((best[key] * factor).toFixed(2)) };
            if (next.bodyLength > 1 || worth(next) < worth(best) + LEAST_GAIN) break;
            best = next;
          }
        }
      }
    }
    return best;
  };
}
