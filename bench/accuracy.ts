/**
 * Prints the figures of docs/ranking.md: the shipped model on the held-out data. Usage: bun bench/accuracy.ts DATA
 *
 * `--tune-peers` prints only the peers' grid of boosts, on the training data.
 */
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { dataFolder } from '../scripts/data-folder.ts';
import { readAgents, readData } from '../scripts/train/data.ts';
import { printAccuracy, printParts, printPeerTuning, printRestraint } from './accuracy/tables.ts';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { 'tune-peers': { type: 'boolean' } } });
const folder = dataFolder(positionals[0], 'agents', 'sets', 'more-sets', 'turns', 'choices');
const { data, heldOut } = readData(folder);
if (values['tune-peers']) printPeerTuning(data);
else {
  printAccuracy(data.voltagent, heldOut);
  printParts(data.voltagent, heldOut);
  printRestraint(data.voltagent, readAgents(join(folder, 'choices/skills')), heldOut);
}
