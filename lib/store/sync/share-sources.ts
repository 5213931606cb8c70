// Recording a git repository in a project, for the whole team.

import fs from 'node:fs';
import { join } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import type { Context } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { redact } from '../../platform/git.ts';
import { compareText } from '../../platform/text.ts';
import type { Home } from '../home/home.ts';
import type { AddedSource } from '../home/manifest.ts';
import type { TeamSource } from '../home/team-sources.ts';
import type { Transaction } from '../transaction.ts';
import { syncTeamSource, upstreamOf } from './added-sources.ts';
import { checkId, describeSource } from './manage-sources.ts';
import type { SourceState } from './source-state.ts';

/** What the user typed, as a source that is fit to commit. */
export function describeTeamSource(location: string, name: string | undefined, context: Context): AddedSource {
  const source = describeSource(location, name, context);
  if (source.kind === 'folder' && !['.git', 'HEAD'].some((file) => fs.existsSync(join(source.location, file)))) {
    throw new RegistryError(
      `${source.location} is not a git repository, so it has no commit to record. "agent-registry init --from FOLDER --project" puts its agents in the project.`,
    );
  }
  if (redact(location) !== location || /^[\w+]+:\/\/[^/]*:[^/]*@/.test(location)) {
    throw new RegistryError(
      "The URL holds a user name or token, which would be committed. Leave it out, and let git's credential helper supply it.",
    );
  }
  return { ...source, kind: 'git' };
}

/** A team's source at the tip of its branch, rather than at the recorded commit. */
export function latestOf({ id, url }: TeamSource, context: Context): Upstream {
  return upstreamOf({ id, kind: 'git', location: url }, context, 'project');
}

/** Takes snapshots of a fetched repository, and records it in the project at the commit that was read. */
export function shareSource(transaction: Transaction, home: Home, upstream: Upstream, url: string): SourceState {
  const { id, commit } = upstream;
  const { team } = home;
  if (team?.sourcesFault) throw new RegistryError(`${team.sourcesFault}; mend it first`);
  // Sharing the same repository again moves it to a new commit.
  const isSame = (state: SourceState): boolean => state.home === home && state.team?.source.url === url;
  checkId(
    id,
    transaction.sources.filter((state) => state.home === home && !isSame(state)),
  );
  const state = syncTeamSource(upstream, url, home, transaction);
  if (state.unreachable !== undefined || !commit || !team)
    throw new RegistryError(`${upstream.location}: ${state.unreachable}`);
  const agents = [...new Set([...state.originals.values()].map(({ definition }) => definition.name))].sort(compareText);
  const others = team.sources.filter((source) => source.id !== id);
  team.sources = [...others, { id, url, commit, agents }].sort((a, b) => compareText(a.id, b.id));
  return state;
}

/** Moves a team's source to the commit that its namesake in `fetched` was read at. Any other source stays as it is. */
export function updateSource(transaction: Transaction, state: SourceState, fetched: Upstream[]): SourceState {
  const { id, location } = state.upstream;
  const latest = fetched.find((upstream) => upstream.id === id && upstream.location === location);
  return state.team && latest ? shareSource(transaction, state.home, latest, state.team.source.url) : state;
}
