import { causeOf } from '../../platform/errors.ts';
import { canWrite } from '../../platform/files.ts';
import type { Entry } from '../home/manifest.ts';
import { sum } from '../resolve/totals.ts';
import { mirror } from '../sync/sync.ts';
import type { Session } from '../transaction.ts';
import { findMentions, type Mention } from './mentions.ts';
import { beginMove, finishMoves } from './move.ts';
import { moveObjections } from './move-rules.ts';
import { type Candidate, type SurveyScope, survey } from './survey.ts';

export interface MigrationRequest extends SurveyScope {
  /** Everything, and from now on whatever appears; or these candidates, by `ref`. */
  selection: 'all' | Set<string>;
  move: boolean;
  /** Move even what git tracks, or what lies in a linked folder. */
  force: boolean;
}

export interface MigrationReport {
  added: { name: string; path: string; scope: string }[];
  /** Imported before, and different now. The earlier version is archived. */
  updated: string[];
  moved: string[];
  /** Asked to move, and only copied. */
  kept: { name: string; path: string; reason: string }[];
  already_registered: number;
  /** Removed by the user earlier, so that "all" does not mean them. */
  left_out: string[];
  skipped: { path: string; cause: string }[];
  /** Files that are no agents, such as READMEs. */
  ignored: string[];
  warnings: { path: string; cause: string }[];
  mentions: Mention[];
  failed: { path: string; cause: string }[];
  /** Estimated, for those of the chosen agents that Claude Code lists. */
  listing_tokens: number;
}

function take(chosen: Candidate[], report: MigrationReport): Map<Candidate, Entry> {
  const entries = new Map<Candidate, Entry>();
  for (const [source, group] of Map.groupBy(chosen, (candidate) => candidate.source)) {
    const { store, upstream } = source;
    const fresh = group.filter(({ entry }) => !entry);
    const added =
      upstream.kind === 'import'
        ? fresh.map(({ found }) =>
            store.add(
              {
                source: upstream.id,
                key: found.file.key,
                mode: 'import',
                format: found.format,
                imported_hash: found.hash,
              },
              found,
            ),
          )
        : mirror(
            source,
            fresh.map(({ found }) => found),
          );
    for (const [at, candidate] of fresh.entries()) {
      const { path } = candidate.found.file;
      entries.set(candidate, added[at] as Entry);
      report.added.push({ name: candidate.name, path, scope: store.scope });
      report.warnings.push(...candidate.found.definition.warnings.map((cause) => ({ path, cause })));
    }
    for (const candidate of group) {
      const { entry, found } = candidate;
      if (!entry) continue;
      entries.set(candidate, entry);
      const stored = store.contents.get(entry.path);
      if (entry.mode === 'copy' || stored?.hash === found.hash || entry.imported_hash === found.hash) {
        report.already_registered++;
        continue;
      }
      if (stored) store.keep(entry.path, stored);
      store.put(entry, found);
      entry.imported_hash = found.hash;
      report.updated.push(candidate.name);
    }
  }
  return entries;
}

function move(
  session: Session,
  entries: Map<Candidate, Entry>,
  force: boolean,
  report: MigrationReport,
  onFile?: () => void,
): void {
  const objection = moveObjections(session, force);
  const moving = new Map<Entry, string>();
  for (const [candidate, entry] of entries) {
    const { name, found, source } = candidate;
    const { path } = found.file;
    const reason = objection(candidate);
    if (reason) {
      report.kept.push({ name, path, reason });
      continue;
    }
    try {
      beginMove(entry, source.store, path, source.upstream.kind === 'import' ? source.upstream.root : undefined);
      moving.set(entry, name);
    } catch (error) {
      report.failed.push({ path, cause: `it was not moved: ${causeOf(error)}` });
    }
  }
  session.commit();
  for (const { entry, path, cause } of session.dryRun
    ? []
    : session.stores.flatMap((store) => finishMoves(store, session, onFile))) {
    if (entry.mode !== 'move') moving.delete(entry);
    report.failed.push({ path, cause });
  }
  report.moved = [...moving.values()];
  report.mentions = findMentions(session.place, report.moved);
}

/** Takes the chosen agents into their homes. Every copy is saved before any original is touched. */
export function migrate(session: Session, request: MigrationRequest, onFile?: () => void): MigrationReport {
  const { candidates, passed } = survey(session, request);
  const { selection } = request;
  const wanted = candidates.filter(({ ref, removed }) => (selection === 'all' ? !removed : selection.has(ref)));
  const locked = session.stores.find((store) => store.boundary && !canWrite(store.dir));
  const chosen = wanted.filter(({ source }) => source.store !== locked);
  const report: MigrationReport = {
    ...{ added: [], updated: [], moved: [], kept: [], already_registered: 0 },
    left_out: candidates.filter(({ removed }) => removed && selection === 'all').map(({ name }) => name),
    skipped: passed.filter(({ bystander }) => !bystander).map(({ path, cause }) => ({ path, cause })),
    ignored: passed.filter(({ bystander }) => bystander).map(({ path }) => path),
    ...{ warnings: [], mentions: [], failed: [] },
    listing_tokens: sum(chosen, ({ listingTokens }) => listingTokens),
  };
  if (session.projectFault && !request.from)
    report.failed.push({ path: session.place.project ?? '', cause: session.projectFault });
  if (locked && chosen.length < wanted.length)
    report.failed.push({ path: locked.dir, cause: "it cannot be written, so the project's agents stay as they are" });
  const entries = take(chosen, report);
  for (const store of selection === 'all' && !request.from ? session.stores : []) {
    // A project gets a home only when it has something to put there.
    const inScope = store.scope === 'user' ? !request.project : request.project || store.manifest.entries.length > 0;
    if (!inScope || store === locked || store.manifest.all) continue;
    store.manifest.all = true;
    store.touch();
  }
  session.commit(onFile);
  if (request.move) move(session, entries, request.force, report, onFile);
  return report;
}
