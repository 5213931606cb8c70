import { join } from 'node:path';
import type { Place } from '../platform/context.ts';
import { MARKDOWN, writableFolder } from './folder.ts';
import type { Upstream } from './upstream.ts';

/** Where pinned agents that have no file of their own are put for Claude Code to load. */
export const PINS_FOLDER = 'agent-registry-pins';

export function claudeAgentsDir(place: Place, scope: 'user' | 'project'): string {
  return scope === 'project' && place.project ? join(place.project, '.claude/agents') : join(place.config, 'agents');
}

/** Claude Code's own agents folder. The source's id is its scope. */
export function claudeFolder(place: Place, scope: 'user' | 'project'): Upstream {
  return writableFolder({ id: scope, kind: 'claude', scope }, claudeAgentsDir(place, scope), {
    match: MARKDOWN,
    format: 'claude',
    boundary: scope === 'project' ? place.project : undefined,
    narrow: (names) => names.filter((name) => name !== PINS_FOLDER),
  });
}
