// The file operations of `Publisher`, which decides whether and what to write.
import { existsSync } from 'node:fs';
import { slugify } from '../../catalog/ids.ts';
import { removeEmptyFolders, removeFile, writeIfChanged } from '../../platform/files.ts';
import { archivedContent } from '../home/archive.ts';
import { asRecorded } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { ANCHOR_FILE, anchorText } from '../home/local-homes.ts';
import { entryAddress, type Manifest, type ManifestEntry, serializeManifest } from '../home/manifest.ts';
import { damagedName } from '../home/manifest-file.ts';
import { PathClaims } from '../home/path-claims.ts';
import type { TeamHome } from './team-home.ts';

/** Saves a file of the project's home on this machine at once, as it is about to be replaced or removed. */
function backUp(path: string, home: Home, team: TeamHome): void {
  const content = team.files.get(path);
  if (!content) return;
  const target = home.local('archive', home.keep(path, content));
  if (!existsSync(target)) home.write(target, content, true);
  content.readFrom(target);
}

/** Puts the file of a moved, imported or runtime agent in the project's home. From then on it is read there. */
function share(entry: ManifestEntry, claims: PathClaims, home: Home, team: TeamHome): void {
  const content = home.contents.get(entry);
  const path = entry.shared ? entry.path : claims.claim(entry.path, slugify(entry.source));
  if (!content) return;
  if (team.files.get(path)?.hash !== content.hash) {
    backUp(path, home, team);
    home.write(team.writable('agents', path), content);
  }
  team.files.set(path, content);
  team.accounted.add(path);
  if (entry.shared) return;
  home.discard(entry);
  content.readFrom(team.writable('agents', path));
  Object.assign(entry, { path, shared: true });
  home.contents.set(entry, content);
}

function shareTombstone(entry: ManifestEntry, home: Home, team: TeamHome): void {
  // A copy's original is still in the project.
  const content = entry.shared || entry.mode === 'copy' ? undefined : archivedContent(entry, home);
  if (content && entry.archived) home.write(team.writable('archive', entry.archived.file), content);
  entry.shared = true;
}

/**
 * Makes the project's home hold these entries. Files come first and removals last, so that after a crash every agent is
 * in the project at least once.
 */
export function writeEntries(wanted: ManifestEntry[], home: Home, team: TeamHome): void {
  const { manifest: before, damaged } = team.saved;
  // A line whose file this clone lacks is someone else's to change, unless the agent is here in another way.
  const here = new Set(home.manifest.entries.flatMap((entry) => (home.contents.has(entry) ? entryAddress(entry) : [])));
  const entries = wanted.filter(
    (entry) => entry.archived || home.contents.has(entry) || !here.has(entryAddress(entry)),
  );
  const live = entries.filter(({ archived }) => !archived);
  const claims = new PathClaims([
    ...[...team.files.keys(), ...team.unreadable.keys()].filter((path) => !team.accounted.has(path)),
    ...live.flatMap(({ shared, path }) => (shared ? path : [])),
  ]);
  for (const entry of live) if (entry.mode !== 'copy') share(entry, claims, home, team);
  for (const entry of entries) if (entry.archived) shareTombstone(entry, home, team);

  // Every clone must write the same lines, whatever its line ends and its own snapshots' paths.
  const hashes = new Set(before.entries.map(({ hash }) => hash));
  const paths = new Map(before.entries.map((line) => [entryAddress(line), line.path]));
  const lines = entries.map((entry): ManifestEntry => {
    const [content, path] = [home.contents.get(entry), paths.get(entryAddress(entry)) ?? entry.path];
    return {
      ...entry,
      path: entry.shared ? entry.path : claims.claim(path, slugify(entry.source)),
      hash: content ? asRecorded(content, hashes).hash : entry.hash,
      received: undefined,
    };
  });
  const needed = new Set(live.flatMap(({ shared, path }) => (shared ? path : [])));
  const stale = [...team.files.keys()].filter((path) => team.accounted.has(path) && !needed.has(path));
  for (const path of stale) backUp(path, home, team);
  if (damaged) home.write(home.local(damagedName(damaged)), damaged, true);

  const manifest: Manifest = { ...before, all: home.manifest.all, entries: lines };
  writeIfChanged(team.writable('manifest.json'), serializeManifest(manifest), { durable: true });
  [team.saved, team.exists] = [{ manifest }, true];
  for (const path of stale) {
    removeFile(team.writable('agents', path));
    removeEmptyFolders(team.dir, `agents/${path}`);
    team.files.delete(path);
  }
}

/**
 * An ignored agent kept its folders alive through `git clean`, and they are what marks a package as a project. So while
 * one is moved, a file that ignores itself stands in for it.
 */
export function writeAnchor(home: Home, team: TeamHome): void {
  const path = team.writable(ANCHOR_FILE);
  if (home.live().some(({ mode, ignored }) => ignored && mode !== 'copy')) {
    writeIfChanged(path, anchorText(home.key));
  } else if (existsSync(path)) {
    removeFile(path);
    removeEmptyFolders(team.dir, ANCHOR_FILE);
  }
}
