import fs from 'node:fs';
import { join } from 'node:path';
import { causeOf } from '../../platform/errors.ts';
import { count } from '../../platform/text.ts';
import type { Listing } from '../../sources/upstream.ts';
import { walk } from '../../sources/walk.ts';
import type { Store } from '../home/home.ts';
import type { Entry } from '../home/manifest.ts';
import { contentOf, examine, type Found, isFound } from '../home/parse-file.ts';
import type { Session } from '../transaction.ts';

/** Agents that belong to no source: put in the home by hand, or adopted. */
export const LOCAL_SOURCE = 'import:local';

function listFiles(store: Store, session: Session): Listing {
  const root = store.at('agents');
  if (!session.watch.add(root)) return { files: [], skipped: [] };
  // A key may gain a folder or two on its way into the store.
  return walk(root, { match: /^(?!\.agent-registry\.tmp$)/, boundary: store.boundary, extraDepth: 4 }, session.watch);
}

/** Gives an entry to a file that has none. `astray` are the moved agents whose files are not where they were. */
function account(found: Found, astray: Map<string, Entry>, store: Store): void {
  const { file, format, hash } = found;
  const renamed = astray.get(hash);
  astray.delete(hash);
  if (renamed) {
    Object.assign(renamed, { path: file.key, missing: undefined });
    store.absent.delete(renamed);
  } else {
    // With the record lost, a file may be someone's moved original: so `restore` must be able to put it back.
    const origin =
      store.lostRecord && format === 'claude'
        ? ({ source: store.scope, mode: 'move' } as const)
        : ({ source: LOCAL_SOURCE, mode: 'import' } as const);
    store.manifest.entries.push({ path: file.key, key: file.key, format, hash, ...origin });
  }
  store.contents.set(file.key, found);
  store.touch();
}

function readFiles(store: Store, session: Session): void {
  const { files, skipped } = listFiles(store, session);
  const present = new Set(files.map(({ key }) => key));
  const unburied = store.manifest.entries.filter((entry) => !entry.archived);
  const entries = new Map(unburied.map((entry) => [entry.path, entry]));
  for (const entry of unburied) if (entry.ignored && !present.has(entry.path)) store.absent.add(entry);
  const astray = new Map(
    unburied.filter(({ mode, path }) => mode === 'move' && !present.has(path)).map((entry) => [entry.hash, entry]),
  );
  const buried = new Set(
    store.manifest.entries.flatMap((entry) => (entry.archived ? `${entry.hash} ${entry.path}` : [])),
  );

  for (const file of files) {
    const entry = entries.get(file.key);
    if (entry) {
      if (entry.missing) store.touch();
      entry.missing = undefined;
      try {
        store.contents.set(file.key, contentOf(file.read(), file.permissions));
      } catch (error) {
        skipped.push({ key: file.key, path: file.path, cause: causeOf(error) });
      }
      continue;
    }
    store.reserve(file.key);
    const found = /\.(md|toml|json)$/i.test(file.key) ? examine(file, store.lostRecord) : undefined;
    if (!found || !isFound(found)) {
      if (found && !found.bystander) skipped.push(found);
    } else if (buried.has(`${found.hash} ${file.key}`)) {
      // An archiving that was cut short.
      store.keep(file.key, found);
      store.discard(file.key);
    } else {
      account(found, astray, store);
    }
  }
  for (const { path, cause } of skipped) session.partial.push(`${path}: ${cause}`);
}

/** A file in a folder that cannot be read may well be there. */
function isGone(path: string): boolean {
  try {
    return !fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

/** Reads a home's files, and makes the manifest agree with them. The files are the truth. */
export function reconcile(store: Store, session: Session): void {
  readFiles(store, session);
  const now = session.place.now().toISOString();
  const owned = store.live().filter((entry) => entry.mode !== 'copy');
  const lost = owned.filter(
    (entry) => !store.contents.has(entry.path) && isGone(join(store.dir, 'agents', entry.path)),
  );
  for (const entry of owned) {
    const hash = store.contents.get(entry.path)?.hash ?? entry.hash;
    if (hash !== entry.hash) store.touch();
    entry.hash = hash;
    if (entry.expires_at && entry.expires_at <= now) store.archive(entry, 'expired');
  }
  for (const entry of lost.filter(({ mode }) => mode === 'move')) {
    entry.missing = true;
    store.touch();
  }
  store.forget(lost.filter(({ missing }) => !missing));
  if (lost[0]) {
    session.notices.push(
      `${count(lost.length, 'agent')} left the registry, as ${join(store.dir, 'agents', lost[0].path)}${lost.length > 1 ? ' and others are' : ' is'} missing.`,
    );
  }
  if (store.keptAside) {
    session.notices.push(
      `The manifest was damaged. It is kept as ${store.keptAside}, and was recovered with ${count(store.live().length, 'agent')}.`,
    );
  }
}
