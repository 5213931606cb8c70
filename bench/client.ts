// Usage: bun bench/client.ts DATA [bytes | time]
// Measures, on the real client and a mock API, what agents and skills add to a request, and what we add to a run.
import { dataFolder } from '../scripts/data-folder.ts';
import { measureBytes } from './client/bytes.ts';
import { measureTime } from './client/time.ts';

const data = dataFolder(process.argv[2], 'agents', 'skills');
const only = process.argv[3];
if (only !== 'time') await measureBytes(data);
if (only !== 'bytes') await measureTime(data);
