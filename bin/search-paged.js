import { launch } from '../lib/commands/launch.ts';

await launch(['search-paged', ...process.argv.slice(2)]);
