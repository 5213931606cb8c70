import type { IndexedAgent } from '../../catalog/record.ts';
import type { Context } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { type HomeScope, statePath } from '../../platform/paths.ts';
import { homeKey } from '../home/local-homes.ts';
import { isPlugins } from '../home/manifest.ts';

export interface Change {
  at: string;
  event: 'added' | 'changed' | 'deprecated' | 'removed';
  id: string;
  scope: HomeScope;
  source: string;
}

export interface Known {
  id: string;
  source: string;
  /** Covers the file and the user's overrides. */
  state: string;
  deprecated: boolean;
  addedAt: string;
  updatedAt: string;
}

const fileOf = (context: Context, scope: HomeScope, extension: string): string =>
  statePath(context, 'history', `${homeKey(context, scope)}.${extension}`);

/** A home's agents as they were last seen, by uid. */
export function lastKnown(context: Context, scope: HomeScope): Record<string, Known | undefined> {
  return readObject(fileOf(context, scope, 'json')) as Record<string, Known>;
}

/** Logs how a home differs from when it was last seen. One comparison catches commands, syncs and hand edits alike. */
export function recordChanges(
  context: Context,
  scope: HomeScope,
  agents: { agent: IndexedAgent; state: string }[],
  sourcesRead: Set<string>,
): void {
  const at = context.now().toISOString();
  const before = lastKnown(context, scope);
  const after: Record<string, Known> = {};
  const changes: Change[] = [];
  for (const { agent, state } of agents) {
    const old = before[agent.internal.uid];
    const { id, source } = agent;
    const deprecated = agent.status === 'deprecated';
    const same = old?.state === state;
    after[agent.internal.uid] = {
      id,
      source,
      state,
      deprecated,
      addedAt: old?.addedAt ?? at,
      updatedAt: same ? old.updatedAt : at,
    };
    if (!same)
      changes.push({
        at,
        event: !old ? 'added' : deprecated && !old.deprecated ? 'deprecated' : 'changed',
        id,
        scope,
        source,
      });
  }
  for (const [uid, old] of Object.entries(before)) {
    // A plugin that is off here may be on in another project.
    if (old && isPlugins(old) && !sourcesRead.has(old.source)) after[uid] ??= old;
    if (old && !after[uid]) changes.push({ at, event: 'removed', id: old.id, scope, source: old.source });
  }
  appendLines(fileOf(context, scope, 'jsonl'), changes);
  writeIfChanged(fileOf(context, scope, 'json'), JSON.stringify(after));
}

/** Oldest first. */
export function readChanges(context: Context): Change[] {
  const scopes: HomeScope[] = context.project ? ['user', 'project'] : ['user'];
  return scopes
    .flatMap((scope) => readLines<Change>(fileOf(context, scope, 'jsonl')))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
