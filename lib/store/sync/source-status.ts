import type { Context } from '../../platform/context.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { statePath } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import type { SourceHealth } from '../sources/health.ts';
import type { Transaction } from '../transaction.ts';
import type { SourceState } from './source-state.ts';

type Statuses = Record<string, { lastSyncedAt?: string; failure?: string } | undefined>;

const NOT_FETCHED = 'it has not been fetched; "agent-registry sources sync" does that';

const keyOf = ({ home, upstream }: SourceState): string => `${home.key}/${upstream.id}`;
const readStatuses = (context: Context): Statuses => readObject(statePath(context, 'sources.json')) as Statuses;

/** The sources that exist, were added, or have agents in the store. The other well-known places are just not in use. */
export function sourcesInUse(transaction: Transaction): SourceState[] {
  const needed = (home: Home): string[] =>
    home.manifest.entries.flatMap(({ source, archived }) => (archived ? [] : source));
  const used = new Map(transaction.homes.map((home) => [home, new Set(needed(home))]));
  return transaction.sources.filter(({ upstream, home, unreachable, isGone, unregistered }) => {
    if (upstream.isAdded || (!isGone && used.get(home)?.has(upstream.id))) return true;
    return unreachable === undefined && (upstream.id === 'project' || unregistered.length > 0);
  });
}

export function recordSyncs(transaction: Transaction): void {
  const { context } = transaction;
  const statuses = readStatuses(context);
  for (const state of sourcesInUse(transaction)) {
    const { unreachable, untried } = state;
    if (untried) continue;
    const key = keyOf(state);
    const lastSyncedAt = unreachable === undefined ? context.now().toISOString() : statuses[key]?.lastSyncedAt;
    statuses[key] = { lastSyncedAt, failure: unreachable };
  }
  writeIfChanged(statePath(context, 'sources.json'), JSON.stringify(statuses));
}

/** A local source is as this transaction found it; a remote one, as its last fetch did. */
export function healthOf(states: SourceState[], context: Context): SourceHealth[] {
  const statuses = readStatuses(context);
  return states.map((state) => {
    const { upstream, unreachable, untried } = state;
    const status = statuses[keyOf(state)];
    const isNew = state.team && !state.team.mirroredCommit;
    const failure = (untried ? status?.failure : unreachable) ?? (isNew ? NOT_FETCHED : undefined);
    const lastSyncedAt = status?.lastSyncedAt ?? null;
    if (failure === undefined) return { ok: true, connection: 'connected', lastSyncedAt };
    return { ok: false, connection: 'disconnected', lastSyncedAt, message: `${upstream.location}: ${failure}` };
  });
}
