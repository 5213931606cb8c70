import { statOrMissing } from '../../platform/fingerprint.ts';
import { LIMITS } from '../../platform/limits.ts';
import { type Content, contentAt } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { addressOf, type ManifestEntry } from '../home/manifest.ts';
import type { TeamHome } from '../team/team-home.ts';

/** The same for a tombstone in the project's manifest and in the local one. */
export function tombstoneId(entry: ManifestEntry): string {
  return `${entry.archived?.at} ${addressOf(entry)}`;
}

function archivedInProject(file: string, team: TeamHome): Content | undefined {
  try {
    const path = team.readable('archive', file);
    return (statOrMissing(path)?.size ?? 0) <= LIMITS.fileBytes ? contentAt(path) : undefined;
  } catch {
    // It is behind a link, or unreadable. The tombstone still keeps its agent out.
    return undefined;
  }
}

/** Follows what the team removed and restored. */
export function pullTombstones(home: Home, team: TeamHome): void {
  const theirs = new Map(
    team.saved.manifest.entries.flatMap((entry) => (entry.archived ? [[tombstoneId(entry), entry]] : [])),
  );
  const live = Map.groupBy(home.live(), addressOf);
  const undone: ManifestEntry[] = [];
  for (const own of home.manifest.entries.filter(({ archived }) => archived)) {
    const wasShared = own.shared !== undefined;
    own.shared = theirs.get(tombstoneId(own))?.path;
    if (theirs.delete(tombstoneId(own)) || !wasShared || !team.exists) continue;
    // The tombstone of a moved or imported agent is the way to its only bytes, until the agent is back.
    if (own.mode === 'copy' || live.has(addressOf(own))) undone.push(own);
  }
  home.forget(undone);

  for (const { archived, pending: _, ...entry } of theirs.values()) {
    const alive = live.get(addressOf(entry)) ?? [];
    if (!archived || (archived.reason !== 'removed' && alive.length > 0)) continue;
    let content = archivedInProject(archived.file, team);
    for (const copy of alive.filter(({ mode, shared }) => mode === 'copy' && entry.mode === 'copy' && !shared)) {
      const mirrored = home.contents.get(copy.path);
      content ??= mirrored;
      if (mirrored) home.keep(copy.path, mirrored);
      home.discard(copy.path);
      home.forget([copy]);
    }
    const file = content ? home.keep(entry.path, content) : archived.file;
    home.manifest.entries.push({ ...entry, shared: entry.path, received: true, archived: { ...archived, file } });
  }
}
