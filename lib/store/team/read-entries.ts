// Reads a project's own home in place. Git may have changed it in any way since the last look.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { trackedAmong } from '../../platform/git-files.ts';
import { someOf } from '../../platform/text.ts';
import { type Content, contentAt } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { entryAddress, type ManifestEntry, strayOrigin } from '../home/manifest.ts';
import { isParsed, parseFile } from '../home/parse-file.ts';
import { originOf } from '../move/origin.ts';
import type { Transaction } from '../transaction.ts';
import { backupOf } from './backups.ts';
import type { TeamHome } from './team-home.ts';

const hasOriginal = (entry: ManifestEntry, home: Home): boolean => existsSync(originOf(entry, home));

/** What to say of a file that the manifest does not name, as when git has put back an older manifest. */
function describeStray(path: string, content: Content, home: Home, team: TeamHome): ManifestEntry | undefined {
  const { hash } = content;
  const known = [
    ...team.saved.manifest.entries.filter(({ archived }) => !archived),
    ...home.backups,
    ...home.manifest.entries.filter(({ archived }) => archived?.reason === 'vanished'),
  ].filter(({ mode }) => mode !== 'copy');
  const earlier = known.find((entry) => entry.path === path || (entry.hash === hash && !team.files.has(entry.path)));
  if (earlier) return { ...earlier, path, archived: undefined };
  const isLost = team.saved.lostRecord === true;
  const parsed = parseFile({ key: path, path: basename(path), read: () => content.bytes }, isLost);
  if (!isParsed(parsed)) return undefined;
  return { path, key: path, format: parsed.format, hash, ...strayOrigin('project', parsed.format, isLost) };
}

/** The manifest's live lines, and one for each other agent file. Notes in `team` which files they account for. */
function liveLines(home: Home, team: TeamHome): ManifestEntry[] {
  const { entries } = team.saved.manifest;
  // A merge that kept one side's manifest can call an agent a copy, although the other side has moved its file here.
  const wasMoved = (line: ManifestEntry): boolean =>
    line.mode === 'copy' && line.source === 'project' && team.files.has(line.path) && !hasOriginal(line, home);
  const lines = entries.flatMap((line): ManifestEntry | [] =>
    line.archived ? [] : { ...line, mode: wasMoved(line) ? 'move' : line.mode },
  );
  // A removal, a move or a restore that was cut short leaves a file whose bytes another entry has.
  const elsewhere = [...entries.filter(({ archived }) => archived), ...home.live()];
  const leftovers = new Set(elsewhere.map(({ hash, key }) => `${hash} ${basename(key)}`));
  for (const { path } of lines) team.accounted.add(path);
  for (const [path, content] of [...team.files].filter(([name]) => !team.accounted.has(name))) {
    const isLeftover = leftovers.has(`${content.hash} ${basename(path)}`);
    const line = isLeftover ? undefined : describeStray(path, content, home, team);
    if (line) lines.push(line);
    if (line || isLeftover) team.accounted.add(path);
  }
  return lines;
}

/** Deals with the agents whose files have left the project's home, through a pull, a checkout or `git clean`. */
function settleDepartures(gone: ManifestEntry[], home: Home, transaction: Transaction): void {
  const at = home.context.now().toISOString();
  const ownMoves = gone.filter(({ mode, received }) => mode === 'move' && !received);
  const tracked = trackedAmong(
    ownMoves.map((entry) => originOf(entry, home)),
    home.context.env,
  );
  const [kept, archived]: [string[], string[]] = [[], []];
  for (const entry of gone) {
    const [file, hasExpired] = [backupOf(entry), entry.expires_at && entry.expires_at <= at];
    const content = contentAt(home.local('archive', file));
    if (entry.mode === 'move' && hasOriginal(entry, home)) {
      home.chosen.add(entryAddress(entry));
    } else if (content && tracked.has(originOf(entry, home))) {
      // The move was not committed yet. Git would have left the original alone, so the agent stays.
      home.add(entry, content, entry.path);
      kept.push(entry.key);
    } else {
      home.manifest.entries.push({ ...entry, archived: { at, reason: hasExpired ? 'expired' : 'vanished', file } });
      if (!hasExpired) archived.push(entry.key);
    }
  }
  const tell = (keys: string[], outcome: string): void => {
    if (keys.length > 0) transaction.notices.push(`Gone from ${home.dir}: ${someOf(keys)}. ${outcome}`);
  };
  tell(kept, 'Its backup is in use; "agent-registry restore --all" puts the original back.');
  tell(archived, 'The registry has a backup; "agent-registry restore --archived" brings it back.');
}

/** Adds the agents that the project's home holds, and what the team has removed. It changes nothing in the project. */
function addEntries(home: Home, team: TeamHome, transaction: Transaction): void {
  const now = home.context.now().toISOString();
  const held = home.manifest.entries.filter(({ mode }) => mode !== 'copy');
  const departed = Map.groupBy(
    held.filter(({ archived }) => archived && archived.reason !== 'removed'),
    entryAddress,
  );
  const ownMoves = [...home.backups, ...[...departed.values()].flat()].filter(
    ({ original, received }) => original && !received,
  );
  const originals = new Map(ownMoves.map((entry) => [entryAddress(entry), entry.original]));
  // Only this machine's own record of a move is trusted. What the project says of one is marked as received.
  const adopt = (line: ManifestEntry): ManifestEntry => {
    const own = originals.get(entryAddress(line));
    return {
      ...line,
      shared: true,
      missing: undefined,
      original: own ?? line.original,
      received: own ? undefined : true,
    };
  };
  const tombstones = team.saved.manifest.entries.filter(({ archived }) => archived).map(adopt);
  const known = new Set([...held, ...tombstones].map((entry) => `${entryAddress(entry)} ${entry.hash}`));
  const present = new Set(tombstones.filter(({ mode }) => mode !== 'copy').map(entryAddress));
  for (const line of liveLines(home, team)) {
    const content = team.files.get(line.path);
    if (line.mode === 'copy') home.chosen.add(entryAddress(line));
    if (line.mode === 'copy' || (line.expires_at && line.expires_at <= now)) continue;
    const entry = { ...adopt(line), hash: content?.hash ?? line.hash };
    home.manifest.entries.push(entry);
    if (content) home.contents.set(entry, content);
    else home.hidden.add(entry);
    if (content || team.unreadable.has(line.path)) present.add(entryAddress(line));
  }
  home.forget([...present].flatMap((address) => departed.get(address) ?? []));
  home.manifest.entries.push(...tombstones);
  const isGone = (entry: ManifestEntry): boolean =>
    !present.has(entryAddress(entry)) && !known.has(`${entryAddress(entry)} ${entry.hash}`);
  settleDepartures(home.backups.filter(isGone), home, transaction);
}

export function readTeamHome(home: Home, team: TeamHome, transaction: Transaction): void {
  const { manifest, damaged } = team.saved;
  if (team.exists) home.manifest.all = manifest.all || (team.isElsewhere && home.manifest.all);
  if (manifest.follow) home.manifest.follow = [...new Set([...(home.manifest.follow ?? []), ...manifest.follow])];
  addEntries(home, team, transaction);
  for (const [path, cause] of team.unreadable) transaction.partial.push(`${join(team.dir, 'agents', path)}: ${cause}`);
  if (team.sourcesFault) transaction.warnings.push(`${team.sourcesFault}; its sources are left out until it is fixed`);
  if (damaged) {
    transaction.warnings.push(
      `${join(team.dir, 'manifest.json')} is damaged or has a merge conflict, so its sound lines are used. "agent-registry rebuild" fixes it.`,
    );
  }
}
