// Usage: bun bench/client.ts [DATA] [bytes | time]
// Measures, on the real client and a mock API, what agents and skills add to a request, and what we add to a run.
import { DEFAULT_DATA } from '../scripts/train/data.ts';
import { measureBytes } from './client/bytes.ts';
import { measureTime } from './client/time.ts';

const [data = DEFAULT_DATA, only] = process.argv.slice(2);
if (only !== 'time') await measureBytes(data);
if (only !== 'bytes') await measureTime(data);
