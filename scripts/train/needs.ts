import { startsOf } from '../../lib/search/binary.ts';
import { sigmoid } from '../../lib/search/model/model.ts';
import { termOf } from '../../lib/search/text/tokens.ts';
import { words } from '../../lib/search/text/words.ts';
import { DAMPING, type Example } from './classifiers.ts';
import type { Case } from './data.ts';
import { draw, ROLES, randomFrom } from './registries.ts';
import { countIn } from './usage.ts';

const LEAST_NEEDS = 3;
/** It is in the needs of every kind of programming, and in the names of a few agents, which it would favour. */
const GENERIC = 'code';
const NAMES_ADDED = 2;
const EPOCHS = 6;
const RATE = 2;
/** A real turn counts as this many written ones. */
const REAL_WEIGHT = 3;
/** And a written turn that needs no agent as this much of one. */
const NONE_WEIGHT = 0.1;
/** A word's bias is fixed this far from the log of its share, which leaves its features something to explain. */
const BIAS_SHIFT = -0.5;
/** Smaller errors are not worth the time of an update. */
const LEAST_ERROR = 1e-3;

/** A model that knew the right agents would search for their subjects too. */
export function withAgentName(one: Case): Case {
  const subject = words(one.expect.slice(0, NAMES_ADDED).join(' ')).filter((word) => !ROLES.has(termOf(word)));
  return one.need ? { ...one, need: [one.need, ...subject].join(' ') } : one;
}

/** The terms of needs, each under its commonest spelling. */
export function needVocabulary(cases: Case[]): Map<string, string> {
  const spellings = [...countIn(cases.map(({ need = '' }) => words(need)))].sort((a, b) => b[1] - a[1]);
  const groups = [...Map.groupBy(spellings, ([word]) => termOf(word))];
  const common = groups.filter(
    ([term, group]) =>
      term && !ROLES.has(term) && term !== GENERIC && group.reduce((sum, [, count]) => sum + count, 0) >= LEAST_NEEDS,
  );
  return new Map(common.map(([term, group]) => [term, group[0]?.[0] ?? term]));
}

/** One logistic regression for each word of needs. A feature has a weight only for words that it was seen with. */
export function fitNeeds(
  examples: Example[],
  rowCount: number,
  vocabulary: string[],
): { starts: Uint32Array; columns: Uint16Array; weights: Float32Array; biases: Float32Array } {
  const columnOf = new Map(vocabulary.map((term, column) => [term, column]));
  const labelled = examples.map((example) => ({
    ...example,
    targets: words(example.source.need ?? '').flatMap((word) => columnOf.get(termOf(word)) ?? []),
  }));
  const seenWith = Array.from({ length: rowCount }, () => new Set<number>());
  for (const { rows, targets } of labelled)
    for (const row of rows) for (const column of targets) seenWith[row]?.add(column);
  const starts = startsOf(seenWith.map(({ size }) => size));
  const columns = Uint16Array.from(seenWith.flatMap((own) => [...own]));
  const weights = new Float32Array(columns.length);
  const squares = new Float32Array(columns.length).fill(DAMPING);
  const prompts = labelled.filter(({ targets }) => targets.length > 0);
  const counts = countIn(prompts.map(({ targets }) => targets));
  const biases = Float32Array.from(
    vocabulary,
    (_, column) => Math.log((counts.get(column) ?? 1) / prompts.length) + BIAS_SHIFT,
  );

  const errors = new Float32Array(vocabulary.length);
  const random = randomFrom(2);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const { rows, scale, source, targets } of draw(labelled, labelled.length, random)) {
      errors.fill(0);
      for (const row of rows)
        for (let i = starts[row] as number; i < (starts[row + 1] as number); i++)
          (errors[columns[i] as number] as number) += weights[i] as number;
      for (let column = 0; column < errors.length; column++)
        errors[column] = sigmoid((errors[column] as number) * scale + (biases[column] as number));
      for (const column of new Set(targets)) (errors[column] as number) -= 1;
      const weight = scale * (source.repo ? REAL_WEIGHT : source.need ? 1 : NONE_WEIGHT);
      for (const row of rows) {
        for (let i = starts[row] as number; i < (starts[row + 1] as number); i++) {
          const error = (errors[columns[i] as number] as number) * weight;
          if (Math.abs(error) < LEAST_ERROR) continue;
          (squares[i] as number) += error * error;
          (weights[i] as number) -= (RATE * error) / Math.sqrt(squares[i] as number);
        }
      }
    }
  }
  return { starts, columns, weights, biases };
}
