import { packArrays, packTexts, startsOf } from '../../lib/search/binary.ts';
import { hashTable } from '../../lib/search/hash.ts';
import { promptFeatures } from '../../lib/search/model/features.ts';
import { type PromptTables, sigmoid, WEIGHT_UNIT } from '../../lib/search/model/model.ts';
import { readPrompt } from '../../lib/search/query/query.ts';
import { termOf } from '../../lib/search/text/tokens.ts';
import { words } from '../../lib/search/text/words.ts';
import { type Case, type Data, isNone } from './data.ts';
import { draw, ROLES, randomFrom } from './registries.ts';
import { countIn } from './usage.ts';

const P = (name: string, value: number): number => Number(process.env[name] ?? value);
const LEAST_PROMPTS = 2;
const LEAST_NEEDS = 3;
const PROMPTS_PER_SET = P('PPS', 80);
const TASK = { epochs: P('TE', 10), rate: P('TR', 1.5), real: P('TREAL', 3), authors: P('TAUTH', 0.5) };
const NEED = {
  epochs: P('NE', 6),
  rate: P('NR', 2.5),
  real: P('NREAL', 3),
  none: P('NNONE', 0),
  kept: P('NKEPT', 250_000),
};
/** Adagrad's starting sum of squares. The higher, the less a feature that is seen once or twice can move. */
const DAMPING = P('DAMP', 1);

/** A prompt, as the rows of its features. */
interface Example {
  rows: number[];
  scale: number;
  source: Case;
}

/** Logistic regression, by Adagrad. Tasks and other turns weigh about the same in all, so it needs no constant. */
function fitTask(examples: Example[], rowCount: number, isAuthors: (one: Case) => boolean): Float32Array {
  const weights = new Float32Array(rowCount);
  const squares = new Float32Array(rowCount).fill(DAMPING);
  const random = randomFrom(1);
  for (let epoch = 0; epoch < TASK.epochs; epoch++) {
    for (const { rows, scale, source } of draw(examples, examples.length, random)) {
      const target = source.label === 'unsure' ? P('UNSURE', 0.9) : Number(!isNone(source));
      const weight = source.repo
        ? TASK.real * (source.label === 'task' ? P('TPOS', 4) : 1)
        : isAuthors(source)
          ? TASK.authors
          : 1;
      const error =
        (sigmoid(scale * rows.reduce((sum, row) => sum + (weights[row] as number), 0)) - target) * scale * weight;
      for (const row of rows) {
        (squares[row] as number) += error ** 2;
        (weights[row] as number) -= (TASK.rate * error) / Math.sqrt(squares[row] as number);
      }
    }
  }
  return weights;
}

/** The terms of needs, each under its commonest spelling. */
function needVocabulary(cases: Case[]): Map<string, string> {
  const spellings = [...countIn(cases.map(({ need = '' }) => words(need)))].sort((a, b) => b[1] - a[1]);
  const groups = [...Map.groupBy(spellings, ([word]) => termOf(word))];
  const common = groups.filter(
    ([term, group]) => term && !ROLES.has(term) && group.reduce((sum, [, count]) => sum + count, 0) >= LEAST_NEEDS,
  );
  return new Map(common.map(([term, group]) => [term, group[0]?.[0] ?? term]));
}

/** One logistic regression for each word of needs. A feature has a weight only for words that it was seen with. */
function fitNeeds(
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
  const counts = countIn(labelled.map(({ targets }) => targets));
  const biases = Float32Array.from(
    vocabulary,
    (_, column) => Math.log((counts.get(column) ?? 1) / labelled.length) + P('NB', -0.5),
  );

  const errors = new Float32Array(vocabulary.length);
  const random = randomFrom(2);
  for (let epoch = 0; epoch < NEED.epochs; epoch++) {
    for (const { rows, scale, source, targets } of draw(labelled, labelled.length, random)) {
      errors.fill(0);
      for (const row of rows)
        for (let i = starts[row] as number; i < (starts[row + 1] as number); i++)
          (errors[columns[i] as number] as number) += weights[i] as number;
      for (let column = 0; column < errors.length; column++)
        errors[column] = sigmoid((errors[column] as number) * scale + (biases[column] as number));
      for (const column of new Set(targets)) (errors[column] as number) -= 1;
      const weight = scale * (!source.need ? NEED.none : source.repo ? NEED.real : 1);
      for (const row of rows) {
        for (let i = starts[row] as number; i < (starts[row + 1] as number); i++) {
          const error = (errors[columns[i] as number] as number) * weight;
          if (Math.abs(error) < 1e-3) continue;
          (squares[i] as number) += error * error;
          (weights[i] as number) -= (NEED.rate * error) / Math.sqrt(squares[i] as number);
        }
      }
    }
  }
  return { starts, columns, weights, biases };
}

/** A model that knew the right agent would search for its subject too. */
function withAgentName(one: Case): Case {
  const subject = words(one.expect[0] ?? '').filter((word) => !ROLES.has(termOf(word)));
  return one.need ? { ...one, need: [one.need, ...subject].join(' ') } : one;
}

const quantise = (weight: number): number => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_UNIT)));

/** Learns whether a prompt is a task, and what a model would search for. */
export function learnPromptModels(data: Data): Uint8Array {
  const random = randomFrom(3);
  const typed = [...data.turns, ...data.written].map(withAgentName);
  const authors = new Set(
    [...data.sets, ...data.moreSets].flatMap(({ cases }) =>
      draw(
        cases.filter(({ expect }) => expect.length > 0),
        PROMPTS_PER_SET,
        random,
      ),
    ),
  );
  const cases = [...typed, ...authors];
  const features = cases.map(({ prompt }) => promptFeatures(readPrompt(prompt).words));
  const keys = Uint32Array.from(
    [...countIn(features)].flatMap(([key, count]) => (count >= LEAST_PROMPTS ? key : [])),
  ).sort();
  const rowOf = new Map([...keys].map((key, row) => [key, row]));
  const examples = features.map((own, at) => ({
    rows: own.flatMap((key) => rowOf.get(key) ?? []),
    scale: 1 / Math.sqrt(own.length),
    source: cases[at] as Case,
  }));

  const vocabulary = needVocabulary(typed);
  const { starts, columns, weights, biases } = fitNeeds(
    examples.slice(0, typed.length).filter(({ source }) => source.need || NEED.none > 0),
    keys.length,
    [...vocabulary.keys()],
  );
  const least = weights.map(Math.abs).sort().at(-NEED.kept) ?? 0;
  const kept = Array.from(keys, (_, row) => {
    const start = starts[row] as number;
    return Array.from({ length: (starts[row + 1] as number) - start }, (_, at) => start + at).filter(
      (at) => Math.abs(weights[at] as number) >= least,
    );
  });
  return packArrays<PromptTables>({
    ...hashTable(keys),
    taskWeights: Int8Array.from(
      fitTask(examples, keys.length, (one) => authors.has(one)),
      quantise,
    ),
    needStarts: startsOf(kept.map(({ length }) => length)),
    needWords: Uint16Array.from(kept.flat(), (at) => columns[at] as number),
    needWeights: Int8Array.from(kept.flat(), (at) => quantise(weights[at] as number)),
    needBiases: biases,
    ...packTexts([...vocabulary.values()]),
  });
}
