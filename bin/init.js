import { launch } from '../lib/commands/launch.ts';

await launch(['init', ...process.argv.slice(2)]);
