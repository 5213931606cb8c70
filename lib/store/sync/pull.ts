// Takes a project's own home into its local home. Git may have changed the first in any way since the last look.

import { join } from 'node:path';
import { host } from '../../clients/host.ts';
import { trackedAmong } from '../../platform/git-files.ts';
import { someOf } from '../../platform/text.ts';
import type { Content } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { addressOf, type ManifestEntry } from '../home/manifest.ts';
import type { TeamHome } from '../team/team-home.ts';
import type { Transaction } from '../transaction.ts';
import { pullTombstones } from './pull-tombstones.ts';
import { hasOriginal, teamEntries } from './team-entries.ts';

/** Makes the local entry say what the team's does. Only this machine's own record of a move or restore stays. */
function follow(own: ManifestEntry, theirs: ManifestEntry, content: Content, home: Home): void {
  const stored = home.contents.get(own.path);
  const isOwnMove = own.pending || (own.mode === 'move' && addressOf(own) === addressOf(theirs) && !own.received);
  const { source, key, mode, format, original, imported_hash, aliases, expires_at } = theirs;
  if (!isOwnMove) Object.assign(own, { source, key, mode, format, original, received: true });
  Object.assign(own, { imported_hash, aliases, expires_at, shared: theirs.path, missing: undefined });
  if (stored?.hash === content.hash) return;
  if (stored) home.keep(own.path, stored);
  home.put(own, content);
}

/** Deals with the agents whose files have left the project's home, through a pull, a checkout or `git clean`. */
function settleDepartures(gone: ManifestEntry[], home: Home, team: TeamHome, transaction: Transaction): void {
  const folder = host.agentsFolder(home.context, 'project');
  const removed = new Set(team.saved.manifest.entries.filter(({ archived }) => archived).map(addressOf));
  const [kept, archived]: [string[], string[]] = [[], []];
  let tracked: Set<string> | undefined;
  const isTracked = (key: string): boolean => {
    tracked ??= trackedAmong(
      gone.map((entry) => join(folder, entry.key)),
      home.context.env,
    );
    return tracked.has(join(folder, key));
  };
  for (const entry of gone) {
    const content = home.contents.get(entry.path);
    if (entry.pending || entry.ignored) continue;
    if (entry.mode === 'move' && hasOriginal(entry, home)) {
      if (content) home.keep(entry.path, content);
      Object.assign(entry, { mode: 'copy', original: undefined });
    } else if (entry.mode === 'move' && !entry.received && isTracked(entry.key)) {
      // The move was not committed yet. Git would have left the original alone, so the agent stays.
      kept.push(entry.key);
    } else {
      home.archive(entry, 'vanished');
      if (removed.has(addressOf(entry))) home.forget([entry]);
      else archived.push(entry.key);
    }
  }
  const tell = (keys: string[], outcome: string): void => {
    if (keys.length > 0) transaction.notices.push(`Gone from ${team.dir}: ${someOf(keys)}. ${outcome}`);
  };
  tell(kept, 'This machine\'s copy is in use; "agent-registry restore --all" puts the original back.');
  tell(archived, 'The registry archived its copy; "agent-registry restore --archived" brings it back.');
}

/** Takes in a copy that the team registered. Returns whether `own`, the local entry found for it, stands for it. */
function pullCopy(
  theirs: ManifestEntry,
  own: ManifestEntry | undefined,
  isNew: boolean,
  home: Home,
  team: TeamHome,
): boolean {
  const content = team.files.get(theirs.path);
  home.chosen.add(addressOf(theirs));
  if (own?.mode === 'copy') {
    own.shared = theirs.path;
    return addressOf(own) === addressOf(theirs);
  }
  // A mirror that release 0.1 made in the project. If its original is gone, it is the last copy.
  if (!own && content && isNew) home.add({ ...theirs, shared: theirs.path, received: true }, content, theirs.path);
  if (!own || !content || hasOriginal(own, home)) return false;
  // Git put back an older manifest, and left the moved file.
  follow(own, { ...own, path: theirs.path }, content, home);
  return true;
}

function pullEntries(home: Home, team: TeamHome, transaction: Transaction): void {
  const live = home.manifest.entries.filter(({ archived }) => !archived);
  const byPath = new Map(live.flatMap((entry) => (entry.shared ? [[entry.shared, entry]] : [])));
  const byAddress = Map.groupBy(home.manifest.entries, addressOf);
  const now = home.context.now().toISOString();
  const matched = new Set<ManifestEntry>();
  const returned: ManifestEntry[] = [];

  for (const theirs of teamEntries(home, team, byPath)) {
    const content = team.files.get(theirs.path);
    const known = byAddress.get(addressOf(theirs)) ?? [];
    const own = [byPath.get(theirs.path) ?? [], known.filter((entry) => isSameAgent(entry, theirs, team))]
      .flat()
      .find((entry) => !matched.has(entry));
    if (theirs.mode === 'copy') {
      if (pullCopy(theirs, own, known.length === 0, home, team) && own) matched.add(own);
    } else if (own && (content || team.unreadable.has(theirs.path))) {
      if (content) follow(own, theirs, content, home);
      else home.contents.delete(own.path);
      matched.add(own);
    } else if (content && !(theirs.expires_at && theirs.expires_at <= now)) {
      home.add({ ...theirs, shared: theirs.path, received: true, missing: undefined }, content, theirs.path);
      returned.push(...known.filter(({ archived }) => archived?.reason === 'vanished'));
    }
  }
  home.forget(returned);
  const unmatched = live.filter((entry) => entry.shared && !matched.has(entry));
  for (const entry of unmatched) entry.shared = undefined;
  const departed = unmatched.filter(({ mode }) => mode !== 'copy');
  settleDepartures(departed, home, team, transaction);
}

/** Whether a local entry with the same source and key, but not known under the team's path, is that entry. */
function isSameAgent(own: ManifestEntry, theirs: ManifestEntry, team: TeamHome): boolean {
  if (own.archived || (own.shared && own.mode !== 'copy' && team.files.has(own.shared))) return false;
  if (theirs.mode === 'copy') return own.mode === 'copy';
  return !own.ignored && (own.mode === theirs.mode || own.hash === team.files.get(theirs.path)?.hash);
}

/** Brings a project's local home in line with the project's own. It changes nothing in the project. */
export function pull(home: Home, team: TeamHome, transaction: Transaction): void {
  const { manifest, damaged } = team.saved;
  if (team.exists) home.manifest.all = manifest.all || (team.isElsewhere && home.manifest.all);
  if (manifest.follow) home.manifest.follow = [...new Set([...(home.manifest.follow ?? []), ...manifest.follow])];
  pullEntries(home, team, transaction);
  pullTombstones(home, team);
  for (const [path, cause] of team.unreadable) transaction.partial.push(`${join(team.dir, 'agents', path)}: ${cause}`);
  if (team.sourcesFault) transaction.warnings.push(`${team.sourcesFault}; its sources are left out until it is mended`);
  if (damaged) {
    transaction.warnings.push(
      `${join(team.dir, 'manifest.json')} is damaged or has a merge conflict, so its sound lines are used. "agent-registry rebuild" mends it.`,
    );
  }
}
