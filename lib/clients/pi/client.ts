import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import type { Client } from '../client.ts';
import { folderFromEnv } from '../shared/places.ts';
import { loadFirstOfEachName, standardSources } from '../shared/standard-skills.ts';

export function piFolder(context: Context): string {
  return folderFromEnv(context, 'PI_CODING_AGENT_DIR', '.pi/agent');
}

export const pi: Client = {
  id: 'pi',
  title: 'pi',
  skills: {
    sources: (context) =>
      standardSources('pi', { project: '.pi/skills', user: join(piFolder(context), 'skills') }, context),
    load: loadFirstOfEachName,
  },
};
