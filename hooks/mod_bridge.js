import { launch } from '../lib/clients/claude/hooks/launch.ts';

await launch('bridge');
