import { join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { MARKDOWN, writableFolder } from './folder.ts';
import type { Upstream } from './upstream.ts';

/** Where pinned agents that have no file of their own are put for Claude Code to load. */
export const PINS_FOLDER = 'agent-registry-pins';

export function claudeAgentsDir(context: Context, scope: 'user' | 'project'): string {
  return scope === 'project' && context.project
    ? join(context.project, '.claude/agents')
    : join(context.config, 'agents');
}

/** Claude Code's own agents folder. The source's id is its scope. */
export function claudeFolder(context: Context, scope: 'user' | 'project'): Upstream {
  return writableFolder({ id: scope, kind: 'claude', scope, isAgentsFolder: true }, claudeAgentsDir(context, scope), {
    match: MARKDOWN,
    format: 'claude',
    boundary: scope === 'project' ? context.project : undefined,
    narrow: (names) => names.filter((name) => name !== PINS_FOLDER),
  });
}
