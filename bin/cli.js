import { start } from '../lib/commands/start.ts';

await start(process.argv.slice(2));
