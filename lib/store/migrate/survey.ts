import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { Watch } from '../../platform/fingerprint.ts';
import { digest, type HomeScope } from '../../platform/paths.ts';
import { estimateTokens } from '../../platform/text.ts';
import { collectionFolder } from '../../sources/folder.ts';
import { declaredName } from '../home/archive.ts';
import type { Store } from '../home/home.ts';
import type { Entry } from '../home/manifest.ts';
import { examine, type Found, isFound, type Passed } from '../home/parse-file.ts';
import { categoryOf, defaultCategory, estimateFileTokens, listedAs, listingLine } from '../resolve/describe.ts';
import { emptyState, type SourceState, tombstoneFinder } from '../sync/sync.ts';
import type { Session } from '../transaction.ts';

export interface SurveyScope {
  /** Only the project's agents. With `from`, import into the project's home. */
  project: boolean;
  /** A folder to import, instead of the well-known places. */
  from?: string;
}

/** An agent file that `init` could take. */
export interface Candidate {
  /** The same in every survey, so that a choice made in one applies in the next. */
  ref: string;
  name: string;
  category: string;
  tokens: number;
  /** 0 for an agent that Claude Code does not list. */
  listingTokens: number;
  found: Found;
  source: SourceState;
  /** Set when the registry already has it. */
  entry?: Entry;
  /** The user took it out, so "all" does not mean it. */
  removed: boolean;
}

export interface Survey {
  candidates: Candidate[];
  passed: Passed[];
}

function candidate(source: SourceState, found: Found, entry?: Entry): Candidate {
  const { upstream } = source;
  const { key } = found.file;
  const listed = found.definition.clientFault ? undefined : listedAs(upstream, key, found.definition);
  return {
    ref: `${upstream.scope}/${upstream.id}/${key}`,
    name: upstream.namespace ? `${upstream.namespace}:${found.definition.name}` : found.definition.name,
    category: categoryOf(key, defaultCategory(upstream)),
    tokens: estimateFileTokens(found.bytes),
    listingTokens: listed ? estimateTokens(listingLine(listed.name, found.definition)) : 0,
    found,
    source,
    entry,
    removed: source.removed.has(key),
  };
}

function surveySources(sources: SourceState[]): Survey {
  const unreadable = sources.filter(({ upstream, unreachable }) => unreachable && fs.existsSync(upstream.location));
  return {
    candidates: sources.flatMap((source) => [
      ...[...source.originals].map(([entry, found]) => candidate(source, found, entry)),
      ...source.unregistered.map((found) => candidate(source, found)),
    ]),
    passed: [
      ...unreadable.map(({ upstream, unreachable = '' }) => ({ key: '', path: upstream.location, cause: unreachable })),
      ...sources.flatMap((source) => source.passed),
    ],
  };
}

/** Finds the entry that a file was imported as. A path that now holds another agent finds none. */
function importFinder(store: Store, id: string): (found: Found) => Entry | undefined {
  const live = store.live();
  const byKey = Map.groupBy(
    live.filter(({ source }) => source === id),
    ({ key }) => key,
  );
  // The same files imported again from another place, such as a fresh clone.
  const sameFile = new Map(
    live
      .filter(({ mode }) => mode === 'import')
      .map((entry) => [`${entry.imported_hash ?? entry.hash} ${entry.key}`, entry]),
  );
  return ({ file, hash, definition }) => {
    const earlier = byKey.get(file.key) ?? [];
    return (
      earlier.find((entry) => entry.hash === hash || entry.imported_hash === hash) ??
      earlier.find((entry) => entry.mode === 'import' && declaredName(entry, store) === definition.name) ??
      sameFile.get(`${hash} ${file.key}`)
    );
  };
}

function surveyImport(session: Session, from: string, scope: HomeScope, isTaken: (path: string) => boolean): Survey {
  const store = session.store(scope);
  // The id tells two folders of one name apart, without putting a path of this machine in a committed manifest.
  const id = `import:${basename(from)}${scope === 'user' ? `-${digest(from).slice(0, 4)}` : ''}`;
  const source = emptyState(collectionFolder({ id, kind: 'import', scope }, from), store);
  const listing = source.upstream.list(new Watch());
  const results = listing.files.filter(({ path }) => !isTaken(path)).map((file) => examine(file));
  const [entryOf, tombstoneOf] = [importFinder(store, id), tombstoneFinder(store, id, 'import')];
  return {
    candidates: results.filter(isFound).map((found) => {
      const entry = entryOf(found);
      if (!entry && tombstoneOf(found)) source.removed.add(found.file.key);
      return candidate(source, found, entry);
    }),
    passed: [...listing.skipped, ...results.filter((result): result is Passed => !isFound(result))],
  };
}

/** What Claude Code lists already is taken from its own source: an import would only make a second agent of each. */
function surveyFolder(session: Session, root: string, scope: HomeScope): Survey {
  const own = session.sources.filter(({ upstream }) => upstream.kind === 'claude');
  const { candidates, passed } = surveySources(own);
  const isBelow = (path: string): boolean =>
    isWithin(realOrSelf(path), root) || isWithin(realOrSelf(dirname(path)), root);
  const listed = {
    candidates: candidates.filter(({ found }) => isBelow(found.file.path)),
    passed: passed.filter(({ path }) => isBelow(path)),
  };
  const folders = own.map(({ upstream }) => realOrSelf(upstream.location));
  // Beside its agents, a configuration folder holds plugins, styles and memories that only look like agents.
  if (root === realOrSelf(session.place.config) || folders.some((folder) => isWithin(root, folder))) return listed;

  const ours = [...folders, ...session.stores.map(({ dir }) => realOrSelf(dir))];
  const targets = new Set(listed.candidates.map(({ found }) => realOrSelf(found.file.path)));
  const isTaken = (path: string): boolean =>
    ours.some((folder) => isWithin(path, folder)) || (targets.size > 0 && targets.has(realOrSelf(path)));
  const imported = surveyImport(session, root, scope, isTaken);
  return { candidates: [...listed.candidates, ...imported.candidates], passed: [...listed.passed, ...imported.passed] };
}

/** Finds what `init` could take, registered or not. It changes nothing. */
export function survey(session: Session, { project, from }: SurveyScope): Survey {
  const wellKnown = session.sources.filter(({ upstream }) =>
    ['claude', 'plugin', 'tool', 'workspace'].includes(upstream.kind),
  );
  if (project) session.store('project');
  if (from === undefined) return surveySources(wellKnown.filter(({ store }) => !project || store.scope === 'project'));
  try {
    const root = fs.realpathSync(from);
    if (!fs.statSync(root).isDirectory()) throw new RegistryError('it is not a folder');
    return surveyFolder(session, root, project ? 'project' : 'user');
  } catch (error) {
    throw new RegistryError(`${from}: ${causeOf(error)}`);
  }
}
