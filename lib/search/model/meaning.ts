import { findKey, type HashTable } from '../hash.ts';

export const DIMENSIONS = 128;
/** A stored vector has length 1, in whole multiples of this. */
export const VECTOR_UNIT = 1 / 300;
export const SIGN_WORDS = DIMENSIONS / 32;

/** A static embedding: a vector for each English term, so that texts about the same thing have sums that point alike. */
export interface MeaningTable extends HashTable {
  /** `DIMENSIONS` numbers for each key, which are multiplied by its scale. */
  vectors: Int8Array;
  scales: Float32Array;
}

/** Scales a vector to this length, unless it is all zero. */
export function resize(vector: Float32Array, length = 1): Float32Array {
  const squares = dot(vector, vector);
  const scale = squares > 0 ? length / Math.sqrt(squares) : 0;
  for (let i = 0; i < DIMENSIONS; i++) (vector[i] as number) *= scale;
  return vector;
}

/** The sum of the vectors of these terms. One that the table lacks adds nothing. */
export function sumOf(table: MeaningTable, terms: Iterable<number>): Float32Array {
  const { vectors, scales } = table;
  const sum = new Float32Array(DIMENSIONS);
  for (const term of terms) {
    const row = findKey(table, term);
    if (row < 0) continue;
    const scale = scales[row] as number;
    for (let i = 0, at = row * DIMENSIONS; i < DIMENSIONS; i++, at++)
      (sum[i] as number) += scale * (vectors[at] as number);
  }
  return sum;
}

export function dot(vector: Float32Array, other: Int8Array | Float32Array, start = 0): number {
  let sum = 0;
  // Four at a time, as the prompt hook runs without the JIT, where the loop's own steps cost as much as its body.
  for (let i = 0, at = start; i < DIMENSIONS; ) {
    sum +=
      (vector[i++] as number) * (other[at++] as number) +
      (vector[i++] as number) * (other[at++] as number) +
      (vector[i++] as number) * (other[at++] as number) +
      (vector[i++] as number) * (other[at++] as number);
  }
  return sum;
}

export function quantise(vector: Float32Array): Int8Array {
  const bytes = new Int8Array(DIMENSIONS);
  for (let i = 0; i < DIMENSIONS; i++)
    bytes[i] = Math.max(-127, Math.min(127, Math.round((vector[i] as number) / VECTOR_UNIT)));
  return bytes;
}

/** A bit for each number above zero. Vectors that point alike differ in few bits, which is quick to count. */
export function signsOf(vector: Float32Array): Uint32Array {
  const signs = new Uint32Array(SIGN_WORDS);
  for (let i = 0; i < DIMENSIONS; i++) if ((vector[i] as number) > 0) (signs[i >> 5] as number) |= 1 << i;
  return signs;
}
