import { draw, randomFrom } from './registries.ts';

export interface Descent<Sample> {
  start: number[];
  samples: Sample[];
  /** Adds one sample's gradient of the loss. */
  addGradient(sample: Sample, weights: Float64Array, gradient: Float64Array): void;
  epochs: number;
  /** Samples to a step. Where a few samples weigh much, each step must see some of them. */
  batch: number;
  /** How hard each weight is pulled towards its start. */
  ridge: number;
}

const RATE = 0.05;
const MOMENTUM = 0.9;
const SQUARES_MOMENTUM = 0.99;

/** Minimises a loss by Adam, with a rate that falls to nothing. The same samples give the same weights. */
export function descend<Sample extends { weight: number }>({
  start,
  samples,
  addGradient,
  epochs,
  batch,
  ridge,
}: Descent<Sample>): number[] {
  const weights = Float64Array.from(start);
  const [gradient, means, squares] = [0, 0, 0].map(() => new Float64Array(start.length)) as [
    Float64Array,
    Float64Array,
    Float64Array,
  ];
  const batchWeight = (samples.reduce((sum, { weight }) => sum + weight, 0) / samples.length) * batch;
  const random = randomFrom(1);
  let seen = 0;
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (const sample of draw(samples, samples.length, random)) {
      addGradient(sample, weights, gradient);
      if (++seen % batch !== 0) continue;
      const rate = RATE * (1 - seen / (epochs * samples.length));
      weights.forEach((weight, i) => {
        const slope = (gradient[i] as number) / batchWeight + ridge * (weight - (start[i] as number));
        means[i] = MOMENTUM * (means[i] as number) + (1 - MOMENTUM) * slope;
        squares[i] = SQUARES_MOMENTUM * (squares[i] as number) + (1 - SQUARES_MOMENTUM) * slope ** 2;
        weights[i] = weight - (rate * means[i]) / (Math.sqrt(squares[i]) + 1e-8);
      });
      gradient.fill(0);
    }
  }
  return Array.from(weights, (weight) => Math.round(weight * 1000) / 1000);
}
