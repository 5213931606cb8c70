import type { Upstream } from '../../catalog/upstream.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import type { ParsedFile, SkippedFile } from '../home/parse-file.ts';
import type { TeamSource } from '../home/team-sources.ts';

/** What one sync learnt of one source. */
export interface SourceState {
  upstream: Upstream;
  home: Home;
  /** Why it could not be listed. */
  unreachable?: string;
  /** Its folder does not exist, and it is no added source that may come back. */
  isGone?: boolean;
  /** It is remote, and was not fetched this time. */
  untried?: boolean;
  /** Set for a source that the project shares, with the commit that this machine has fetched, if any. */
  team?: { source: TeamSource; mirroredCommit?: string };
  /** The originals of copied agents. */
  originals: Map<ManifestEntry, ParsedFile>;
  /** Agents there that are not registered. */
  unregistered: ParsedFile[];
  /** The keys of those that the user took out, and that only the user brings back. */
  removed: Set<string>;
  passed: SkippedFile[];
  upserted: number;
  archived: number;
}

/** The project's sources that this machine has not fetched at the recorded commit. */
export function unfetchedSources(states: SourceState[]): TeamSource[] {
  return states.flatMap(({ team }) => (team && team.mirroredCommit !== team.source.commit ? team.source : []));
}

export function emptyState(upstream: Upstream, home: Home): SourceState {
  const lists = { originals: new Map(), unregistered: [], removed: new Set<string>(), passed: [] };
  return { upstream, home, ...lists, upserted: 0, archived: 0 };
}
