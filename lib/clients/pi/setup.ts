import { join } from 'node:path';
import { pluginSetup } from '../plugin/setup.ts';
import { pi, piFolder } from './client.ts';

export const piSetup = pluginSetup({
  ...pi,
  folder: piFolder,
  file: 'extensions/agent-registry.js',
  source: join(import.meta.dir, 'hooks/extension.ts'),
});
