import { launch } from '../lib/commands/launch.ts';

await launch(['get', ...process.argv.slice(2)]);
