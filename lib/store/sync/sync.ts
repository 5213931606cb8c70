import { slugify, stemOf } from '../../catalog/ids.ts';
import type { FileList, Upstream } from '../../catalog/upstream.ts';
import { causeOf, errorCode } from '../../platform/errors.ts';
import { committableIn } from '../../platform/git-files.ts';
import { someOf } from '../../platform/text.ts';
import { archivedContent, declaredName } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import { addressOf, type ManifestEntry } from '../home/manifest.ts';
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

/** Takes files of a source into the store, as copies. */
export function mirror(state: SourceState, files: ParsedFile[]): ManifestEntry[] {
  const { home, upstream } = state;
  if (files.length === 0) return [];
  const tombstoneOf = tombstoneFinder(home, upstream.id, 'copy');
  home.forget(files.flatMap((parsed) => tombstoneOf(parsed) ?? []));
  const paths = files.map(({ file }) => file.path);
  const shareable = home.boundary && upstream.root ? committableIn(home.boundary, paths, home.context.env) : undefined;
  const folder = upstream.isAgentsFolder ? '' : `${slugify(upstream.namespace ?? upstream.id) ?? upstream.kind}/`;
  state.upserted += files.length;
  return files.map((parsed) => {
    const { key } = parsed.file;
    const entry = home.add({ source: upstream.id, key, mode: 'copy', format: parsed.format }, parsed, folder + key);
    if (shareable?.has(parsed.file.path) === false) entry.ignored = true;
    state.originals.set(entry, parsed);
    return entry;
  });
}

function update(state: SourceState, entry: ManifestEntry, parsed: ParsedFile, transaction: Transaction): void {
  const { home } = state;
  const stored = home.contents.get(entry.path);
  state.originals.set(entry, parsed);
  if (stored?.hash === parsed.hash && entry.hash === parsed.hash && entry.format === parsed.format) return;
  if (stored && stored.hash !== entry.hash && stored.hash !== parsed.hash) {
    const kept = home.local('archive', home.keep(entry.path, stored));
    transaction.notices.push(
      `The registry's copy of ${parsed.file.path} differed from it. The original counts; the copy is kept as ${kept}.`,
    );
  }
  entry.format = parsed.format;
  home.put(entry, parsed);
  state.upserted++;
}

function tellVanished(state: SourceState, gone: ManifestEntry[], transaction: Transaction): void {
  if (gone.length === 0 || state.upstream.namespace) return;
  const names = someOf(gone.map(({ key }) => key));
  const which = (gone.length === 1 && slugify(stemOf(gone[0]?.key ?? ''))) || '--archived';
  transaction.notices.push(
    `Gone from ${state.upstream.location}: ${names}. The registry archived its copy; "agent-registry restore ${which}" brings it back.`,
  );
}

function apply(state: SourceState, listing: FileList, takeAll: boolean, transaction: Transaction): void {
  const { home, upstream } = state;
  const entries = home.manifest.entries.filter((entry) => entry.source === upstream.id);
  const byKey = (test: (entry: ManifestEntry) => unknown): Map<string, ManifestEntry> =>
    new Map(entries.filter(test).map((entry) => [entry.key, entry]));
  const copies = byKey((entry) => entry.mode === 'copy' && !entry.archived);
  const moved = byKey((entry) => entry.mode === 'move' && !entry.archived);
  const tombstoneOf = tombstoneFinder(home, upstream.id, 'copy');
  const fresh: ParsedFile[] = [];
  state.passed.push(...listing.skipped);
  transaction.willRead(listing.files);

  for (const file of listing.files) {
    const [copy, away] = [copies.get(file.key), moved.get(file.key)];
    const parsed = parseFile(file, copy !== undefined, transaction.files);
    copies.delete(file.key);
    if (!isParsed(parsed)) {
      state.passed.push(parsed);
      // One that was switched off counts as gone, so it comes back when it is switched on again.
      if (copy && parsed.switchedOff) copies.set(file.key, copy);
      else if (copy) transaction.partial.push(`${file.path}: ${parsed.cause}; the last good copy is in use`);
    } else if (copy) {
      update(state, copy, parsed, transaction);
      if (away?.hash === parsed.hash) {
        // Put back by hand, over a file that had taken its place.
        home.discard(away.path);
        home.forget([away]);
      }
    } else if (away?.hash === parsed.hash) {
      // Put back by hand.
      Object.assign(away, { mode: 'copy', original: undefined, missing: undefined });
      update(state, away, parsed, transaction);
    } else {
      fresh.push(parsed);
    }
  }

  const unseen = listing.skipped.map(({ key }) => `${key}/`);
  const gone = [...copies.values()].filter(
    (entry) => !entry.pending && !home.hidden.has(entry) && !unseen.some((key) => `${entry.key}/`.startsWith(key)),
  );
  const goneHashes = new Set(gone.map((entry) => entry.hash));
  const wanted: ParsedFile[] = [];
  for (const parsed of fresh) {
    const tombstone = tombstoneOf(parsed);
    const reason = tombstone?.archived?.reason;
    if (reason === 'removed') state.removed.add(parsed.file.key);
    // A teammate's removal of a copy comes without its bytes, which `restore` needs.
    if (reason === 'removed' && tombstone?.archived && tombstone.received && !archivedContent(tombstone, home))
      tombstone.archived.file = home.keep(tombstone.path, parsed);
    const isChosen = takeAll || home.chosen.has(addressOf({ source: upstream.id, key: parsed.file.key }));
    // A file that was renamed, or that comes back with a git branch, stays registered.
    const isWanted = reason !== 'removed' && (isChosen || reason === 'vanished' || goneHashes.has(parsed.hash));
    (isWanted ? wanted : state.unregistered).push(parsed);
  }
  for (const entry of gone) home.archive(entry, 'vanished');
  state.archived = gone.length;
  mirror(state, wanted);
  for (const { file } of wanted.filter((parsed) => moved.has(parsed.file.key))) {
    transaction.notices.push(`${file.path} is new, and has the old path of a moved agent. Both are registered.`);
  }
  const renamed = new Set(wanted.map((parsed) => parsed.hash));
  tellVanished(
    state,
    gone.filter((entry) => entry.archived && !renamed.has(entry.hash)),
    transaction,
  );
}

/** Brings the store's mirror of one source up to date. It never deletes bytes. */
export function syncSource(upstream: Upstream, home: Home, takeAll: boolean, transaction: Transaction): SourceState {
  const state = emptyState(upstream, home);
  let listing: FileList;
  try {
    listing = upstream.list(transaction.fingerprint);
  } catch (error) {
    if (errorCode(error) === 'ENOENT' && home.boundary && upstream.root)
      apply(state, { files: [], skipped: [] }, takeAll, transaction);
    return { ...state, unreachable: causeOf(error) };
  }
  apply(state, listing, takeAll, transaction);
  return state;
}
