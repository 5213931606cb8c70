import fs from 'node:fs';
import type { FileList } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { causeOf } from '../../platform/errors.ts';
import { count } from '../../platform/text.ts';
import type { Home } from '../home/home.ts';
import { type ManifestEntry, strayOrigin } from '../home/manifest.ts';
import { readEntries } from '../home/manifest-file.ts';
import { isParsed, type ParsedFile, parseFile } from '../home/parse-file.ts';
import { AGENT_FILE, EXTRA_DEPTH } from '../team/team-home.ts';
import type { Transaction } from '../transaction.ts';
import { recoverMoves } from './dotfiles.ts';

function listFiles(home: Home, transaction: Transaction): FileList {
  const root = home.local('agents');
  if (!transaction.fingerprint.add(root)) return { files: [], skipped: [] };
  return walk(root, { match: /^(?!\.agent-registry\.tmp$)/, extraDepth: EXTRA_DEPTH }, transaction.fingerprint);
}

/** The entries that this machine last saved, by path. Git can put back a manifest that knows nothing of newer files. */
function lastSaved(home: Home): Map<string, ManifestEntry> {
  const entries = readEntries(home.backupPath());
  return new Map(entries.flatMap((entry) => (entry.archived ? [] : [[entry.path, entry]])));
}

/** Gives an entry to each agent file that has none. `astray` are the moved agents whose files are not where they were. */
function account(strays: ParsedFile[], astray: Map<string, ManifestEntry>, home: Home): void {
  const tombstones = Map.groupBy(
    home.manifest.entries.filter(({ archived }) => archived),
    ({ path }) => path,
  );
  const teams = new Set([...home.backups, ...(home.team?.files.values() ?? [])].map(({ hash }) => hash));
  const earlier = lastSaved(home);
  for (const parsed of strays) {
    const { file, format, hash } = parsed;
    const path = file.key;
    // An archiving or a move into the project that was cut short, or a snapshot of what another machine archived.
    if (
      teams.has(hash) ||
      tombstones.get(path)?.some((entry) => entry.hash === hash || (entry.mode === 'copy' && earlier.has(path)))
    ) {
      home.sweep(path, parsed);
      continue;
    }
    const renamed = astray.get(hash);
    astray.delete(hash);
    // Nobody asked to share a file that turns up here.
    const stray = {
      path,
      key: path,
      format,
      hash,
      ignored: true,
      ...strayOrigin(home.scope, format, home.lostRecord),
    } as const;
    const entry = renamed ? Object.assign(renamed, { path, missing: undefined }) : (earlier.get(path) ?? stray);
    if (!renamed) home.manifest.entries.push(entry);
    home.contents.set(entry, parsed);
  }
}

function readFiles(home: Home, transaction: Transaction): void {
  const { files, skipped } = listFiles(home, transaction);
  transaction.willRead(files);
  const entries = new Map(home.manifest.entries.flatMap((entry) => (entry.archived ? [] : [[entry.path, entry]])));
  const strays: ParsedFile[] = [];
  for (const file of files) {
    const entry = entries.get(file.key);
    entries.delete(file.key);
    if (entry) {
      entry.missing = undefined;
      try {
        home.contents.set(entry, transaction.files.contentOf(file));
      } catch (error) {
        skipped.push({ key: file.key, path: file.path, cause: causeOf(error) });
      }
      continue;
    }
    home.reserve(file.key);
    const parsed = AGENT_FILE.test(file.key) ? parseFile(file, home.lostRecord, transaction.files) : undefined;
    if (parsed && isParsed(parsed)) strays.push(parsed);
    else if (parsed && !parsed.bystander) skipped.push(parsed);
  }
  const astray = [...entries.values()].filter(({ mode }) => mode === 'move');
  if (strays.length > 0) account(strays, new Map(astray.map((entry) => [entry.hash, entry])), home);
  for (const { path, cause } of skipped) transaction.partial.push(`${path}: ${cause}`);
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
export function reconcile(home: Home, transaction: Transaction): void {
  readFiles(home, transaction);
  if (!home.team) recoverMoves(home);
  const now = transaction.context.now().toISOString();
  const owned = home.live().filter((entry) => entry.mode !== 'copy');
  const absent = owned.filter((entry) => !home.contents.has(entry) && isGone(home.fileOf(entry)));
  // Git does not bring a private file to another machine. Its entry is the first machine's to change.
  const isElsewhere = ({ ignored }: ManifestEntry): boolean => ignored === true && !home.team;
  const lost = absent.filter((entry) => !isElsewhere(entry));
  for (const entry of absent.filter(isElsewhere)) home.hidden.add(entry);
  for (const entry of owned) {
    entry.hash = home.contents.get(entry)?.hash ?? entry.hash;
    if (entry.expires_at && entry.expires_at <= now) home.archive(entry, 'expired');
  }
  for (const entry of lost.filter(({ mode }) => mode === 'move')) {
    entry.missing = true;
  }
  home.forget(lost.filter(({ missing }) => !missing));
  if (lost[0]) {
    transaction.notices.push(
      `${count(lost.length, 'agent')} left the registry, as ${home.fileOf(lost[0])}${lost.length > 1 ? ' and others are' : ' is'} missing.`,
    );
  }
  if (home.keptAside) {
    transaction.notices.push(
      `The manifest was damaged. It is kept as ${home.keptAside}, and was recovered with ${count(home.live().length, 'agent')}.`,
    );
  }
}
