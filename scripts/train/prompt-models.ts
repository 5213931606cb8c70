import { packArrays, packTexts, startsOf } from '../../lib/search/binary.ts';
import { hashTable, hashText } from '../../lib/search/hash.ts';
import { type Features, promptFeatures } from '../../lib/search/model/features.ts';
import { CLASSIFIERS, type PromptTables, scaleOf, WEIGHT_UNIT } from '../../lib/search/model/model.ts';
import { readPrompt } from '../../lib/search/query/query.ts';
import { type Example, fitClassifier } from './classifiers.ts';
import { type Case, type Data, isTask } from './data.ts';
import { fitNeeds, needVocabulary, withAgentName } from './needs.ts';
import { draw, randomFrom } from './registries.ts';
import { countIn } from './usage.ts';

/** A feature of one prompt alone is dropped: it teaches little, and no prompt can then be read back from the tables. */
const LEAST_PROMPTS = 2;
const PROMPTS_PER_SET = 80;
/** Only this many of the largest weights for needs are kept. */
const NEED_WEIGHTS = 120_000;

const quantise = (weight: number): number => Math.max(-127, Math.min(127, Math.round(weight / WEIGHT_UNIT)));

/** Learns what kind of prompt one is, and what a model would search for. */
export function learnPromptModels(data: Data): Uint8Array {
  const random = randomFrom(3);
  const authors = [...data.sets, ...data.moreSets].flatMap(({ cases }) =>
    draw(cases.filter(isTask), PROMPTS_PER_SET, random),
  );
  const read = (cases: Case[], origin: Example['origin']) =>
    cases.map((one) => ({
      source: withAgentName(one),
      origin: one.isMidway ? 'midway' : origin,
      features: promptFeatures(readPrompt(one.prompt).words),
    }));
  const prompts = [...read(data.turns, 'real'), ...read(data.written, 'written'), ...read(authors, 'author')];
  const every = ({ words, letters }: Features): number[] => [...words, ...letters];
  const counts = countIn(prompts.map(({ features }) => every(features)));
  const keys = Uint32Array.from([...counts].flatMap(([key, count]) => (count >= LEAST_PROMPTS ? key : []))).sort();
  const rowOf = new Map([...keys].map((key, row) => [key, row]));
  const examplesOf = (pick: (features: Features) => number[]): Example[] =>
    prompts.map(({ features, ...rest }) => ({
      ...rest,
      rows: pick(features).flatMap((key) => rowOf.get(key) ?? []),
      scale: scaleOf(pick(features).length),
    }));

  const examples = examplesOf(every);
  const classifiers = CLASSIFIERS.map((name) => fitClassifier(name, examples, keys.length));
  // Written turns that need no agent teach which everyday words point to nothing. Real ones made the predictions worse.
  const withNeeds = examplesOf(({ words }) => [...words]).filter(
    ({ source, origin }) => source.need || origin === 'written',
  );
  const vocabulary = needVocabulary(withNeeds.map(({ source }) => source));
  const { starts, columns, weights, biases } = fitNeeds(withNeeds, keys.length, [...vocabulary.keys()]);
  const least = weights.map(Math.abs).sort().at(-NEED_WEIGHTS) ?? 0;
  const kept = Array.from(keys, (_, row) => {
    const [start = 0, end = 0] = starts.subarray(row, row + 2);
    return Array.from({ length: end - start }, (_, at) => start + at).filter(
      (at) => Math.abs(weights[at] as number) >= least,
    );
  });
  return packArrays<PromptTables>({
    ...hashTable(keys),
    classWeights: Int8Array.from([...keys].flatMap((_, row) => classifiers.map((own) => quantise(own[row] as number)))),
    needStarts: startsOf(kept.map(({ length }) => length)),
    needWords: Uint16Array.from(kept.flat(), (at) => columns[at] as number),
    needWeights: Int8Array.from(kept.flat(), (at) => quantise(weights[at] as number)),
    needBiases: biases,
    needTerms: Uint32Array.from(vocabulary.keys(), (term) => hashText(term)),
    ...packTexts([...vocabulary.values()]),
  });
}
