import type { Client } from '../client.ts';
import { readWorkspace } from './agent.ts';
import { openClawSources } from './places.ts';

export const openClaw: Client = {
  id: 'openclaw',
  title: 'OpenClaw',
  agents: {
    format: 'workspace',
    folders: [],
    read: readWorkspace,
    sources: (context, scope, fingerprint) => (scope === 'user' ? openClawSources(context, fingerprint) : []),
  },
};
