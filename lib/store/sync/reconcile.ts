import fs from 'node:fs';
import type { FileList } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { causeOf } from '../../platform/errors.ts';
import { count } from '../../platform/text.ts';
import type { Home } from '../home/home.ts';
import { LOCAL_SOURCE, type ManifestEntry } from '../home/manifest.ts';
import { isParsed, type ParsedFile, parseFile } from '../home/parse-file.ts';
import { AGENT_FILE, EXTRA_DEPTH } from '../team/team-home.ts';
import type { Transaction } from '../transaction.ts';
import { recoverMoves } from './dotfiles.ts';
import { pull } from './pull.ts';

function listFiles(home: Home, transaction: Transaction): FileList {
  const root = home.local('agents');
  if (!transaction.fingerprint.add(root)) return { files: [], skipped: [] };
  return walk(root, { match: /^(?!\.agent-registry\.tmp$)/, extraDepth: EXTRA_DEPTH }, transaction.fingerprint);
}

/** Gives an entry to a file that has none. `astray` are the moved agents whose files are not where they were. */
function account(parsed: ParsedFile, astray: Map<string, ManifestEntry>, home: Home): void {
  const { file, format, hash } = parsed;
  const renamed = astray.get(hash);
  astray.delete(hash);
  if (renamed) {
    Object.assign(renamed, { path: file.key, missing: undefined });
    home.hidden.delete(renamed);
  } else {
    // With the record lost, a file may be someone's moved original: so `restore` must be able to put it back.
    const origin =
      home.lostRecord && format === 'claude'
        ? ({ source: home.scope, mode: 'move' } as const)
        : ({ source: LOCAL_SOURCE, mode: 'import' } as const);
    // Nobody asked to share a file that turns up in a project's local home.
    const ignored = home.team ? true : undefined;
    home.manifest.entries.push({ path: file.key, key: file.key, format, hash, ignored, ...origin });
  }
  home.contents.set(file.key, parsed);
}

function readFiles(home: Home, transaction: Transaction): void {
  const { files, skipped } = listFiles(home, transaction);
  transaction.willRead(files);
  const present = new Set(files.map(({ key }) => key));
  const unburied = home.manifest.entries.filter((entry) => !entry.archived);
  const entries = new Map(unburied.map((entry) => [entry.path, entry]));
  // Git did not bring the file to this machine. The entry is the other machine's to change.
  for (const entry of home.team ? [] : unburied) if (entry.ignored && !present.has(entry.path)) home.hidden.add(entry);
  const astray = new Map(
    unburied.filter(({ mode, path }) => mode === 'move' && !present.has(path)).map((entry) => [entry.hash, entry]),
  );
  const buried = new Set(
    home.manifest.entries.flatMap((entry) => (entry.archived ? `${entry.hash} ${entry.path}` : [])),
  );

  for (const file of files) {
    const entry = entries.get(file.key);
    if (entry) {
      entry.missing = undefined;
      try {
        home.contents.set(file.key, transaction.files.contentOf(file));
      } catch (error) {
        skipped.push({ key: file.key, path: file.path, cause: causeOf(error) });
      }
      continue;
    }
    home.reserve(file.key);
    const parsed = AGENT_FILE.test(file.key) ? parseFile(file, home.lostRecord, transaction.files) : undefined;
    if (!parsed || !isParsed(parsed)) {
      if (parsed && !parsed.bystander) skipped.push(parsed);
    } else if (buried.has(`${parsed.hash} ${file.key}`)) {
      // An archiving that was cut short.
      home.keep(file.key, parsed);
      home.discard(file.key);
    } else {
      account(parsed, astray, home);
    }
  }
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
  if (home.team) pull(home, home.team, transaction);
  else recoverMoves(home);
  const now = transaction.context.now().toISOString();
  const owned = home.live().filter((entry) => entry.mode !== 'copy');
  const lost = owned.filter((entry) => !home.contents.has(entry.path) && isGone(home.fileOf(entry)));
  for (const entry of owned) {
    const hash = home.contents.get(entry.path)?.hash ?? entry.hash;
    entry.hash = hash;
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
