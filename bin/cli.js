import { launch } from '../lib/commands/launch.ts';

await launch(process.argv.slice(2));
