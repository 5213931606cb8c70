import { featuresOf } from './features.ts';
import table from './weights.json';

const weights: Record<string, number> = table.weights;

/** The probability that a description says when to act, such as before a commit, and is not about a subject. */
export function saysWhenToAct(name: string, description: string): number {
  const features = featuresOf(name, description);
  const sum = features.reduce(
    (total, feature) => total + (Object.hasOwn(weights, feature) ? (weights[feature] ?? 0) : 0),
    0,
  );
  return 1 / (1 + Math.exp(-table.bias - sum / Math.sqrt(features.length + 1)));
}
