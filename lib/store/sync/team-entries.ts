import fs from 'node:fs';
import { basename, join } from 'node:path';
import { host } from '../../clients/host.ts';
import type { Home } from '../home/home.ts';
import { LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import { isParsed, parseFile } from '../home/parse-file.ts';
import type { TeamHome } from '../team/team-home.ts';

export function hasOriginal({ key }: ManifestEntry, home: Home): boolean {
  return fs.existsSync(join(host.agentsFolder(home.context, 'project'), key));
}

/** What to say of a file that the team's manifest does not name. `own` is the local entry that came from it. */
function entryFor(path: string, own: ManifestEntry | undefined, home: Home, team: TeamHome): ManifestEntry | undefined {
  if (own) return { ...own, path };
  const content = team.files.get(path);
  if (!content) return undefined;
  const { hash } = content;
  const isAstray = (entry: ManifestEntry, at: string | undefined): boolean =>
    entry.mode === 'move' && entry.hash === hash && !team.files.has(at ?? '');
  const earlier =
    team.saved.manifest.entries.find((entry) => !entry.archived && isAstray(entry, entry.path)) ??
    home.manifest.entries.find((entry) => entry.archived?.reason !== 'removed' && isAstray(entry, entry.shared));
  if (earlier) return { ...earlier, path, archived: undefined };
  const isLost = team.saved.lostRecord === true;
  const parsed = parseFile({ key: path, path: basename(path), read: () => content.bytes }, isLost);
  if (!isParsed(parsed)) return undefined;
  const origin =
    isLost && parsed.format === 'claude'
      ? ({ source: 'project', mode: 'move' } as const)
      : ({ source: LOCAL_SOURCE, mode: 'import' } as const);
  return { path, key: path, format: parsed.format, hash, ...origin };
}

/**
 * The live entries of a project's own home: those of its manifest, and one for each other agent file there. `byPath`
 * has the local entries, by their paths in that home.
 */
export function teamEntries(home: Home, team: TeamHome, byPath: Map<string, ManifestEntry>): ManifestEntry[] {
  const { entries } = team.saved.manifest;
  // A merge that kept one side's manifest can call an agent a copy, although the other side has moved its file here.
  const wasMoved = (entry: ManifestEntry): boolean =>
    entry.no_mirror === true && entry.source === 'project' && team.files.has(entry.path) && !hasOriginal(entry, home);
  const recorded = entries
    .filter(({ archived }) => !archived)
    .map((entry): ManifestEntry => ({ ...entry, mode: wasMoved(entry) ? 'move' : entry.mode, no_mirror: undefined }));
  const paths = new Set(recorded.map(({ path }) => path));
  // A removal that was cut short leaves the file beside its tombstone.
  const buried = new Set(entries.flatMap(({ archived, hash, path }) => (archived ? `${hash} ${path}` : [])));
  const others = [...team.files]
    .filter(([path, { hash }]) => !paths.has(path) && !buried.has(`${hash} ${path}`))
    .flatMap(([path]) => entryFor(path, byPath.get(path), home, team) ?? []);
  // Only what this machine began is ever finished, and only it knows which moves are its own.
  return [...recorded, ...others].map(({ pending: _, shared: _path, received: _from, ...entry }) => entry);
}
