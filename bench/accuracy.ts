/**
 * Prints the accuracy figures of docs/ranking.md. Usage: bun bench/accuracy.ts [DATA] [--quick] [--tune-peers]
 *
 * `--quick` leaves out the cross-validation, which takes minutes. `--tune-peers` prints only the peers' grids of boosts.
 */
import { parseArgs } from 'node:util';
import { DEFAULT_DATA, readData } from '../scripts/train/data.ts';
import { printHeldOutHook } from './accuracy/held-out.ts';
import { printCalibration, printHook } from './accuracy/hook.ts';
import { printAblations, printHeldOutSearch, printPeerTuning, printSearch } from './accuracy/search.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: 'boolean' }, 'tune-peers': { type: 'boolean' } },
});

const data = readData(positionals[0] ?? DEFAULT_DATA);
const fitted = [printSearch, printAblations, printHook, printCalibration];
const heldOut = values.quick ? [] : [printHeldOutSearch, printHeldOutHook];
for (const print of values['tune-peers'] ? [printPeerTuning] : [...fitted, ...heldOut]) print(data);
