import { join } from 'node:path';
import { pluginSetup } from '../plugin/setup.ts';
import { openCode, openCodeFolder } from './client.ts';

export const openCodeSetup = pluginSetup({
  ...openCode,
  folder: openCodeFolder,
  file: 'plugins/agent-registry.js',
  source: join(import.meta.dir, 'hooks/plugin.ts'),
});
