import { start } from '../lib/commands/start.ts';

await start(['get', ...process.argv.slice(2)]);
