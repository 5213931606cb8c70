import { type Coefficients, sigmoid, type Values } from '../../lib/search/model/model.ts';
import { RIVALS, signals } from '../../lib/search/query/confidence.ts';
import { Ranking } from '../../lib/search/query/rank.ts';
import { descend } from './descend.ts';
import { indexOf, type Learnt } from './registries.ts';
import type { Trial } from './trials.ts';

/** A runner-up with this share of the best relevance is usually named too. */
const CLOSE_BEHIND = 0.8;
/** How much `wanted` is also asked to tell tasks from other turns by itself. */
const WANTED_SHARE = 0.1;

export interface ConfidenceSample {
  fold: number;
  weight: number;
  signals: Values;
  isTask: boolean;
  /** A right agent is first, or close behind. */
  isRight: boolean;
}

export function confidenceSamples(trials: Trial[], learntFor: (fold: number) => Learnt): ConfidenceSample[] {
  return trials.flatMap(({ agents, prompt, expect, without = [], fold, weight }) => {
    const ranking = new Ranking(indexOf(agents, learntFor(fold)), prompt);
    const nameOf = (doc: number): string => agents[doc]?.name ?? '';
    const isPresent = (doc: number): boolean => !without.includes(nameOf(doc));
    const [best, ...rivals] = ranking.matches(1 + RIVALS, isPresent);
    // The model has no say where nothing matches or an agent is named.
    if (!best || ranking.query.named.some(isPresent)) return [];
    const isRight = [best, ...rivals.slice(0, 2)].some(
      ({ doc, relevance }) => expect.includes(nameOf(doc)) && relevance >= best.relevance * CLOSE_BEHIND,
    );
    return {
      fold,
      weight,
      isTask: expect.length > 0,
      isRight,
      signals: signals(ranking.index, ranking.query, ranking.clauses, [best, ...rivals]),
    };
  });
}

/** Fits the two logistic models together, so that their product is the chance of being right. */
export function fitConfidence(samples: ConfidenceSample[]): Coefficients['confidence'] {
  const names = Object.keys(samples[0]?.signals ?? {});
  const rows = samples.map((sample) => ({ ...sample, inputs: names.map((name) => sample.signals[name] ?? 0) }));
  const weights = descend({
    start: [...names, ...names].map(() => 0),
    samples: rows,
    epochs: 12,
    ridge: 3e-4,
    addGradient({ inputs, weight, isTask, isRight }, current, gradient) {
      const chance = (offset: number): number =>
        sigmoid(inputs.reduce((sum, input, at) => sum + input * (current[offset + at] as number), 0));
      const [wanted, fits] = [chance(0), chance(names.length)];
      const error = (wanted * fits - Number(isRight)) / (1 - wanted * fits + 1e-9);
      const wantedError = error * (1 - wanted) + WANTED_SHARE * (wanted - Number(isTask));
      inputs.forEach((input, at) => {
        (gradient[at] as number) += weight * wantedError * input;
        (gradient[names.length + at] as number) += weight * error * (1 - fits) * input;
      });
    },
  });
  const byName = (offset: number): Values =>
    Object.fromEntries(names.map((name, at) => [name, weights[offset + at] as number]));
  return { wanted: byName(0), fits: byName(names.length) };
}
