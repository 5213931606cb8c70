import fs from 'node:fs';
import { basename, resolve } from 'node:path';
import { slugify } from '../../catalog/ids.ts';
import { isWithin } from '../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import type { HomeScope } from '../../platform/paths.ts';
import type { AddedSource } from '../home/manifest.ts';
import { RESERVED_ID } from '../home/team-sources.ts';
import { isGitUrl } from '../sources/git.ts';
import type { Transaction } from '../transaction.ts';
import type { SourceState } from './source-state.ts';

/** What the user typed, as a source: a git URL, or else a folder. */
export function describeSource(location: string, name: string | undefined, context: Context): AddedSource {
  // A folder's name may have a colon, and then reads like `host:path`.
  const isFolder = location.includes(':') && fs.existsSync(resolve(context.cwd, location));
  const kind = isGitUrl(location) && (!isFolder || location.endsWith('.git')) ? 'git' : 'folder';
  const isPath = kind === 'folder' || !/^[\w.+@-]+:/.test(location);
  const full = isPath ? resolve(context.cwd, location) : location;
  if (kind === 'folder') {
    try {
      if (!fs.statSync(full).isDirectory()) throw new RegistryError('it is not a folder');
    } catch (error) {
      throw new RegistryError(`${full}: ${causeOf(error)}`);
    }
  }
  return { id: name ?? slugify(basename(full.replace(/#.*/, '')).replace(/\.git$/, '')) ?? kind, kind, location: full };
}

export function checkId(id: string, others: SourceState[]): void {
  if (slugify(id) !== id)
    throw new RegistryError(`"${id}" will not do as a source's name: use letters, digits, ".", "_" and "-".`);
  if (RESERVED_ID.test(id) || others.some(({ upstream }) => upstream.id === id))
    throw new RegistryError(`There is already a source named "${id}". Choose another with --name.`);
}

/** Adds a source to the user's manifest. The next sync reads it. */
export function addSource(transaction: Transaction, source: AddedSource): void {
  const home = transaction.home('user');
  const { id, kind, location } = source;
  checkId(id, transaction.sources);
  const real = realOrSelf(location);
  const covered = [
    ...transaction.homes.map(({ dir }) => dir),
    ...transaction.sources.flatMap(({ upstream }) =>
      upstream.root && fs.existsSync(upstream.root) ? upstream.root : [],
    ),
  ];
  const overlap =
    kind === 'folder' && covered.map(realOrSelf).find((folder) => isWithin(real, folder) || isWithin(folder, real));
  if (overlap)
    throw new RegistryError(
      `${location} overlaps ${overlap}, which the registry reads already. "agent-registry init" takes agents from there.`,
    );
  home.manifest.sources.push(source);
}

/** Where the user and the project both have a source of this name, `scope` says which; the default is the user's. */
export function sourceById(transaction: Transaction, id: string, scope?: HomeScope): SourceState {
  const state = transaction.sources.find(
    ({ upstream }) => upstream.id === id && (scope ?? upstream.scope) === upstream.scope,
  );
  if (!state) throw new RegistryError(`No source is named "${id}". "agent-registry sources list" shows them.`);
  return state;
}

/** Drops an added source, and archives its agents. Returns how many. */
export function removeSource({ home, team, upstream: { id } }: SourceState): number {
  if (team && home.team) home.team.sources = home.team.sources.filter((source) => source !== team.source);
  else if (!home.manifest.sources.some((source) => source.id === id)) {
    throw new RegistryError(
      `"${id}" is found at a well-known place, not added. "agent-registry remove NAME" takes its agents out.`,
    );
  }
  home.manifest.sources = home.manifest.sources.filter((source) => source.id !== id);
  const entries = home.manifest.entries.filter((entry) => entry.source === id && !entry.archived);
  // As vanished, so that they come back should the source be added again.
  for (const entry of entries) home.archive(entry, 'vanished');
  return entries.length;
}
