// People keep `~/.claude` in git, copy it, and sync it between machines. This makes the user's home fit for that.

import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { host } from '../../clients/host.ts';
import { realOrSelf } from '../../platform/context.ts';
import { readIfFile, removeFile, writeAtomic, writeIfChanged } from '../../platform/files.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { committableIn, repositoryOf, trackedAmong } from '../../platform/git-files.ts';
import { readObject } from '../../platform/json.ts';
import { digest, statePath, toPortable } from '../../platform/paths.ts';
import type { Home } from '../home/home.ts';
import { entryAddress, entrySchema, LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import { originOf } from '../move/origin.ts';
import { withoutCredentials } from '../state/credentials.ts';
import type { SourceState } from './source-state.ts';

/** Both git files ignore themselves. So `git clean` leaves them, and each machine's own never blocks a pull. */
const IGNORED = [
  ...['/.gitignore', '/.gitattributes', '.agent-registry.tmp', '/manifest.damaged-*.json'],
  ...['/archive/', '/cache/', '/projects/', '/references/', '/runtime/', '/state/'],
  // Git looks for exceptions only in folders that it does not ignore.
  ...['/agents/**', '!/agents/**/'],
];
/** Git keeps both sides' lines of the manifest, and `readManifest` sorts them out. */
const ATTRIBUTES = ['/manifest.json merge=union'];

/** Ends a file with our lines. Those that the user added stay. */
function writeLines(path: string, lines: string[]): void {
  const ours = new Set(lines);
  const earlier = readIfFile(path)?.toString().split(/\r?\n/) ?? [];
  const kept = earlier.filter((line) => line && !ours.has(line) && !/^!?\/(agents|archive)\//.test(line));
  writeIfChanged(path, `${[...kept, ...lines].join('\n')}\n`);
}

function exceptionFor({ path }: ManifestEntry): string {
  return `!/agents/${path.replace(/[\\*?[\] ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}

/** Marks all that the home holds as private, but for a moved agent that git could have taken from its old place. */
function markPrivate(home: Home): void {
  const held = home.live().filter(({ mode }) => mode !== 'copy');
  const placesOf = (entry: ManifestEntry): string[] => {
    const origin = originOf(entry, home);
    return entry.original?.link ? [origin, resolve(dirname(origin), entry.original.link)] : [origin];
  };
  const moved = new Set(held.filter(({ source, original }) => source === 'user' && original));
  const committable = committableIn(home.context.config, [...moved].flatMap(placesOf), home.context.env);
  for (const entry of held)
    entry.ignored = moved.has(entry) && placesOf(entry).every((path) => committable.has(path)) ? undefined : true;
}

/** No ignore rule holds for a file that git tracks. So a snapshot that was committed gets a new path before it changes. */
function untrackSnapshots(home: Home, sources: SourceState[]): void {
  const { config, env } = home.context;
  const changing = home.unsaved().filter(({ mode, path }) => mode === 'copy' && !path.startsWith('private/'));
  const tracked = trackedAmong(
    changing.map((entry) => home.fileOf(entry)),
    env,
  );
  for (const entry of changing.filter((each) => tracked.has(home.fileOf(each)))) {
    const original = sources.find(({ originals }) => originals.has(entry))?.originals.get(entry)?.file.path ?? '';
    const places = entry.source === 'user' ? [original, realOrSelf(original)] : [];
    const committable = committableIn(config, places, env);
    if (places.length === 0 || !places.every((path) => committable.has(path)))
      home.keepLocally(entry, `private/${entry.path}`);
  }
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
  for (const entry of moved) {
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
    if (!(isUnexplained || entry.mode === 'copy') || !names.has(recordName(entry.path))) continue;
    const record = entrySchema.safeParse(readObject(join(recordsDir(home), recordName(entry.path)))).data;
    if (!record || !home.contents.has(entry)) continue;
    const isOriginalGone =
      entryAddress(record) === entryAddress(entry) &&
      !fs.existsSync(join(host.agentsFolder(home.context, 'user'), entry.key));
    if (isUnexplained || isOriginalGone) Object.assign(entry, { ...record, hash: entry.hash, missing: undefined });
  }
}

/** Runs before the user's home is committed, so that git never sees a file that it should ignore. */
export function prepareForTravel(home: Home, sources: SourceState[], fingerprint: Fingerprint): void {
  // Descriptions are in the index and in registry.json too, so the whole home is its owner's alone.
  fs.mkdirSync(home.dir, { recursive: true });
  if (fs.statSync(home.dir).mode & 0o077) fs.chmodSync(home.dir, 0o700);
  markPrivate(home);
  untrackSnapshots(home, sources);
  for (const source of home.manifest.sources) source.location = withoutCredentials(source.location, home.context);
  addPortablePaths(home);
  const committable = home.live().filter(({ mode, ignored }) => mode === 'move' && !ignored);
  // An agent that is ignored later must lose its exception.
  const repository = committable.length > 0 && repositoryOf(realOrSelf(home.context.config));
  for (const folder of repository ? [repository, home.context.config] : [])
    for (const rules of ['.gitignore', '.git/info/exclude']) fingerprint.add(join(folder, rules));
  writeLines(home.local('.gitignore'), [...IGNORED, ...committable.map(exceptionFor)]);
  writeLines(home.local('.gitattributes'), ATTRIBUTES);
}
