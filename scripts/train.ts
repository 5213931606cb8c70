/** Rebuilds lib/search/build/learnt.json. Usage: bun scripts/train.ts [DATA] */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Learnt } from '../lib/search/build/model.ts';
import { learnConfidence } from './train/coefficients.ts';
import { DEFAULT_DATA, readData } from './train/data.ts';
import { collectSamples } from './train/samples.ts';
import { learnChatter, learnUsage } from './train/tables.ts';

const TARGET = join(import.meta.dir, '../lib/search/build/learnt.json');

const data = readData(process.argv[2] ?? DEFAULT_DATA);
const learnt: Learnt = {
  source: 'Word statistics of the public data that docs/ranking.md credits. Rebuild with scripts/train.ts.',
  confidence: {},
  ...learnUsage(data),
  chatter: learnChatter([...data.realTurns, ...data.written]),
};
learnt.confidence = learnConfidence(collectSamples(data, learnt));
writeFileSync(TARGET, `${JSON.stringify(learnt, null, 2)}\n`);
console.log(learnt.confidence);
console.log(`Wrote ${TARGET}. If it changed, raise INDEX_VERSION in lib/search/index-format.ts.`);
