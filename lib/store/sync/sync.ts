import { slugify, stemOf } from '../../catalog/ids.ts';
import type { FileList, Upstream } from '../../catalog/upstream.ts';
import { causeOf, errorCode } from '../../platform/errors.ts';
import { committableIn } from '../../platform/git-files.ts';
import { someOf } from '../../platform/text.ts';
import { declaredName } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import { entryAddress, isPlugins, type ManifestEntry } from '../home/manifest.ts';
import { isParsed, type ParsedFile, parseFile } from '../home/parse-file.ts';
import type { Transaction } from '../transaction.ts';

import { emptyState, type SourceState } from './source-state.ts';

/** Finds the tombstones that a source's files once had. Another agent at the same path has none. */
export function tombstoneFinder(
  home: Home,
  source: string,
  mode: ManifestEntry['mode'],
): (parsed: ParsedFile) => ManifestEntry | undefined {
  const buried = home.manifest.entries.filter(
    (entry) => entry.archived && entry.mode === mode && entry.source === source,
  );
  const byKey = Map.groupBy(buried, ({ key }) => key);
  return ({ file, definition }) =>
    byKey.get(file.key)?.find((entry) => (declaredName(entry, home) ?? definition.name) === definition.name);
}

/** Registers files of a source as copies. */
export function mirror(state: SourceState, files: ParsedFile[]): ManifestEntry[] {
  const { home, upstream } = state;
  if (files.length === 0) return [];
  const tombstoneOf = tombstoneFinder(home, upstream.id, 'copy');
  home.forget(files.flatMap((parsed) => tombstoneOf(parsed) ?? []));
  const paths = files.map(({ file }) => file.path);
  const committable =
    home.boundary && upstream.root ? committableIn(home.boundary, paths, home.context.env) : undefined;
  const folder = upstream.isAgentsFolder ? '' : `${slugify(upstream.namespace ?? upstream.id) ?? upstream.kind}/`;
  if (!upstream.namespace) state.upserted += files.length;
  return files.map((parsed) => {
    const { key } = parsed.file;
    const entry = home.add({ source: upstream.id, key, mode: 'copy', format: parsed.format }, parsed, folder + key);
    if (committable?.has(parsed.file.path) === false) entry.ignored = true;
    state.originals.set(entry, parsed);
    return entry;
  });
}

/** Brings a copy's snapshot in line with its original. */
function update(state: SourceState, entry: ManifestEntry, parsed: ParsedFile): void {
  const { home, upstream } = state;
  const stored = home.contents.get(entry);
  state.originals.set(entry, parsed);
  const isAsPrivate = ((stored?.permissions ?? 0) & ~(parsed.permissions ?? 0o777) & 0o077) === 0;
  if (stored?.hash === parsed.hash && entry.hash === parsed.hash && entry.format === parsed.format && isAsPrivate)
    return;
  // Someone may have edited the snapshot in place of the original.
  if (stored && stored.hash !== entry.hash && stored.hash !== parsed.hash) home.keep(entry.path, stored);
  entry.format = parsed.format;
  home.put(entry, parsed);
  if (!upstream.namespace) state.upserted++;
}

/** Archives the snapshots of originals that are gone. One with no snapshot here is another machine's to archive. */
function archiveVanished(home: Home, entries: ManifestEntry[]): ManifestEntry[] {
  home.forget(entries.filter(isPlugins));
  const gone = entries.filter((entry) => !isPlugins(entry) && home.contents.has(entry));
  for (const entry of gone) home.archive(entry, 'vanished');
  return gone;
}

function tellVanished(location: string, gone: ManifestEntry[], transaction: Transaction): void {
  if (gone.length === 0) return;
  const names = someOf(gone.map(({ key }) => key));
  const which = (gone.length === 1 && slugify(stemOf(gone[0]?.key ?? ''))) || '--archived';
  transaction.notices.push(
    `Gone from ${location}: ${names}. The registry archived its copy; "agent-registry restore ${which}" brings it back.`,
  );
}

/** Drops an entry whose bytes are those of an original that is there. */
function drop(entry: ManifestEntry, home: Home): void {
  if (entry.shared && home.team) home.team.isOutdated = true;
  home.discard(entry);
  home.forget([entry]);
}

function apply(state: SourceState, listing: FileList, takeAll: boolean, transaction: Transaction): void {
  const { home, upstream } = state;
  const entries = home.manifest.entries.filter((entry) => entry.source === upstream.id && !entry.archived);
  const copies = new Map(entries.flatMap((entry) => (entry.mode === 'copy' ? [[entry.key, entry]] : [])));
  const moved = Map.groupBy(
    entries.filter(({ mode }) => mode === 'move'),
    ({ key }) => key,
  );
  const tombstoneOf = tombstoneFinder(home, upstream.id, 'copy');
  const fresh: ParsedFile[] = [];
  const returned = new Set<ParsedFile>();
  state.passed.push(...listing.skipped);
  transaction.willRead(listing.files);

  for (const file of listing.files) {
    const copy = copies.get(file.key);
    const parsed = parseFile(file, copy !== undefined, transaction.files);
    // One that was switched off counts as gone, so it comes back when it is switched on again.
    if (isParsed(parsed) || !parsed.switchedOff) copies.delete(file.key);
    if (!isParsed(parsed)) {
      state.passed.push(parsed);
      if (!copy || parsed.switchedOff || isPlugins(copy) || !home.contents.has(copy)) continue;
      const fault = `${file.path}: ${parsed.cause}; its last good version is ${home.fileOf(copy)}`;
      transaction.partial.push(fault);
      transaction.warnings.push(fault);
      continue;
    }
    // It was put back by hand or by git, or its move or restore was cut short.
    const away = moved.get(file.key)?.find(({ hash }) => hash === parsed.hash);
    if (away && !away.shared && !copy) {
      Object.assign(away, { mode: 'copy', original: undefined, missing: undefined, received: undefined });
      update(state, away, parsed);
      continue;
    }
    if (away) drop(away, home);
    if (away) returned.add(parsed);
    const isRemovedByTeam = tombstoneOf(parsed)?.shared && tombstoneOf(parsed)?.archived?.reason === 'removed';
    if (copy && isRemovedByTeam) drop(copy, home);
    if (copy && !isRemovedByTeam) update(state, copy, parsed);
    else fresh.push(parsed);
  }

  const unseen = listing.skipped.map(({ key }) => `${key}/`);
  const absent = [...copies.values()].filter((entry) => !unseen.some((key) => `${entry.key}/`.startsWith(key)));
  const absentHashes = new Set(absent.map((entry) => entry.hash));
  const wanted: ParsedFile[] = [];
  for (const parsed of fresh) {
    const reason = tombstoneOf(parsed)?.archived?.reason;
    if (reason === 'removed') state.removed.add(parsed.file.key);
    const isChosen = takeAll || home.chosen.has(entryAddress({ source: upstream.id, key: parsed.file.key }));
    // A file that was renamed, or that comes back with a git branch, stays registered.
    const wasRegistered = reason === 'vanished' || returned.has(parsed) || absentHashes.has(parsed.hash);
    (reason !== 'removed' && (isChosen || wasRegistered) ? wanted : state.unregistered).push(parsed);
  }
  const gone = archiveVanished(home, absent);
  state.archived = gone.length;
  mirror(state, wanted);
  for (const { file } of wanted.filter((parsed) => moved.has(parsed.file.key) && !returned.has(parsed))) {
    transaction.notices.push(`${file.path} is new, and has the old path of a moved agent. Both are registered.`);
  }
  const renamed = new Set(wanted.map((parsed) => parsed.hash));
  tellVanished(
    upstream.location,
    gone.filter(({ hash }) => !renamed.has(hash)),
    transaction,
  );
}

/** Reads one source, and brings its entries and snapshots up to date. It never deletes bytes. */
export function syncSource(upstream: Upstream, home: Home, takeAll: boolean, transaction: Transaction): SourceState {
  const state = emptyState(upstream, home);
  let listing: FileList;
  try {
    listing = upstream.list(transaction.fingerprint);
  } catch (error) {
    // An added source may only be away, as on a disk that is not mounted. Any other folder that is gone is empty.
    const isGone = errorCode(error) === 'ENOENT' && !upstream.isAdded;
    if (isGone) apply(state, { files: [], skipped: [] }, takeAll, transaction);
    return Object.assign(state, { unreachable: causeOf(error), isGone });
  }
  apply(state, listing, takeAll, transaction);
  return state;
}

/** Once every source is read: a copy shows only while its original does, or its added source has a snapshot of it. */
export function settleCopies(home: Home, states: SourceState[], transaction: Transaction): void {
  const byId = new Map(states.map((state) => [state.upstream.id, state]));
  const added = new Set(home.manifest.sources.map(({ id }) => id));
  const unread = home.live().filter((entry) => entry.mode === 'copy' && !byId.get(entry.source)?.originals.has(entry));
  for (const entry of unread) if (!added.has(entry.source) || !home.contents.has(entry)) home.hidden.add(entry);
  // A plugin may be enabled in another project. Any other source that is no longer found is gone.
  const sourceless = unread.filter((entry) => !byId.has(entry.source) && !added.has(entry.source) && !isPlugins(entry));
  for (const [source, entries] of Map.groupBy(sourceless, (entry) => entry.source))
    tellVanished(source, archiveVanished(home, entries), transaction);
}
