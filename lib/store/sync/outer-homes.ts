// How the homes of a conversation's folders bear on each other: a package's, its parents' and a main checkout's.

import { join, relative } from 'node:path';
import type { ProjectFolders } from '../../clients/client.ts';
import { host } from '../../clients/host.ts';
import { isWithin } from '../../platform/boundary.ts';
import { homeDir } from '../../platform/paths.ts';
import { Home } from '../home/home.ts';
import { hasLocalHome } from '../home/local-homes.ts';
import { entryAddress } from '../home/manifest.ts';
import type { Transaction } from '../transaction.ts';

/** Whether a folder has agents or a home. The index is rebuilt when it gains either. */
export function isInUse(folder: string, { fingerprint, context }: Transaction): boolean {
  const there = { ...context, project: folder };
  const found = [host.agentsFolder(there, 'project'), homeDir(there, 'project')].filter((path) =>
    fingerprint.add(path),
  );
  return found.length > 0 || hasLocalHome(folder, context);
}

/** Takes over what was registered in the same folder of the main checkout. Returns whether "all" was chosen there. */
function inheritFrom(project: string, heir: Home | undefined, transaction: Transaction): boolean {
  try {
    const { manifest, team } = new Home({ ...transaction.context, project }, 'project', transaction);
    for (const entry of [...manifest.entries, ...(team?.saved.manifest.entries ?? [])])
      if (!entry.archived) heir?.chosen.add(entryAddress(entry));
    return team?.exists ? team.saved.manifest.all : manifest.all;
  } catch {
    // A run in the main checkout meets the same fault, and reports it there.
    return false;
  }
}

/** Returns the homes that register every new agent: "all" was chosen there, further up or in the main checkout. */
export function inheritChoices(transaction: Transaction, worktree: ProjectFolders['worktree']): Set<Home> {
  const { homes } = transaction;
  const takesAll = new Set(homes.filter(({ manifest }) => manifest.all));
  let all = worktree !== undefined && inheritFrom(worktree.main, undefined, transaction);
  for (const home of homes.toReversed()) {
    if (!home.boundary) continue;
    if (worktree && isWithin(home.boundary, worktree.root))
      all = inheritFrom(join(worktree.main, relative(worktree.root, home.boundary)), home, transaction) || all;
    all ||= home.manifest.all;
    if (all) takesAll.add(home);
  }
  return takesAll;
}

/** A worktree and its main checkout can both hold one moved, imported or fetched agent. It shows once, from the nearer. */
export function hideRepeats({ homes }: Transaction): void {
  const nearer = new Set<string>();
  for (const home of homes.filter(({ scope }) => scope === 'project')) {
    const fetched = new Set(home.manifest.sources.map(({ id }) => id));
    const stored = home.live().filter(({ mode, source }) => mode !== 'copy' || fetched.has(source));
    const idOf = (entry: (typeof stored)[number]): string => `${entry.hash} ${entryAddress(entry)}`;
    for (const entry of stored) if (nearer.has(idOf(entry))) home.hidden.add(entry);
    for (const entry of stored) nearer.add(idOf(entry));
  }
}
