import { featureScale, featuresOf, logistic, type Weights, wordsOf } from '../../lib/search/situational/situational.ts';
import { type Example, WRITTEN } from './data.ts';

/** The probability that each grade is trained towards. */
const TARGETS = [0, 0.25, 0.7, 1];
/** A skill that is wrongly hidden costs more than a description that is wrongly kept. */
const POSITIVE_WEIGHT = 3;
/** Written examples are tidier than real ones. */
const WRITTEN_WEIGHT = 0.5;
const L2_PENALTY = 0.03;
const STEPS = 300;
const STEP_SIZE = 0.5;
const MOMENTUM = 0.7;
/** A pair of words with less weight than this is left out, which keeps the table small. */
const LEAST_PAIR_WEIGHT = 0.25;

/** The values that occur with two or more different owners. */
function shared(occurrences: [value: string, owner: string | number][]): Set<string> {
  const groups = [...Map.groupBy(occurrences, ([value]) => value)];
  return new Set(
    groups.filter(([, group]) => group.some(([, owner]) => owner !== group[0]?.[1])).map(([value]) => value),
  );
}

/** Fits a logistic regression by AdaGrad with momentum, on all examples at each step, so every run gives the same. */
export function fit(examples: Example[]): Weights {
  const read = examples.map((example) => ({ ...example, words: wordsOf(example.name, example.description) }));
  // A word of one author's alone would teach that author's subject. Each written example counts as an author.
  const known = shared(
    read.flatMap(({ words, source }, at) =>
      [...words.name, ...words.text].map((word): [string, string | number] => [word, source === WRITTEN ? at : source]),
    ),
  );
  const lists = read.map(({ words }) => featuresOf(words, (word) => known.has(word)));
  const features = [...shared(lists.flatMap((list, at) => list.map((feature): [string, number] => [feature, at])))];
  const parameter = () => ({ value: 0, slope: 0, speed: 0, squares: 1e-3 });
  const weights = new Map(features.sort().map((feature) => [feature, parameter()]));
  const bias = parameter();
  const rows = read.map(({ grade, source }, at) => ({
    own: (lists[at] ?? []).flatMap((feature) => weights.get(feature) ?? []),
    scale: featureScale(lists[at]?.length ?? 0),
    target: TARGETS[grade] ?? 0,
    importance: (grade > 0 ? POSITIVE_WEIGHT : 1) * (source === WRITTEN ? WRITTEN_WEIGHT : 1),
  }));

  for (let step = 0; step < STEPS; step++) {
    bias.slope = 0;
    for (const weight of weights.values()) weight.slope = weight.value * L2_PENALTY;
    for (const { own, scale, target, importance } of rows) {
      const sum = own.reduce((total, { value }) => total + value, 0);
      const error = (logistic(bias.value + sum * scale) - target) * importance;
      bias.slope += error;
      for (const weight of own) weight.slope += error * scale;
    }
    for (const weight of [bias, ...weights.values()]) {
      weight.squares += weight.slope ** 2;
      weight.speed = MOMENTUM * weight.speed + weight.slope;
      weight.value -= (STEP_SIZE * weight.speed) / Math.sqrt(weight.squares);
    }
  }

  const kept = [...weights].filter(
    ([feature, { value }]) => known.has(feature) || Math.abs(value) >= LEAST_PAIR_WEIGHT,
  );
  return {
    bias: Number(bias.value.toFixed(2)),
    weights: Object.fromEntries(kept.map(([feature, { value }]) => [feature, Number(value.toFixed(1))])),
  };
}
