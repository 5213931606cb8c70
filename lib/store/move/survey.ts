import fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { TOO_MANY_FILES } from '../../catalog/walk.ts';
import { collectionFolder } from '../../clients/collection.ts';
import { isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import { Fingerprint } from '../../platform/fingerprint.ts';
import { digest, type HomeScope } from '../../platform/paths.ts';
import { declaredName } from '../home/archive.ts';
import type { Home } from '../home/home.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { isParsed, type ParsedFile, parseFile, type SkippedFile } from '../home/parse-file.ts';
import { categoryOf, defaultCategory } from '../resolve/describe.ts';
import { emptyState, type SourceState } from '../sync/source-state.ts';
import { tombstoneFinder } from '../sync/sync.ts';
import type { Transaction } from '../transaction.ts';

export interface SurveyScope {
  /** Only the project's agents. With `from`, import into the project's home. */
  project: boolean;
  /** A folder to import, instead of the well-known places. */
  from?: string;
}

/** An agent file that `init` could take. */
export interface SurveyedFile {
  /** The same in every survey, so that a choice made in one applies in the next. */
  ref: string;
  name: string;
  category: string;
  /** Estimated, for the whole file. */
  parsed: ParsedFile;
  source: SourceState;
  /** Set when the registry already has it. */
  entry?: ManifestEntry;
  /** The user removed it from the registry, so "all" leaves it out. */
  removed: boolean;
}

export interface Survey {
  candidates: SurveyedFile[];
  /** Files that could not be read, or that are no agents. */
  passed: SkippedFile[];
}

function candidate(source: SourceState, parsed: ParsedFile, entry?: ManifestEntry): SurveyedFile {
  const { upstream } = source;
  const { key } = parsed.file;
  return {
    ref: `${upstream.scope}-${source.home.distance}/${upstream.id}/${key}`,
    name: upstream.namespace ? `${upstream.namespace}:${parsed.definition.name}` : parsed.definition.name,
    category: categoryOf(key, defaultCategory(upstream)),
    parsed,
    source,
    entry,
    removed: source.removed.has(key),
  };
}

function surveySources(sources: SourceState[]): Survey {
  const unreadable = sources.filter(({ upstream, unreachable }) => unreachable && fs.existsSync(upstream.location));
  return {
    candidates: sources.flatMap((source) => [
      ...[...source.originals].map(([entry, parsed]) => candidate(source, parsed, entry)),
      ...source.unregistered.map((parsed) => candidate(source, parsed)),
    ]),
    passed: [
      ...unreadable.map(({ upstream, unreachable = '' }) => ({ key: '', path: upstream.location, cause: unreachable })),
      ...sources.flatMap((source) => source.passed),
    ],
  };
}

/** Finds the entry that a file was imported as. A path that now holds another agent finds none. */
function importFinder(home: Home, id: string): (parsed: ParsedFile) => ManifestEntry | undefined {
  const live = home.live();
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
      earlier.find((entry) => entry.mode === 'import' && declaredName(entry, home) === definition.name) ??
      sameFile.get(`${hash} ${file.key}`)
    );
  };
}

function surveyImport(
  transaction: Transaction,
  from: string,
  scope: HomeScope,
  isTaken: (path: string) => boolean,
): Survey {
  const home = transaction.home(scope);
  // The id tells two folders of one name apart, without putting a path of this machine in a committed manifest.
  const id = `import:${basename(from)}${scope === 'user' ? `-${digest(from).slice(0, 4)}` : ''}`;
  const source = emptyState(collectionFolder({ id, kind: 'import', scope, isImport: true }, from), home);
  const listing = source.upstream.list(new Fingerprint());
  const results = listing.files
    .filter(({ path }) => !isTaken(path))
    .map((file) => parseFile(file, false, transaction.files));
  const [entryOf, tombstoneOf] = [importFinder(home, id), tombstoneFinder(home, id, 'import')];
  return {
    candidates: results.filter(isParsed).map((parsed) => {
      const entry = entryOf(parsed);
      if (!entry && tombstoneOf(parsed)) source.removed.add(parsed.file.key);
      return candidate(source, parsed, entry);
    }),
    passed: [...listing.skipped, ...results.filter((result): result is SkippedFile => !isParsed(result))],
  };
}

/** For `--from`. Files that Claude Code loads are registered as copies, since importing them would double each agent. */
function surveyFolder(transaction: Transaction, root: string, scope: HomeScope): Survey {
  const own = transaction.sources.filter(({ upstream }) => upstream.isAgentsFolder);
  const { candidates, passed } = surveySources(own);
  const isBelow = (path: string): boolean =>
    isWithin(realOrSelf(path), root) || isWithin(realOrSelf(dirname(path)), root);
  const listed = {
    candidates: candidates.filter(({ parsed }) => isBelow(parsed.file.path)),
    passed: passed.filter(({ path }) => isBelow(path)),
  };
  const folders = own.map(({ upstream }) => realOrSelf(upstream.location));
  // Beside its agents, a configuration folder holds plugins, styles and memories that only look like agents.
  if (root === realOrSelf(transaction.context.config) || folders.some((folder) => isWithin(root, folder)))
    return listed;

  const ours = [...folders, ...transaction.homes.map(({ dir }) => realOrSelf(dir))];
  const targets = new Set(listed.candidates.map(({ parsed }) => realOrSelf(parsed.file.path)));
  const isTaken = (path: string): boolean =>
    ours.some((folder) => isWithin(path, folder)) || (targets.size > 0 && targets.has(realOrSelf(path)));
  const imported = surveyImport(transaction, root, scope, isTaken);
  return { candidates: [...listed.candidates, ...imported.candidates], passed: [...listed.passed, ...imported.passed] };
}

function findFiles(transaction: Transaction, { project, from }: SurveyScope): Survey {
  const wellKnown = transaction.sources.filter(({ upstream }) => !upstream.isAdded);
  if (project) transaction.home('project');
  if (from === undefined) return surveySources(wellKnown.filter(({ home }) => !project || home.scope === 'project'));
  try {
    const root = fs.realpathSync(from);
    if (!fs.statSync(root).isDirectory()) throw new RegistryError('it is not a folder');
    return surveyFolder(transaction, root, project ? 'project' : 'user');
  } catch (error) {
    throw new RegistryError(`${from}: ${causeOf(error)}`);
  }
}

/** Finds what `init` could take, registered or not. It changes nothing, and refuses a folder past the limit. */
export function survey(transaction: Transaction, scope: SurveyScope): Survey {
  const found = findFiles(transaction, scope);
  const crowded = found.passed.find(({ cause }) => cause === TOO_MANY_FILES);
  if (crowded) throw new RegistryError(`${crowded.path}: ${crowded.cause}`);
  return found;
}
