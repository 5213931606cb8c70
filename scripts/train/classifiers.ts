import { type Classifier, sigmoid } from '../../lib/search/model/model.ts';
import { type Case, isNone } from './data.ts';
import { draw, randomFrom } from './registries.ts';

/** A prompt, as the rows of its features. */
export interface Example {
  rows: number[];
  scale: number;
  source: Case;
  origin: 'real' | 'written' | 'author';
}

interface Recipe {
  /** What an example of each origin counts for. */
  weights: Record<Example['origin'], number>;
  target(example: Example): number;
  /** It is fitted beside a constant and the prompt's length, which are then dropped, so that it learns what they miss. */
  besideLength?: boolean;
}

const EPOCHS = 10;
const RATE = 1;
const LENGTH_RATE = 0.01;
/** The log of the number of features in a usual turn. */
const USUAL_LENGTH = 4.3;
/** Real tasks are one turn in 16. */
const TASK_WEIGHT = 3;
/** Adagrad's starting sum of squares. The higher, the less a feature that is seen once or twice can move. */
export const DAMPING = 1;

const taskShare = ({ source }: Example, unsure: number): number =>
  source.label === 'unsure' ? unsure : Number(!isNone(source));

const RECIPES: Record<Classifier, Recipe> = {
  task: { weights: { real: 3, written: 1, author: 0.5 }, target: (example) => taskShare(example, 0.9) },
  turn: {
    weights: { real: 1, written: 0, author: 0 },
    target: (example) => taskShare(example, 0.8),
    besideLength: true,
  },
};

/** Logistic regression, by Adagrad. Returns a weight for each row. */
export function fitClassifier(name: Classifier, examples: Example[], rowCount: number): Float32Array {
  const recipe = RECIPES[name];
  const used = examples.filter(({ origin }) => recipe.weights[origin] > 0);
  const weights = new Float32Array(rowCount);
  const squares = new Float32Array(rowCount).fill(DAMPING);
  const random = randomFrom(1);
  let [constant, slope] = [0, 0];
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const example of draw(used, used.length, random)) {
      const { rows, scale, source, origin } = example;
      const length = -2 * Math.log(scale) - USUAL_LENGTH;
      const logit = constant + slope * length + scale * rows.reduce((sum, row) => sum + (weights[row] as number), 0);
      const error =
        (sigmoid(logit) - recipe.target(example)) *
        recipe.weights[origin] *
        (source.label === 'task' ? TASK_WEIGHT : 1);
      if (recipe.besideLength)
        [constant, slope] = [constant - LENGTH_RATE * error, slope - LENGTH_RATE * error * length];
      for (const row of rows) {
        (squares[row] as number) += (error * scale) ** 2;
        (weights[row] as number) -= (RATE * error * scale) / Math.sqrt(squares[row] as number);
      }
    }
  }
  return weights;
}
