import { start } from '../lib/commands/start.ts';

await start(['search', ...process.argv.slice(2)]);
