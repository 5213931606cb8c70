import { start } from '../lib/commands/start.ts';

await start(['list', ...process.argv.slice(2)]);
