import { start } from '../lib/commands/start.ts';

await start(['rebuild', ...process.argv.slice(2)]);
