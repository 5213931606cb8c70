export interface Observation {
  signals: number[];
  right: boolean;
  weight: number;
}

const ROUNDS = 10;
/** Pulls coefficients towards zero, on weights that sum to 1. */
const RIDGE = 2e-4;

const at = (values: ArrayLike<number> | undefined, i: number): number => values?.[i] ?? 0;

export function predict(coefficients: number[], signals: number[]): number {
  return 1 / (1 + Math.exp(-signals.reduce((sum, value, i) => sum + value * at(coefficients, i), 0)));
}

/** Gauss-Jordan on rows whose last cell is the right-hand side. The matrix is positive definite, so no pivot is zero. */
function solve(rows: Float64Array[]): number[] {
  rows.forEach((pivot, i) => {
    for (const row of rows) {
      const factor = row === pivot ? 0 : at(row, i) / at(pivot, i);
      for (let j = 0; j < row.length; j++) row[j] = at(row, j) - factor * at(pivot, j);
    }
  });
  return rows.map((row, i) => at(row, rows.length) / at(row, i));
}

/** Weighted logistic regression by Newton's method. The first signal is the constant, which is not pulled to zero. */
export function fit(observations: Observation[]): number[] {
  const size = observations[0]?.signals.length ?? 0;
  const total = observations.reduce((sum, { weight }) => sum + weight, 0);
  let coefficients: number[] = Array(size).fill(0);
  for (let round = 0; round < ROUNDS; round++) {
    const rows = coefficients.map((value, i) => {
      const row = new Float64Array(size + 1);
      if (i > 0) [row[i], row[size]] = [RIDGE, -RIDGE * value];
      return row;
    });
    for (const { signals, right, weight } of observations) {
      const chance = predict(coefficients, signals);
      rows.forEach((row, i) => {
        const share = (weight / total) * at(signals, i);
        for (let j = 0; j < size; j++) (row[j] as number) += share * chance * (1 - chance) * (signals[j] as number);
        (row[size] as number) += share * (Number(right) - chance);
      });
    }
    const step = solve(rows);
    coefficients = coefficients.map((value, i) => value + at(step, i));
  }
  return coefficients;
}
