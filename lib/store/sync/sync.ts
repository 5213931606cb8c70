import { slugify, stemOf } from '../../agent/ids.ts';
import { causeOf } from '../../platform/errors.ts';
import { ignoredIn } from '../../platform/git-files.ts';
import { someOf } from '../../platform/text.ts';
import type { Listing, Upstream } from '../../sources/upstream.ts';
import { declaredName } from '../home/archive.ts';
import type { Store } from '../home/home.ts';
import type { Entry } from '../home/manifest.ts';
import { examine, type Found, isFound, type Passed } from '../home/parse-file.ts';
import type { Session } from '../transaction.ts';

/** What one sync learnt of one source. */
export interface SourceState {
  upstream: Upstream;
  store: Store;
  /** Why it could not be listed. */
  unreachable?: string;
  /** It is remote, and was not fetched this time. */
  untried?: boolean;
  /** The originals of copied agents. */
  originals: Map<Entry, Found>;
  /** Agents there that are not registered. */
  unregistered: Found[];
  /** The keys of those that the user took out, and that only the user brings back. */
  removed: Set<string>;
  passed: Passed[];
  upserted: number;
  archived: number;
}

export function emptyState(upstream: Upstream, store: Store): SourceState {
  const lists = { originals: new Map(), unregistered: [], removed: new Set<string>(), passed: [] };
  return { upstream, store, ...lists, upserted: 0, archived: 0 };
}

/** Finds the tombstones that a source's files once had. Another agent at the same path has none. */
export function tombstoneFinder(
  store: Store,
  source: string,
  mode: Entry['mode'],
): (found: Found) => Entry | undefined {
  const buried = store.manifest.entries.filter(
    (entry) => entry.archived && entry.mode === mode && entry.source === source,
  );
  const byKey = Map.groupBy(buried, ({ key }) => key);
  return ({ file, definition }) =>
    byKey.get(file.key)?.find((entry) => (declaredName(entry, store) ?? definition.name) === definition.name);
}

/** Takes files of a source into the store, as copies. */
export function mirror(state: SourceState, files: Found[]): Entry[] {
  const { store, upstream } = state;
  if (files.length === 0) return [];
  const tombstoneOf = tombstoneFinder(store, upstream.id, 'copy');
  store.forget(files.flatMap((found) => tombstoneOf(found) ?? []));
  const keys = files.map((found) => found.file.key);
  const ignored = new Set(store.boundary && upstream.root ? ignoredIn(upstream.root, keys, store.place.env) : []);
  const folder = upstream.kind === 'claude' ? '' : `${slugify(upstream.namespace ?? upstream.id) ?? upstream.kind}/`;
  state.upserted += files.length;
  return files.map((found) => {
    const { key } = found.file;
    const entry = store.add({ source: upstream.id, key, mode: 'copy', format: found.format }, found, folder + key);
    if (ignored.has(key)) store.ignore(entry);
    state.originals.set(entry, found);
    return entry;
  });
}

function update(state: SourceState, entry: Entry, found: Found, session: Session): void {
  const { store } = state;
  const stored = store.contents.get(entry.path);
  state.originals.set(entry, found);
  if (stored?.hash === found.hash && entry.hash === found.hash) return;
  if (stored && stored.hash !== entry.hash && stored.hash !== found.hash) {
    const kept = store.at('archive', store.keep(entry.path, stored));
    session.notices.push(
      `The registry's copy of ${found.file.path} differed from it. The original counts; the copy is kept as ${kept}.`,
    );
  }
  entry.format = found.format;
  store.put(entry, found);
  state.upserted++;
}

function tellVanished(state: SourceState, gone: Entry[], session: Session): void {
  if (gone.length === 0 || state.upstream.kind === 'plugin') return;
  const names = someOf(gone.map(({ key }) => key));
  const which = (gone.length === 1 && slugify(stemOf(gone[0]?.key ?? ''))) || '--archived';
  session.notices.push(
    `Gone from ${state.upstream.location}: ${names}. The registry archived its copy; "agent-registry restore ${which}" brings it back.`,
  );
}

function apply(state: SourceState, listing: Listing, takeAll: boolean, session: Session): void {
  const { store, upstream } = state;
  const entries = store.manifest.entries.filter((entry) => entry.source === upstream.id);
  const byKey = (test: (entry: Entry) => unknown): Map<string, Entry> =>
    new Map(entries.filter(test).map((entry) => [entry.key, entry]));
  const copies = byKey((entry) => entry.mode === 'copy' && !entry.archived);
  const moved = byKey((entry) => entry.mode === 'move' && !entry.archived);
  const tombstoneOf = tombstoneFinder(store, upstream.id, 'copy');
  const fresh: Found[] = [];
  state.passed.push(...listing.skipped);

  for (const file of listing.files) {
    const [copy, away] = [copies.get(file.key), moved.get(file.key)];
    const found = examine(file, copy !== undefined);
    copies.delete(file.key);
    if (!isFound(found)) {
      state.passed.push(found);
      if (copy) session.partial.push(`${file.path}: ${found.cause}; the last good copy is in use`);
    } else if (copy) {
      update(state, copy, found, session);
      if (away?.hash === found.hash) {
        // Put back by hand, over a file that had taken its place.
        store.discard(away.path);
        store.forget([away]);
      }
    } else if (away?.hash === found.hash) {
      // Put back by hand.
      Object.assign(away, { mode: 'copy', original: undefined, missing: undefined });
      update(state, away, found, session);
      store.touch();
    } else {
      fresh.push(found);
    }
  }

  const unseen = listing.skipped.map(({ key }) => `${key}/`);
  const gone = [...copies.values()].filter(
    (entry) => !entry.pending && !store.absent.has(entry) && !unseen.some((key) => `${entry.key}/`.startsWith(key)),
  );
  const goneHashes = new Set(gone.map((entry) => entry.hash));
  const wanted: Found[] = [];
  for (const found of fresh) {
    const reason = tombstoneOf(found)?.archived?.reason;
    if (reason === 'removed') state.removed.add(found.file.key);
    // A file that was renamed, or that comes back with a git branch, stays registered.
    const isWanted = reason !== 'removed' && (takeAll || reason === 'vanished' || goneHashes.has(found.hash));
    (isWanted ? wanted : state.unregistered).push(found);
  }
  for (const entry of gone) store.archive(entry, 'vanished');
  state.archived = gone.length;
  mirror(state, wanted);
  for (const { file } of wanted.filter((found) => moved.has(found.file.key))) {
    session.notices.push(`${file.path} is new, and has the old path of a moved agent. Both are registered.`);
  }
  const renamed = new Set(wanted.map((found) => found.hash));
  tellVanished(
    state,
    gone.filter((entry) => entry.archived && !renamed.has(entry.hash)),
    session,
  );
}

/** Brings the store's mirror of one source up to date. It never deletes bytes. */
export function syncSource(upstream: Upstream, store: Store, takeAll: boolean, session: Session): SourceState {
  const state = emptyState(upstream, store);
  let listing: Listing;
  try {
    listing = upstream.list(session.watch);
  } catch (error) {
    return { ...state, unreachable: causeOf(error) };
  }
  apply(state, listing, takeAll, session);
  return state;
}
