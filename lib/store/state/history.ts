import type { Indexed } from '../../agent/record.ts';
import type { Place } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { appendLines, readLines } from '../../platform/json-lines.ts';
import { type HomeScope, homeKey, statePath } from '../../platform/paths.ts';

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

const fileOf = (place: Place, scope: HomeScope, extension: string): string =>
  statePath(place, 'history', `${homeKey(place, scope)}.${extension}`);

/** A home's agents as they were last seen, by uid. */
export function lastKnown(place: Place, scope: HomeScope): Record<string, Known | undefined> {
  return readObject(fileOf(place, scope, 'json')) as Record<string, Known>;
}

/** Logs how a home differs from when it was last seen. One comparison catches commands, syncs and hand edits alike. */
export function recordChanges(place: Place, scope: HomeScope, agents: { agent: Indexed; state: string }[]): void {
  const at = place.now().toISOString();
  const before = lastKnown(place, scope);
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
    if (old && !after[uid]) changes.push({ at, event: 'removed', id: old.id, scope, source: old.source });
  }
  appendLines(fileOf(place, scope, 'jsonl'), changes);
  writeIfChanged(fileOf(place, scope, 'json'), JSON.stringify(after));
}

/** Oldest first. */
export function readChanges(place: Place): Change[] {
  const scopes: HomeScope[] = place.project ? ['user', 'project'] : ['user'];
  return scopes
    .flatMap((scope) => readLines<Change>(fileOf(place, scope, 'jsonl')))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}
