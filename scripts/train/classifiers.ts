import { DIMENSIONS, dot } from '../../lib/search/model/meaning.ts';
import { type Classifier, sigmoid } from '../../lib/search/model/model.ts';
import { type Case, isNone } from './data.ts';
import { draw, randomFrom } from './registries.ts';

/** A prompt, as the rows of its features and its meaning. */
export interface Example {
  rows: number[];
  scale: number;
  vector: Float32Array;
  source: Case;
  origin: 'real' | 'midway' | 'written' | 'author';
}

interface Recipe {
  /** What an example of each origin counts for. */
  weights: Record<Example['origin'], number>;
  target(example: Example): number;
  /** It is fitted beside a constant and the prompt's length for each origin, which are then dropped, so that it learns what they miss. */
  besideLength?: boolean;
}

type Sample = Example & { target: number; weight: number };

const EPOCHS = 7;
const RATE = 1;
const VECTOR_RATE = 0.15;
const LENGTH_RATE = 0.01;
/** The log of the number of features in a usual turn. */
const USUAL_LENGTH = 3.7;
/** Real tasks are one turn in 16, so each counts for more. */
const LABEL_WEIGHTS = { task: 3, unsure: 0.5, none: 1 };
/** Adagrad's starting sum of squares. The higher, the less a feature that is seen once or twice can move. */
const DAMPING = 1;

const taskShare = ({ source }: Example, unsure: number): number =>
  source.label === 'unsure' ? unsure : Number(!isNone(source));

const RECIPES: Record<Classifier, Recipe> = {
  task: { weights: { real: 3, midway: 2, written: 1, author: 0.5 }, target: (example) => taskShare(example, 0.9) },
  turn: {
    weights: { real: 1, midway: 2, written: 0.1, author: 0 },
    target: (example) => taskShare(example, 0.9),
    besideLength: true,
  },
};

/** What each row is counted as having been seen in either class, before any example. */
const PRIOR_COUNT = 0.5;

/**
 * How far each feature leans to one class, by its counts alone. Scaling features by it lets a telling word earn a large
 * weight from few examples, and holds back the rest (as in Wang and Manning's NBSVM).
 */
function leanings(samples: Sample[], rowCount: number): Float32Array {
  const shares = (part: (target: number) => number): Float32Array => {
    const counts = new Float32Array(rowCount).fill(PRIOR_COUNT);
    for (const { rows, target, weight } of samples)
      for (const row of rows) (counts[row] as number) += weight * part(target);
    const total = counts.reduce((sum, count) => sum + count);
    return counts.map((count) => count / total);
  };
  const [tasks, others] = [shares((target) => target), shares((target) => 1 - target)];
  return tasks.map((share, row) => Math.sqrt(Math.abs(Math.log(share / (others[row] as number)))));
}

/** Logistic regression, by Adagrad. Returns a weight for each row, and for each dimension. */
export function fitClassifier(
  name: Classifier,
  examples: Example[],
  rowCount: number,
): Record<'rows' | 'vector', Float32Array> {
  const { weights: byOrigin, target, besideLength } = RECIPES[name];
  const samples = examples
    .map((example) => ({
      ...example,
      target: target(example),
      weight: byOrigin[example.origin] * (LABEL_WEIGHTS[example.source.label ?? 'none'] as number),
    }))
    .filter(({ weight }) => weight > 0);
  const leaning = leanings(samples, rowCount);
  const weights = new Float32Array(rowCount);
  const squares = new Float32Array(rowCount).fill(DAMPING);
  const vectorWeights = new Float32Array(DIMENSIONS);
  const vectorSquares = new Float32Array(DIMENSIONS).fill(DAMPING);
  const lines = new Map(samples.map(({ origin }) => [origin, { constant: 0, slope: 0 }]));
  const random = randomFrom(1);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { rows, scale, vector, origin, target, weight } of draw(samples, samples.length, random)) {
      const line = lines.get(origin) as { constant: number; slope: number };
      const length = -2 * Math.log(scale) - USUAL_LENGTH;
      const sum = rows.reduce((total, row) => total + (weights[row] as number), 0);
      const error =
        (sigmoid(line.constant + line.slope * length + scale * sum + dot(vector, vectorWeights)) - target) * weight;
      if (besideLength) {
        line.constant -= LENGTH_RATE * error;
        line.slope -= LENGTH_RATE * error * length;
      }
      for (let i = 0; i < DIMENSIONS; i++) {
        const step = error * (vector[i] as number);
        (vectorSquares[i] as number) += step ** 2;
        (vectorWeights[i] as number) -= (VECTOR_RATE * step) / Math.sqrt(vectorSquares[i] as number);
      }
      for (const row of rows) {
        const step = error * scale * (leaning[row] as number);
        (squares[row] as number) += step ** 2;
        (weights[row] as number) -= (RATE * step * (leaning[row] as number)) / Math.sqrt(squares[row] as number);
      }
    }
  }
  return { rows: weights, vector: vectorWeights };
}
