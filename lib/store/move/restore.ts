import { Directory } from '../../catalog/directory.ts';
import { slugify, stemOf } from '../../catalog/ids.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { archivedContent, declaredName } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import { addressOf, LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import { assembleFleet } from '../resolve/fleet.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import type { Transaction } from '../transaction.ts';
import { originOf } from './move.ts';
import { finishRestores, restoreKey, restoreOrder } from './restore-file.ts';

export interface RestoreRequest {
  names: string[];
  /** Every moved agent. */
  all: boolean;
  /** Every agent whose original vanished. */
  archived: boolean;
  /** Narrows `all` to one home. */
  home?: Home;
}

export interface RestoreReport {
  /** `beside`: another file had its place. `registered`: it came back to the registry, having no folder to go to. */
  restored: { name: string; path: string; outcome: 'restored' | 'beside' | 'registered' }[];
  failed: { path: string; cause: string }[];
  /** Named, but not away. */
  unchanged: string[];
  /** Vanished agents that this run left in the archive. */
  still_archived: number;
}

export type Target = Pick<StoredAgent, 'entry' | 'home'> & { name: string };

/** Its original was deleted. A plugin's agents come and go with the plugin. */
export function hasVanished(entry: ManifestEntry): boolean {
  return entry.archived?.reason === 'vanished' && !entry.source.startsWith('plugin:');
}

/** Newest first. */
function tombstones(transaction: Transaction): Target[] {
  return transaction.homes
    .flatMap((home) => home.manifest.entries.filter((entry) => entry.archived).map((entry) => ({ entry, home })))
    .sort((a, b) => Date.parse(b.entry.archived?.at ?? '') - Date.parse(a.entry.archived?.at ?? ''))
    .flatMap(({ entry, home }) => {
      const name = declaredName(entry, home);
      return name === undefined ? [] : { entry, home, name };
    });
}

/** Moved, or copied from an agents folder that has since gone as a whole. */
function isAway({ entry, home }: Target, transaction: Transaction): boolean {
  if (entry.mode === 'move') return true;
  const source = transaction.sources.find((state) => state.home === home && state.upstream.id === entry.source);
  return entry.mode === 'copy' && source?.upstream.isAgentsFolder === true && source.unreachable !== undefined;
}

/** A file that turned up in the home with no record. It may be a moved agent, so the user can have it back by name. */
function isStray({ source, mode, format }: ManifestEntry): boolean {
  return source === LOCAL_SOURCE && mode === 'import' && format === 'claude';
}

/** What a user may call an archived agent, in lower case. */
function namesOf(target: Target): string[] {
  const { entry, home, name } = target;
  const bare = [name, stemOf(entry.key)].flatMap((text) => [text, slugify(text) ?? text]);
  const origin = entry.source.replace(/^\w+:/, '').replace(/@.*/, '');
  const qualifiers = [...entry.key.split('/').slice(0, -1), home.scope, origin];
  const qualified = qualifiers.flatMap((qualifier) => bare.map((text) => `${slugify(qualifier)}:${text}`));
  return [addressOf(entry), ...bare, ...qualified].map((text) => text.toLowerCase());
}

function choose(transaction: Transaction, request: RestoreRequest, unchanged: string[]): Target[] {
  const chosen: Target[] = [];
  const { stored } = assembleFleet(transaction);
  const names = new Map(stored.map(({ entry, agent }) => [entry, agent.name]));
  // Straight from the manifest, so that even a file that no longer parses goes back.
  const live = transaction.homes.flatMap((home) =>
    home.live().map((entry) => ({ entry, home, name: names.get(entry) ?? entry.key })),
  );
  const away = live.filter((target) => isAway(target, transaction)).sort(restoreOrder);
  const buried = request.archived || request.names.length > 0 ? tombstones(transaction) : [];
  if (request.all) chosen.push(...away.filter(({ home }) => (request.home ?? home) === home));
  if (request.archived) chosen.push(...buried.filter(({ entry }) => hasVanished(entry)));

  const directory = new Directory(stored.map(({ agent }) => agent));
  for (const name of request.names) {
    const agents = directory.exact(name);
    const meant = new Set(stored.filter(({ agent }) => agents.includes(agent)).map(({ entry }) => entry));
    const matches = [
      ...away.filter((target) => meant.has(target.entry) || addressOf(target.entry) === name),
      ...buried.filter((target) => namesOf(target).includes(name.toLowerCase())),
    ];
    // Of several versions from one path, the first is the latest.
    const choices = [...Map.groupBy(matches, ({ entry }) => addressOf(entry))];
    if (choices.length > 1)
      throw new RegistryError(
        `"${name}" could be any of: ${choices.map(([address]) => address).join(', ')}. Give one of these.`,
      );
    const agent = choices.length === 0 ? directory.one(name, 'whole') : undefined;
    const entry = stored.find((item) => item.agent === agent)?.entry;
    const target = choices[0]?.[1][0] ?? away.find((item) => item.entry === entry);
    const stray = target ? undefined : live.find((item) => item.entry === entry && isStray(item.entry));
    if (stray) Object.assign(stray.entry, { source: stray.home.scope, mode: 'move' });
    const found = target ?? stray;
    if (found) chosen.push(found);
    else unchanged.push(agent?.name ?? name);
  }
  return [...new Map(chosen.map((target) => [target.entry, target])).values()];
}

/** Makes a tombstone a live entry again: a copy where its original is there, a moved agent where it can go back. */
function revive({ entry, home }: Target, transaction: Transaction): ManifestEntry {
  const content = archivedContent(entry, home);
  if (!content) throw new RegistryError('its archived file is missing');
  const state = transaction.sources.find((source) => source.home === home && source.upstream.id === entry.source);
  const { archived: _archived, expires_at: _expiry, shared: _shared, path, hash: _hash, ...fields } = entry;
  if (entry.mode === 'copy') {
    const isThere = state?.removed.has(entry.key) || (state?.upstream.fetch && entry.archived?.reason === 'removed');
    if (!isThere)
      Object.assign(
        fields,
        state?.upstream.isAgentsFolder ? { mode: 'move' } : { mode: 'import', source: LOCAL_SOURCE },
      );
  }
  // An earlier run may have been cut short between saving the file and dropping the tombstone.
  const begun = home.manifest.entries.find(
    (other) =>
      !other.archived && other.hash === content.hash && other.key === entry.key && other.source === fields.source,
  );
  if (!begun) return home.add(fields, content, path);
  begun.missing = undefined;
  home.put(begun, content);
  return begun;
}

/**
 * Puts moved agents back at their old paths, and brings archived ones back. It never overwrites a file. A project's
 * agents fail, unless the transaction may write there.
 */
export function restoreEntries(transaction: Transaction, wanted: Target[]): Pick<RestoreReport, 'restored' | 'failed'> {
  const isAllowed = ({ home }: Target): boolean => transaction.dryRun || transaction.mayWrite(home);
  const failed = wanted
    .filter((target) => !isAllowed(target))
    .map(({ entry, home }) => ({
      path: originOf(entry, home),
      cause: 'only a command can restore it, as it is in a project',
    }));
  const chosen = wanted.filter(isAllowed);
  const targets = chosen.map((target) =>
    target.entry.archived ? { ...target, entry: revive(target, transaction) } : target,
  );
  // The files are saved first: a pending restore needs its own, and until then the tombstones are the only record.
  transaction.commit();
  for (const home of transaction.homes)
    home.forget(chosen.filter((target) => target.home === home && target.entry.archived).map(({ entry }) => entry));

  const planned = new Map<ManifestEntry, RestoreReport['restored'][number]>();
  const claimed = new Set<string>();
  for (const target of targets.toSorted(restoreOrder)) {
    const { entry, home, name } = target;
    if (!isAway(target, transaction)) {
      planned.set(entry, { name, path: home.fileOf(entry), outcome: 'registered' });
      continue;
    }
    try {
      const key = restoreKey(entry, home, claimed);
      const outcome = key === entry.key ? 'restored' : 'beside';
      Object.assign(entry, { key, pending: 'restore' });
      planned.set(entry, { name, path: originOf(entry, home), outcome });
    } catch (error) {
      failed.push({ path: originOf(entry, home), cause: causeOf(error) });
    }
  }
  transaction.commit();
  for (const { entry, path, cause } of transaction.homes.flatMap((home) => finishRestores(home, transaction))) {
    planned.delete(entry);
    failed.push({ path, cause });
  }
  transaction.commit();
  return { restored: [...planned.values()], failed };
}

/** Restores the agents that a command names. */
export function restoreAgents(transaction: Transaction, request: RestoreRequest): RestoreReport {
  const unchanged: string[] = [];
  const { restored, failed } = restoreEntries(transaction, choose(transaction, request, unchanged));
  const entries = transaction.homes.flatMap((home) => home.manifest.entries);
  return { restored, failed, unchanged, still_archived: entries.filter(hasVanished).length };
}
