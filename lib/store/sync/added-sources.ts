import type { Upstream } from '../../catalog/upstream.ts';
import { collectionFolder } from '../../clients/collection.ts';
import type { Context } from '../../platform/context.ts';
import { cachePath, followPortable, type HomeScope } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import type { AddedSource } from '../home/manifest.ts';
import type { TeamSource } from '../home/team-sources.ts';
import { gitSource } from '../sources/git.ts';
import { snapshotSource } from '../sources/snapshot.ts';
import { withCredentials } from '../state/credentials.ts';
import type { Transaction } from '../transaction.ts';
import { emptyState, type SourceState } from './source-state.ts';
import { syncSource } from './sync.ts';

/** The upstream of a source that the user, a team or a program added. */
export function upstreamOf(source: AddedSource, context: Context, scope: HomeScope = 'user'): Upstream {
  const { id, kind, commit } = source;
  const location = followPortable(source.location, source.portable_location, context);
  if (kind === 'folder') return collectionFolder({ id, kind, scope, isAdded: true }, location);
  if (kind === 'git')
    return gitSource(
      { id, scope, location: scope === 'user' ? withCredentials(location, context) : location, commit },
      context.env,
      cachePath(context, 'clones'),
    );
  return snapshotSource({ id, kind, location }, () =>
    Promise.reject(new Error('only the program that added it can sync it')),
  );
}

/** Takes snapshots of a team's source that has just been fetched, and notes on this machine which commit that was. */
export function syncTeamSource(upstream: Upstream, url: string, home: Home, transaction: Transaction): SourceState {
  for (const entry of home.hidden) if (entry.source === upstream.id) home.hidden.delete(entry);
  const state = syncSource(upstream, home, true, transaction);
  if (state.unreachable !== undefined) return state;
  const { id, commit } = upstream;
  const others = home.manifest.sources.filter((source) => source.id !== id);
  home.manifest.sources = [...others, { id, kind: 'git', location: url, commit }];
  return state;
}

function teamSourceState(source: TeamSource, home: Home, fetched: Upstream[], transaction: Transaction): SourceState {
  const { id, url, commit } = source;
  const wanted = upstreamOf({ id, kind: 'git', location: url, commit }, home.context, 'project');
  const upstream = fetched.find(
    (other) =>
      other.id === id && other.scope === 'project' && other.location === wanted.location && other.commit === commit,
  );
  const state = upstream
    ? syncTeamSource(upstream, url, home, transaction)
    : { ...emptyState(wanted, home), untried: true };
  const mirrored = home.manifest.sources.find((other) => other.id === id && other.location === url);
  return { ...state, team: { source, mirroredCommit: mirrored?.commit } };
}

/** The states of a home's added sources. A remote one answers from its snapshots, unless it is among `fetched`. */
export function syncAddedSources(home: Home, fetched: Upstream[], transaction: Transaction): SourceState[] {
  if (!home.team) {
    return home.manifest.sources.map((added) => {
      const upstream =
        fetched.find(({ id, scope }) => id === added.id && scope === 'user') ?? upstreamOf(added, home.context);
      const isUntried = upstream.fetch && !fetched.includes(upstream);
      return isUntried
        ? { ...emptyState(upstream, home), untried: true }
        : syncSource(upstream, home, true, transaction);
    });
  }
  const states = home.team.sources.map((source) => teamSourceState(source, home, fetched, transaction));
  // The snapshots of a source that this branch does not have are kept for the branch that does.
  const current = new Set(states.flatMap(({ team }) => (team?.mirroredCommit ? team.source.id : [])));
  const others = new Set(home.manifest.sources.map(({ id }) => id)).difference(current);
  for (const entry of home.live()) if (others.has(entry.source)) home.hidden.add(entry);
  return states;
}
