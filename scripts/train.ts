/** Rebuilds all that is learnt, in lib/search/model. Usage: bun scripts/train.ts [DATA] */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_DATA, readData } from './train/data.ts';
import { trainer } from './train/fit.ts';

const FOLDER = join(import.meta.dir, '../lib/search/model');
const source = 'Hashed word statistics of the data that docs/ranking.md credits. Rebuild with scripts/train.ts.';

const { model, coefficients } = trainer(readData(process.argv[2] ?? DEFAULT_DATA))();
const write = (file: string, value: object): void =>
  writeFileSync(join(FOLDER, file), `${JSON.stringify(value, null, 2)}\n`);
write('tables.json', { source, base64: model.toBase64({ omitPadding: true }) });
write('coefficients.json', coefficients);
console.log(`Wrote ${FOLDER}. If the tables changed, raise INDEX_VERSION in lib/search/index-format.ts.`);
