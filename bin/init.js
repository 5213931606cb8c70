import { start } from '../lib/commands/start.ts';

await start(['init', ...process.argv.slice(2)]);
