/**
 * Prints the figures of docs/ranking.md. Usage: bun bench/accuracy.ts [DATA] [--tune-peers]
 *
 * It trains once for each fold, which takes minutes. `--tune-peers` prints only the peers' grid of boosts.
 */
import { parseArgs } from 'node:util';
import { DEFAULT_DATA, FOLDS, readData } from '../scripts/train/data.ts';
import { trainer } from '../scripts/train/fit.ts';
import { LeftOut } from './accuracy/measure.ts';
import { printAccuracy, printCalibration, printPeerTuning, printRestraint } from './accuracy/tables.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'tune-peers': { type: 'boolean' } } });
const data = readData(positionals[0] ?? DEFAULT_DATA);
if (values['tune-peers']) printPeerTuning(data);
else {
  const learn = trainer(data);
  const leftOut = new LeftOut(FOLDS.map((fold) => learn(fold)));
  printAccuracy(data, leftOut);
  printRestraint(data, leftOut);
  printCalibration(data, leftOut);
}
