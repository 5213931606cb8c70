import { start } from '../lib/commands/start.ts';

await start(['search-paged', ...process.argv.slice(2)]);
