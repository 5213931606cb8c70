// The file operations of `Publisher`, which decides whether and what to write.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { slugify } from '../../catalog/ids.ts';
import { removeEmptyFolders, removeFile, writeAtomic, writeIfChanged } from '../../platform/files.ts';
import { archivedContent } from '../home/archive.ts';
import { asRecorded, type Content, copyPermissions } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { ANCHOR_FILE, anchorText } from '../home/local-homes.ts';
import { addressOf, type Manifest, type ManifestEntry, recordedHashes, serializeManifest } from '../home/manifest.ts';
import { damagedName } from '../home/manifest-file.ts';
import { PathClaims } from '../home/path-claims.ts';
import type { TeamHome } from '../team/team-home.ts';
import { tombstoneId } from './pull-tombstones.ts';

/** An entry as the team sees it: at its path in the project's home, and without this machine's notes. */
export function teamEntry({ shared, received: _, pending, ...entry }: ManifestEntry): ManifestEntry {
  return { ...entry, path: shared ?? entry.path, original: pending === 'move' ? undefined : entry.original };
}

/** Saves bytes at once, as the local home is committed only after the project's. */
function keepLocally(path: string, content: Content, home: Home): void {
  writeAtomic(home.local(path), content.bytes, { permissions: copyPermissions(content), durable: true });
}

function archiveLocally(path: string, content: Content, home: Home): void {
  keepLocally(join('archive', home.keep(path, content)), content, home);
}

/** Lines of the project's manifest whose files this clone lacks. They are someone else's to change. */
function foreignLines(entries: ManifestEntry[], home: Home, team: TeamHome): ManifestEntry[] {
  const known = new Set([...entries, ...home.manifest.entries.filter(({ archived }) => !archived)].map(addressOf));
  return team.saved.manifest.entries.filter(
    (line) =>
      !line.archived &&
      (line.mode !== 'copy' || line.ignored) &&
      !team.files.has(line.path) &&
      !known.has(addressOf(line)),
  );
}

/** The paths in the project's `agents/` that an entry accounts for. Any other file there is not ours to touch. */
function accountedPaths(home: Home, team: TeamHome): Set<string> {
  const lines = team.saved.manifest.entries.filter(
    ({ archived, path, hash }) => !archived || team.files.get(path)?.hash === hash,
  );
  return new Set([...lines.map(({ path }) => path), ...home.manifest.entries.flatMap(({ shared }) => shared ?? [])]);
}

/** Writes the file of a moved, imported or runtime agent, live or removed, unless it is there already. */
function writeAgent(entry: ManifestEntry, path: string, home: Home, team: TeamHome): void {
  const content = entry.archived ? archivedContent(entry, home) : home.contents.get(entry.path);
  const replaced = entry.archived ? undefined : team.files.get(path);
  if (!content || replaced?.hash === content.hash) return;
  const target = entry.archived ? team.writable('archive', entry.archived.file) : team.writable('agents', path);
  if (replaced) archiveLocally(path, replaced, home);
  writeAtomic(target, content.bytes, { permissions: copyPermissions(content) });
  if (!entry.archived) team.files.set(path, content);
}

/**
 * Makes the project's home hold these entries. Files come first and removals last, so that after a crash every agent is
 * in the project at least once.
 */
export function writeEntries(entries: ManifestEntry[], home: Home, team: TeamHome): void {
  const { manifest: before, damaged } = team.saved;
  const foreign = foreignLines(entries, home, team);
  const accounted = accountedPaths(home, team);
  const claims = new PathClaims([
    ...[...team.files.keys(), ...team.unreadable.keys()].filter((path) => !accounted.has(path)),
    ...foreign.map(({ path }) => path),
    ...entries.flatMap(({ shared, archived }) => (archived ? [] : (shared ?? []))),
  ]);
  const tombstones = new Map(before.entries.map((line) => [tombstoneId(line), line]));
  const oldMirrors = new Set(
    before.entries.flatMap((line) => (line.mode === 'copy' && !line.no_mirror ? line.path : [])),
  );
  const hashes = recordedHashes(before);
  const lines = entries.map((entry): ManifestEntry => {
    entry.shared ??= entry.archived ? entry.path : claims.claim(entry.path, slugify(entry.source));
    const tombstone = entry.archived && tombstones.get(tombstoneId(entry));
    if (tombstone) return tombstone;
    if (entry.mode !== 'copy') writeAgent(entry, entry.shared, home, team);
    // A mirror that release 0.1 made stays for as long as it is right.
    const hasMirror = oldMirrors.has(entry.shared) && team.files.get(entry.shared)?.hash === entry.hash;
    const content = home.contents.get(entry.path);
    return {
      ...teamEntry(entry),
      hash: content && !entry.archived ? asRecorded(content, hashes.get(entry.shared)).hash : entry.hash,
      no_mirror: entry.mode === 'copy' && !entry.archived && !hasMirror ? true : undefined,
    };
  });

  const needed = new Set(lines.flatMap(({ archived, no_mirror, path }) => (archived || no_mirror ? [] : path)));
  const stale = [...team.files].filter(([path]) => accounted.has(path) && !needed.has(path));
  const mirrored = new Set([...home.contents.values()].map(({ hash }) => hash));
  for (const [path, content] of stale) if (!mirrored.has(content.hash)) archiveLocally(path, content, home);
  if (damaged) keepLocally(damagedName(damaged), damaged, home);

  const manifest: Manifest = { ...before, all: home.manifest.all, entries: [...foreign, ...lines] };
  writeIfChanged(team.writable('manifest.json'), serializeManifest(manifest), { durable: true });
  [team.saved, team.exists] = [{ manifest }, true];
  for (const [path] of stale) {
    removeFile(team.writable('agents', path));
    removeEmptyFolders(team.dir, `agents/${path}`);
    team.files.delete(path);
  }
}

/**
 * An ignored agent kept its `.claude` folder alive through `git clean`, and that folder is what marks a package as a
 * project. So while one is moved, a file that ignores itself stands in for it.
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
