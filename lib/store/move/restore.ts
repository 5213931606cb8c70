import { existsSync } from 'node:fs';
import { Directory } from '../../catalog/directory.ts';
import { slugify, stemOf } from '../../catalog/ids.ts';
import { host } from '../../clients/host.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { removeFile, scratchBeside } from '../../platform/files.ts';
import { archivedContent, declaredName } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import { entryAddress, isPlugins, LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import type { ParsedFile } from '../home/parse-file.ts';
import { assembleFleet } from '../resolve/fleet.ts';
import type { SourceState } from '../sync/source-state.ts';
import { mirror } from '../sync/sync.ts';
import type { Transaction } from '../transaction.ts';
import { checkedInProject, originOf } from './origin.ts';
import { putBack, restoreKey, restoreOrder } from './restore-file.ts';

export interface RestoreRequest {
  names: string[];
  /** Every moved agent, and those that went with the user's whole agents folder. */
  all: boolean;
  /** Every agent whose original vanished. */
  archived: boolean;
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

export interface Target {
  entry: ManifestEntry;
  home: Home;
  /** Default: the name that its file declares. */
  name?: string;
}

/** Its original was deleted. A plugin's agents come and go with the plugin. */
export function hasVanished(entry: ManifestEntry): boolean {
  return entry.archived?.reason === 'vanished' && !isPlugins(entry);
}

function sourceOf({ entry, home }: Target, { sources }: Transaction): SourceState | undefined {
  return sources.find((state) => state.home === home && state.upstream.id === entry.source);
}

/** The original of a copy that was removed from the registry, if it is still there. */
function removedOriginal(target: Target, transaction: Transaction): ParsedFile | undefined {
  const [{ key, mode }, state] = [target.entry, sourceOf(target, transaction)];
  return mode === 'copy' && state?.removed.has(key)
    ? state.unregistered.find(({ file }) => file.key === key)
    : undefined;
}

/** Newest first. */
function tombstones(transaction: Transaction): Required<Target>[] {
  return transaction.homes
    .flatMap((home) => home.manifest.entries.filter((entry) => entry.archived).map((entry) => ({ entry, home })))
    .sort((a, b) => Date.parse(b.entry.archived?.at ?? '') - Date.parse(a.entry.archived?.at ?? ''))
    .flatMap((target) => {
      const name = declaredName(target.entry, target.home) ?? removedOriginal(target, transaction)?.definition.name;
      return name === undefined ? [] : { ...target, name };
    });
}

/** A file that turned up in the home with no record. It may be a moved agent, so the user can have it back by name. */
function isStray({ source, mode, format }: ManifestEntry): boolean {
  return source === LOCAL_SOURCE && mode === 'import' && format === host.id;
}

/** What a user may call an archived agent, in lower case. */
function namesOf(target: Required<Target>): string[] {
  const { entry, home, name } = target;
  const bare = [name, stemOf(entry.key)].flatMap((text) => [text, slugify(text) ?? text]);
  const origin = entry.source.replace(/^\w+:/, '').replace(/@.*/, '');
  const qualifiers = [...entry.key.split('/').slice(0, -1), home.scope, origin];
  const qualified = qualifiers.flatMap((qualifier) => bare.map((text) => `${slugify(qualifier)}:${text}`));
  return [entryAddress(entry), ...bare, ...qualified].map((text) => text.toLowerCase());
}

function choose(transaction: Transaction, request: RestoreRequest, unchanged: string[]): Target[] {
  const chosen: Target[] = [];
  const { stored } = assembleFleet(transaction);
  const names = new Map(stored.map(({ entry, agent }) => [entry, agent.name]));
  // Straight from the manifest, so that even a file that no longer parses goes back.
  const live = transaction.homes.flatMap((home) =>
    home.live().map((entry) => ({ entry, home, name: names.get(entry) ?? entry.key })),
  );
  const away = live.filter(({ entry }) => entry.mode === 'move').sort(restoreOrder);
  const buried = tombstones(transaction);
  const vanished = buried.filter(({ entry }) => hasVanished(entry));
  const lostItsFolder = (target: Target): unknown => {
    const state = target.entry.source === 'user' ? sourceOf(target, transaction) : undefined;
    return state?.isGone;
  };
  if (request.all) chosen.push(...away, ...vanished.filter(lostItsFolder));
  if (request.archived) chosen.push(...vanished);

  const directory = new Directory(stored.map(({ agent }) => agent));
  for (const name of request.names) {
    const agents = directory.exact(name);
    const meant = new Set(stored.filter(({ agent }) => agents.includes(agent)).map(({ entry }) => entry));
    const matches = [
      ...away.filter((target) => meant.has(target.entry) || entryAddress(target.entry) === name),
      ...buried.filter((target) => namesOf(target).includes(name.toLowerCase())),
    ];
    // Of several versions from one path, the first is the latest.
    const choices = [...Map.groupBy(matches, ({ entry }) => entryAddress(entry))];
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
function revive(target: Target, transaction: Transaction): ManifestEntry {
  const { entry, home } = target;
  const [state, original] = [sourceOf(target, transaction), removedOriginal(target, transaction)];
  if (state && original) {
    state.unregistered = state.unregistered.filter((parsed) => parsed !== original);
    return mirror(state, [original])[0] as ManifestEntry;
  }
  const content = archivedContent(entry, home);
  if (!content) throw new RegistryError('its archived file is missing');
  const { archived, expires_at: _expiry, shared: _shared, path, hash: _hash, ...fields } = entry;
  if (entry.mode === 'copy' && !(state?.upstream.fetch && archived?.reason === 'removed'))
    Object.assign(fields, state?.upstream.isAgentsFolder ? { mode: 'move' } : { mode: 'import', source: LOCAL_SOURCE });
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

/** Clears up after a restore that was cut short: a temporary file, and a second entry for a file put beside another. */
function tidyUp(transaction: Transaction): void {
  for (const home of transaction.homes.filter((each) => transaction.mayWrite(each))) {
    const copies = home.live().filter(({ mode, source }) => mode === 'copy' && source === home.scope);
    const repeats = [...Map.groupBy(copies, entryAddress).values()].flatMap((group) => group.slice(1));
    for (const entry of repeats) home.discard(entry);
    home.forget(repeats);
    for (const path of new Set(copies.map((entry) => scratchBeside(originOf(entry, home)))))
      if (existsSync(path)) removeFile(checkedInProject(path, home));
  }
}

/** Puts moved agents back at their old paths, and brings archived ones back. It never overwrites a file. */
export function restoreEntries(transaction: Transaction, chosen: Target[]): Pick<RestoreReport, 'restored' | 'failed'> {
  const targets = chosen.map((target) =>
    target.entry.archived ? { ...target, entry: revive(target, transaction) } : target,
  );
  // The files are saved first, since until then the tombstones are the only record.
  transaction.commit();
  for (const home of transaction.homes)
    home.forget(chosen.filter((target) => target.home === home && target.entry.archived).map(({ entry }) => entry));
  transaction.commit();

  const report: Pick<RestoreReport, 'restored' | 'failed'> = { restored: [], failed: [] };
  const claimed = new Map<string, ManifestEntry>();
  for (const { entry, home, name = declaredName(entry, home) ?? entry.key } of targets.toSorted(restoreOrder)) {
    if (entry.mode !== 'move') {
      report.restored.push({ name, path: home.fileOf(entry), outcome: 'registered' });
      continue;
    }
    try {
      const key = restoreKey(entry, home, claimed);
      const [path, outcome] = [originOf({ ...entry, key }, home), key === entry.key ? 'restored' : 'beside'] as const;
      if (!transaction.dryRun) putBack(entry, key, home);
      report.restored.push({ name, path, outcome });
    } catch (error) {
      report.failed.push({ path: originOf(entry, home), cause: `it was not restored: ${causeOf(error)}` });
    }
  }
  tidyUp(transaction);
  transaction.commit();
  return report;
}

/** Restores the agents that a command names. */
export function restoreAgents(transaction: Transaction, request: RestoreRequest): RestoreReport {
  const unchanged: string[] = [];
  const { restored, failed } = restoreEntries(transaction, choose(transaction, request, unchanged));
  const entries = transaction.homes.flatMap((home) => home.manifest.entries);
  return { restored, failed, unchanged, still_archived: entries.filter(hasVanished).length };
}
