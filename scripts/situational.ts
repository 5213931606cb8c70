// Usage: bun scripts/situational.ts DATA
// Trains the classifier of descriptions that say when to act, writes its weights, and measures it on held-out authors.
import fs from 'node:fs';
import { join } from 'node:path';
import { mean, printTable } from '../bench/table.ts';
import { saysWhenToAct, type Weights } from '../lib/search/situational/situational.ts';
import { dataFolder } from './data-folder.ts';
import { type Example, readLabelled, readWritten } from './situational/data.ts';
import { fit } from './situational/fit.ts';

const WEIGHTS = join(import.meta.dir, '../lib/search/situational/weights.json');
const THRESHOLDS = [0.5, 0.25];

interface Scored {
  grade: number;
  score: number;
}

const scored = (examples: Example[], model: Weights): Scored[] =>
  examples.map(({ grade, name, description }) => ({ grade, score: saysWhenToAct(name, description, model) }));

/** Grades 2 and 3 should score high and grade 0 low. Grade 1 may go either way, and is not counted. */
function rowOf(label: string, results: Scored[]): (string | number)[] {
  const [yes, no] = [results.filter(({ grade }) => grade >= 2), results.filter(({ grade }) => grade === 0)];
  const auc = mean(yes.flatMap((a) => no.map((b) => (Math.sign(a.score - b.score) + 1) / 2)));
  const passing = THRESHOLDS.flatMap((least) =>
    [yes, no].map((group) => `${group.filter(({ score }) => score >= least).length} of ${group.length}`),
  );
  return [label, auc.toFixed(3), ...passing];
}

const data = dataFolder(process.argv[2], 'agents', 'skills', 'sets', 'more-sets', 'choices');
const labelled = readLabelled(data, 'labels.tsv');
const all = [...labelled, ...readWritten()];
const model = fit(all);
fs.writeFileSync(WEIGHTS, `${JSON.stringify(model)}\n`);

const eachLeftOut = [...Map.groupBy(labelled, ({ source }) => source)].flatMap(([author, examples]) =>
  scored(examples, fit(all.filter(({ source }) => source !== author))),
);
printTable(
  'Descriptions that say when to act',
  ['', 'AUC', ...THRESHOLDS.flatMap((least) => [`Found at ${least}`, `Subjects passed at ${least}`])],
  [
    rowOf('Each training author, left out in turn', eachLeftOut),
    rowOf('Test authors', scored(readLabelled(data, 'test-labels.tsv'), model)),
  ],
);
