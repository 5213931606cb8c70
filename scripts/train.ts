/**
 * Rebuilds all that is learnt, in lib/search/model. Usage: bun scripts/train.ts DATA WORK
 *
 * docs/ranking.md says what DATA holds. WORK is a folder outside the repository, where the encoders' answers are kept
 * for the next run. `python3` must have the packages of train/meaning/requirements.txt.
 */
import fs from 'node:fs';
import { join } from 'node:path';
import { unpackArrays } from '../lib/search/binary.ts';
import { dataFolder } from './data-folder.ts';
import { FOLDS, readData } from './train/data.ts';
import { type Embeddings, fitCoefficients, learnTables, NO_FOLD } from './train/fit.ts';
import { tuningExamples } from './train/meaning/export.ts';
import { passagesOf } from './train/meaning/passages.ts';
import { packDictionary, packMeaning } from './train/meaning/tables.ts';

const MODEL = join(import.meta.dir, '../lib/search/model');

const { data } = readData(dataFolder(process.argv[2], 'agents', 'sets', 'more-sets', 'turns'));
const work = process.argv[3];
if (!work) {
  console.error('Give a folder to work in, outside the repository: bun scripts/train.ts DATA WORK');
  process.exit(2);
}
const inWork = (file: string): string => join(work, file);
const bytesOf = (file: string): ArrayBuffer => new Uint8Array(fs.readFileSync(inWork(file))).buffer;
const python = (script: string, ...args: number[]): Promise<unknown> =>
  Bun.$`python3 -B ${join(import.meta.dir, 'train/meaning', script)} ${work} ${args.map(String)}`;

if (!fs.existsSync(inWork('translations.json'))) {
  await Bun.write(inWork('passages.json'), JSON.stringify(passagesOf(data)));
  await python('encode.py');
  await python('translate.py');
}
const [{ passages }, english, translations] = await Promise.all(
  ['passages.json', 'english.json', 'translations.json'].map((file) => Bun.file(inWork(file)).json()),
);
const dictionary = packDictionary(translations, english);
const examples = tuningExamples(data, unpackArrays(dictionary), english, passages);
await Bun.write(inWork('examples.json'), JSON.stringify(examples));
await python('tune.py', ...FOLDS, NO_FOLD);

const embeddings: Embeddings = {
  dictionary,
  meaning: (fold) => packMeaning(new Uint32Array(bytesOf('keys.bin')), new Float32Array(bytesOf(`table-${fold}.bin`))),
};
const [coefficients, tables] = [fitCoefficients(data, embeddings), learnTables(data, embeddings, NO_FOLD)];
// A running process may have the old file mapped.
fs.rmSync(join(MODEL, 'tables.bin'), { force: true });
fs.writeFileSync(join(MODEL, 'tables.bin'), tables);
fs.writeFileSync(join(MODEL, 'coefficients.json'), `${JSON.stringify(coefficients, null, 2)}\n`);
console.log(`Wrote ${MODEL}. Raise INDEX_VERSION in lib/search/index-format.ts.`);
