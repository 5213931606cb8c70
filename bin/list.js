import { launch } from '../lib/commands/launch.ts';

await launch(['list', ...process.argv.slice(2)]);
