import { join } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import type { Context } from '../../platform/context.ts';
import type { Client } from '../client.ts';
import { folderFromEnv, scopeOf, type ToolScope, toolSource } from '../shared/places.ts';
import { relatedOnDisk } from '../shared/related-files.ts';
import { readKiro } from './agent.ts';
import { joinKiroFiles } from './join.ts';

function agentSource(context: Context, scope: ToolScope): Upstream {
  const folder = scope.project ? join(scope.project, '.kiro') : folderFromEnv(context, 'KIRO_HOME', '.kiro');
  const root = join(folder, 'agents');
  return toolSource('kiro', scope, root, (fingerprint) => {
    const listing = walk(root, { match: /\.(json|md)$/i, format: 'kiro', boundary: scope.project }, fingerprint);
    return joinKiroFiles(listing, relatedOnDisk(fingerprint, scope.project), () => folder);
  });
}

export const kiro: Client = {
  id: 'kiro',
  title: 'Kiro',
  agents: {
    format: 'kiro',
    folders: ['.kiro/agents'],
    read: readKiro,
    sources: (context, scope) => [agentSource(context, scopeOf(context, scope))],
  },
};
