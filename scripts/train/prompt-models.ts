import { packArrays } from '../../lib/search/binary.ts';
import { hashTable } from '../../lib/search/hash.ts';
import { DIMENSIONS, resize } from '../../lib/search/model/meaning.ts';
import { CLASSIFIERS, type Model, type PromptTables, scaleOf, WEIGHT_UNIT } from '../../lib/search/model/model.ts';
import { readPrompt, vectorOf } from '../../lib/search/query/reading.ts';
import { type Example, fitClassifier } from './classifiers.ts';
import { type Case, type Data, isTask } from './data.ts';
import { draw, randomFrom } from './registries.ts';
import { countIn } from './usage.ts';

/** A feature of one prompt alone is dropped: it teaches little, and no prompt can then be read back from the tables. */
const LEAST_PROMPTS = 2;
const PROMPTS_PER_SET = 80;

const quantise = (weight: number): number => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_UNIT)));

/** Learns what kind of prompt one is. */
export function learnPromptModels(data: Data, tables: Pick<Model, 'meaning' | 'dictionary'>): Uint8Array {
  const random = randomFrom(3);
  const authors = [...data.sets, ...data.moreSets].flatMap(({ cases }) =>
    draw(cases.filter(isTask), PROMPTS_PER_SET, random),
  );
  const read = (cases: Case[], origin: Example['origin']) =>
    cases.map((one) => ({
      source: one,
      origin: one.isMidway ? 'midway' : origin,
      ...readPrompt(tables, one.prompt),
    }));
  const prompts = [...read(data.turns, 'real'), ...read(data.written, 'written'), ...read(authors, 'author')];
  const counts = countIn(prompts.map(({ features }) => features));
  const keys = Uint32Array.from([...counts].flatMap(([key, count]) => (count >= LEAST_PROMPTS ? key : []))).sort();
  const rowOf = new Map([...keys].map((key, row) => [key, row]));
  const examples = prompts.map(({ source, origin, features, terms }) => ({
    source,
    origin,
    rows: [...features].flatMap((key) => rowOf.get(key) ?? []),
    scale: scaleOf(features.size),
    vector: vectorOf(tables, terms),
  }));
  const classifiers = CLASSIFIERS.map((name) => fitClassifier(name, examples, keys.length));
  const everyday = new Float32Array(DIMENSIONS);
  for (const { vector } of examples.filter(({ source, origin }) => origin === 'real' && source.expect.length > 0))
    for (let i = 0; i < DIMENSIONS; i++) (everyday[i] as number) += vector[i] as number;
  return packArrays<PromptTables>({
    ...hashTable(keys),
    classWeights: Int8Array.from(
      [...keys].flatMap((_, row) => classifiers.map(({ rows }) => quantise(rows[row] as number))),
    ),
    everyday: resize(everyday),
    vectorWeights: Float32Array.from(classifiers.flatMap(({ vector }) => [...vector])),
  });
}
