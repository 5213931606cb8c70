import { launch } from '../lib/commands/launch.ts';

await launch(['rebuild', ...process.argv.slice(2)]);
