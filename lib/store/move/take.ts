import { RegistryError } from '../../platform/errors.ts';
import { canWrite } from '../../platform/files.ts';
import type { ManifestEntry } from '../home/manifest.ts';
import { mirror } from '../sync/sync.ts';
import type { Transaction } from '../transaction.ts';
import { type MoveReport, moveAgents } from './move.ts';
import { type SurveyedFile, type SurveyScope, survey } from './survey.ts';

export interface TakeRequest extends SurveyScope {
  /** Everything, and from now on whatever appears; or these candidates, by `ref`. */
  selection: 'all' | Set<string>;
  move: boolean;
  /** Move even what git tracks, or what lies in a linked folder. */
  force: boolean;
}

export interface TakeReport extends MoveReport {
  added: { name: string; path: string; scope: string }[];
  /** Imported before, and different now. The earlier version is archived. */
  updated: string[];
  already_registered: number;
  /** The user removed these earlier, so "all" leaves them out. */
  left_out: string[];
  skipped: { path: string; cause: string }[];
  /** Files that are no agents, such as READMEs. */
  ignored: string[];
  warnings: { path: string; cause: string }[];
  /** Always empty, since an agent that another file names can move like any other. */
  mentions: never[];
}

/** Registers the chosen files, and updates the imports that have changed. Returns each file's entry. */
function take(chosen: SurveyedFile[], report: TakeReport): Map<SurveyedFile, ManifestEntry> {
  const entries = new Map<SurveyedFile, ManifestEntry>();
  for (const [source, group] of Map.groupBy(chosen, (candidate) => candidate.source)) {
    const { home, upstream } = source;
    const fresh = group.filter(({ entry }) => !entry);
    const added = upstream.isImport
      ? fresh.map(({ parsed }) =>
          home.add(
            {
              source: upstream.id,
              key: parsed.file.key,
              mode: 'import',
              format: parsed.format,
              imported_hash: parsed.hash,
            },
            parsed,
          ),
        )
      : mirror(
          source,
          fresh.map(({ parsed }) => parsed),
        );
    const taken = new Set(fresh.map(({ parsed }) => parsed));
    source.unregistered = source.unregistered.filter((parsed) => !taken.has(parsed));
    for (const [at, candidate] of fresh.entries()) {
      const { path } = candidate.parsed.file;
      entries.set(candidate, added[at] as ManifestEntry);
      report.added.push({ name: candidate.name, path, scope: home.scope });
      report.warnings.push(...candidate.parsed.definition.warnings.map((cause) => ({ path, cause })));
    }
    for (const candidate of group) {
      const { entry, parsed } = candidate;
      if (!entry) continue;
      entries.set(candidate, entry);
      const stored = home.contents.get(entry);
      if (entry.mode === 'copy' || stored?.hash === parsed.hash || entry.imported_hash === parsed.hash) {
        report.already_registered++;
        continue;
      }
      if (stored) home.keep(entry.path, stored);
      home.put(entry, parsed);
      entry.imported_hash = parsed.hash;
      report.updated.push(candidate.name);
    }
  }
  return entries;
}

/** Takes the chosen agents into their homes. Every copy is saved before any original is touched. */
export function takeAgents(
  transaction: Transaction,
  request: TakeRequest,
  onFile?: () => void,
): { report: TakeReport; entries: Map<SurveyedFile, ManifestEntry> } {
  // A move relies on links, file modes and flushing, which have never been tested there.
  if (request.move && process.platform === 'win32')
    throw new RegistryError(
      '--move is not available on Windows, so nothing was changed. Leave it out to copy instead.',
    );
  const { candidates, passed } = survey(transaction, request);
  const { selection } = request;
  const wanted = candidates.filter(({ ref, removed }) => (selection === 'all' ? !removed : selection.has(ref)));
  const locked = transaction.homes.find((home) => home.boundary && !canWrite(home.dir));
  const chosen = wanted.filter(({ source }) => source.home !== locked);
  const report: TakeReport = {
    ...{ added: [], updated: [], moved: [], kept: [], already_registered: 0 },
    left_out: candidates.filter(({ removed }) => removed && selection === 'all').map(({ name }) => name),
    skipped: passed.filter(({ bystander }) => !bystander).map(({ path, cause }) => ({ path, cause })),
    ignored: passed.filter(({ bystander }) => bystander).map(({ path }) => path),
    ...{ warnings: [], mentions: [], failed: [] },
  };
  if (transaction.projectFault && !request.from)
    report.failed.push({ path: transaction.context.project ?? '', cause: transaction.projectFault });
  if (locked && chosen.length < wanted.length)
    report.failed.push({ path: locked.dir, cause: "it cannot be written, so the project's agents stay as they are" });
  const entries = take(chosen, report);
  for (const home of selection === 'all' && !request.from ? transaction.homes : []) {
    // A project gets a home only when it has something to put there.
    const inScope = home.scope === 'user' ? !request.project : request.project || home.manifest.entries.length > 0;
    if (!inScope || home === locked || home.manifest.all) continue;
    home.manifest.all = true;
  }
  transaction.commit(onFile);
  const moves = request.move ? moveAgents(transaction, entries, request.force, onFile) : undefined;
  return { report: { ...report, ...moves, failed: [...report.failed, ...(moves?.failed ?? [])] }, entries };
}
