import fs from 'node:fs';
import { basename, join } from 'node:path';
import { causeOf, RegistryError } from '../agent/errors.ts';
import { estimateTokens } from '../agent/text.ts';
import { isWithin } from '../sources/boundary.ts';
import { claudeAgentsDir } from '../sources/claude.ts';
import { collectionFolder } from '../sources/folder.ts';
import { realOrSelf } from '../sources/place.ts';
import { Watch } from '../sources/watch.ts';
import { examine, type Found, isFound, type Passed } from './definitions.ts';
import { categoryOf, defaultCategory, estimateFileTokens, listedAs, listingLine } from './describe.ts';
import type { Entry } from './manifest.ts';
import { digest, type HomeScope } from './paths.ts';
import type { Session } from './session.ts';
import { emptyState, type SourceState } from './sync.ts';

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

function surveyImport(session: Session, from: string, scope: HomeScope): Survey {
  const store = session.store(scope);
  // The id tells two folders of one name apart, without putting a path of this machine in a committed manifest.
  const id = `import:${basename(from)}${scope === 'user' ? `-${digest(from).slice(0, 4)}` : ''}`;
  const source = emptyState(collectionFolder({ id, kind: 'import', scope }, from), store);
  const listing = source.upstream.list(new Watch());
  const homes = session.stores.map(({ dir }) => realOrSelf(dir));
  const results = listing.files
    .filter(({ path }) => !homes.some((home) => isWithin(path, home)))
    .map((file) => examine(file));
  const earlier = store.manifest.entries.filter((entry) => entry.source === id);
  const byKey = new Map(earlier.filter((entry) => !entry.archived).map((entry) => [entry.key, entry]));
  // The same files imported again from another place, such as a fresh clone.
  const sameFile = new Map(
    store
      .live()
      .filter(({ mode }) => mode === 'import')
      .map((entry) => [`${entry.hash} ${entry.key}`, entry]),
  );
  for (const entry of earlier) if (entry.archived && !byKey.has(entry.key)) source.removed.add(entry.key);
  return {
    candidates: results
      .filter(isFound)
      .map((found) =>
        candidate(source, found, byKey.get(found.file.key) ?? sameFile.get(`${found.hash} ${found.file.key}`)),
      ),
    passed: [...listing.skipped, ...results.filter((result): result is Passed => !isFound(result))],
  };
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
    // Claude Code lists these already, so an import would only make a second agent of each.
    const own = wellKnown.find(
      ({ upstream }) =>
        upstream.kind === 'claude' && isWithin(root, realOrSelf(claudeAgentsDir(session.place, upstream.scope))),
    );
    if (!own) return surveyImport(session, root, project ? 'project' : 'user');
    const all = surveySources([own]);
    const isBelow = (key: string): boolean => isWithin(join(realOrSelf(own.upstream.location), key), root);
    return {
      candidates: all.candidates.filter(({ found }) => isBelow(found.file.key)),
      passed: all.passed.filter(({ key }) => isBelow(key)),
    };
  } catch (error) {
    throw new RegistryError(`${from}: ${causeOf(error)}`);
  }
}
