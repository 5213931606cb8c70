// People keep `~/.claude` in git, copy it, and sync it between machines. This makes the user's home fit for that.

import fs from 'node:fs';
import { join } from 'node:path';
import { host } from '../../clients/host.ts';
import { realOrSelf } from '../../platform/context.ts';
import { readIfFile, removeFile, writeAtomic } from '../../platform/files.ts';
import { committableIn, repositoryOf } from '../../platform/git-files.ts';
import { readObject } from '../../platform/json.ts';
import { digest, statePath, toPortable } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { addressOf, entrySchema, LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import type { SourceState } from './source-state.ts';

/** Both git files ignore themselves. So `git clean` leaves them, and each machine's own never blocks a pull. */
const IGNORED = [
  ...['/.gitignore', '/.gitattributes', '.agent-registry.tmp', '/manifest.damaged-*.json'],
  ...['/cache/', '/projects/', '/references/', '/runtime/', '/state/'],
];
/** Git keeps both sides' lines of the manifest, and `readManifest` sorts them out. */
const ATTRIBUTES = ['/manifest.json merge=union'];

function addLines(path: string, lines: string[]): void {
  const earlier = readIfFile(path)?.toString().trimEnd().split(/\r?\n/) ?? [];
  const all = new Set([...earlier, ...lines]);
  if (all.size > new Set(earlier).size) writeAtomic(path, `${[...all].join('\n')}\n`);
}

/** The `.gitignore` lines that cover an entry's file and its archived versions. */
function ignoreLines({ path }: ManifestEntry): string[] {
  const pattern = path.replace(/[\\*?[\] ]/g, '\\$&').replace(/[\r\n]/g, '?');
  return [`/agents/${pattern}`, `/archive/*/${pattern}`];
}

/** Where git ignores the original of an agent that is being copied or moved, it ignores the registry's file too. */
function markIgnored(home: Home, sources: SourceState[]): void {
  const entries = home.live().filter((entry) => !entry.ignored && (entry.pending === 'move' || home.isUnsaved(entry)));
  const repository = entries.length > 0 ? repositoryOf(realOrSelf(home.dir)) : undefined;
  if (!repository) return;
  const roots = new Map(
    sources.flatMap((state) => (state.home === home ? [[state.upstream.id, state.upstream.root]] : [])),
  );
  const originals = entries.flatMap((entry) => {
    const root = entry.original?.folder ?? roots.get(entry.source);
    return root ? { entry, path: join(root, entry.key) } : [];
  });
  const manifest = home.local('manifest.json');
  const shareable = committableIn(repository, [manifest, ...originals.map(({ path }) => path)], home.context.env);
  if (!shareable.has(manifest)) return;
  for (const { entry, path } of originals) if (!shareable.has(path)) entry.ignored = true;
}

/** Notes the paths that lie below the user's home folder in a form that holds on another machine. */
function addPortablePaths({ manifest, context }: Home): void {
  const portable = (path: string | undefined): string | undefined => {
    const short = path && toPortable(path, context);
    return short === path ? undefined : short;
  };
  for (const source of manifest.sources) source.portable_location ??= portable(source.location);
  for (const { original } of manifest.entries) {
    if (!original) continue;
    original.portable_folder ??= portable(original.folder);
    original.portable_link ??= portable(original.link);
  }
}

// Each move is also recorded in a small file of its own. A sync that keeps the newer of two manifests cannot lose that.
const recordsDir = (home: Home): string => statePath(home.context, 'moves');
const recordName = (path: string): string => `${digest(path)}.json`;
const recordNames = (home: Home): Set<string> =>
  new Set(fs.existsSync(recordsDir(home)) ? fs.readdirSync(recordsDir(home)) : []);

/** Brings the records of moves in line with the manifest, once that is saved. */
export function recordMoves(home: Home): void {
  const names = recordNames(home);
  const moved = home.manifest.entries.filter(({ mode, archived }) => mode === 'move' && !archived);
  for (const { pending: _, ...entry } of moved) {
    const name = recordName(entry.path);
    if (!names.delete(name)) writeAtomic(join(recordsDir(home), name), JSON.stringify(entry));
  }
  // A record that no entry knows of may have arrived ahead of its file.
  for (const { path } of names.size > 0 ? home.manifest.entries : [])
    if (names.delete(recordName(path))) removeFile(join(recordsDir(home), recordName(path)));
}

/** Makes a file a moved agent again, where another machine's manifest has replaced the one that knew of the move. */
export function recoverMoves(home: Home): void {
  const names = recordNames(home);
  for (const entry of names.size > 0 ? home.live() : []) {
    const isUnexplained = entry.source === LOCAL_SOURCE;
    if (entry.pending || !(isUnexplained || entry.mode === 'copy') || !names.has(recordName(entry.path))) continue;
    const record = entrySchema.safeParse(readObject(join(recordsDir(home), recordName(entry.path)))).data;
    if (!record || !home.contents.has(entry.path)) continue;
    const isOriginalGone =
      addressOf(record) === addressOf(entry) &&
      !fs.existsSync(join(host.agentsFolder(home.context, 'user'), entry.key));
    if (isUnexplained || isOriginalGone) Object.assign(entry, { ...record, hash: entry.hash, missing: undefined });
  }
}

/** Runs before the user's home is committed, so that git never sees a file that it should ignore. */
export function prepareForTravel(home: Home, sources: SourceState[]): void {
  markIgnored(home, sources);
  addPortablePaths(home);
  const ignored = home.manifest.entries.filter((entry) => entry.ignored);
  addLines(home.local('.gitignore'), [...IGNORED, ...ignored.flatMap(ignoreLines)]);
  addLines(home.local('.gitattributes'), ATTRIBUTES);
}
