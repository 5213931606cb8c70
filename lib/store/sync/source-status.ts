import type { SourceHealth } from '../../api/agent-source.ts';
import type { Place } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { homeKey, statePath } from '../../platform/paths.ts';
import type { Upstream } from '../../sources/upstream.ts';
import type { Session } from '../transaction.ts';
import type { SourceState } from './sync.ts';

type Statuses = Record<string, { lastSyncedAt?: string; failure?: string } | undefined>;

const keyOf = (place: Place, upstream: Upstream): string => `${homeKey(place, upstream.scope)}/${upstream.id}`;
const readStatuses = (place: Place): Statuses => readObject(statePath(place, 'sources.json')) as Statuses;

/** The sources that exist, were added, or have agents in the store. The other well-known places are just not in use. */
export function sourcesInUse(session: Session): SourceState[] {
  const used = new Map(session.stores.map((store) => [store, new Set(store.live().map((entry) => entry.source))]));
  return session.sources.filter(({ upstream, store, unreachable, unregistered }) => {
    if (['folder', 'git', 'custom'].includes(upstream.kind) || used.get(store)?.has(upstream.id)) return true;
    return unreachable === undefined && (upstream.kind === 'claude' || unregistered.length > 0);
  });
}

export function recordSyncs(session: Session): void {
  const { place } = session;
  const statuses = readStatuses(place);
  for (const { upstream, unreachable, untried } of sourcesInUse(session)) {
    if (untried) continue;
    const key = keyOf(place, upstream);
    const lastSyncedAt = unreachable === undefined ? place.now().toISOString() : statuses[key]?.lastSyncedAt;
    statuses[key] = { lastSyncedAt, failure: unreachable };
  }
  writeIfChanged(statePath(place, 'sources.json'), JSON.stringify(statuses));
}

/** A local source is as this session found it; a remote one, as its last fetch did. */
export function healthOf(states: SourceState[], place: Place): SourceHealth[] {
  const statuses = readStatuses(place);
  return states.map(({ upstream, unreachable, untried }) => {
    const status = statuses[keyOf(place, upstream)];
    const failure = untried ? status?.failure : unreachable;
    const lastSyncedAt = status?.lastSyncedAt ?? null;
    if (failure === undefined) return { ok: true, connection: 'connected', lastSyncedAt };
    return { ok: false, connection: 'disconnected', lastSyncedAt, message: `${upstream.location}: ${failure}` };
  });
}
