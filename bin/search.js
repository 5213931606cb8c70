import { launch } from '../lib/commands/launch.ts';

await launch(['search', ...process.argv.slice(2)]);
