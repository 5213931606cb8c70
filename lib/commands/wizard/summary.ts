import { basename } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';
import { count, someOf } from '../../platform/text.ts';
import { type RegistryIndex, savedIndex } from '../../store/index/registry-index.ts';
import { updateUseInBackground } from '../../store/use/background.ts';
import { updateUse } from '../../store/use/update.ts';
import { did } from '../cli/change.ts';
import { atMost } from '../cli/style.ts';
import { type Overview, overviewOf } from '../stats/overview.ts';
import type { InitReport } from './apply-answers.ts';

const MOST_WARNINGS = 5;
const MOST_FILES = 30;
const MOST_REASONS = 12;
const READING_MS = 3000;

export const withPath = ({ path, cause }: { path: string; cause: string }): string => `${path}: ${cause}`;

/** Every skipped file is named with its cause, however many there are. */
export function warningLines({ skipped, failed, warnings }: InitReport): string[] {
  return [
    ...skipped.map((file) => `skipped ${withPath(file)}`),
    ...failed.map(withPath),
    ...atMost(warnings.map(withPath), MOST_WARNINGS),
  ];
}

export function skillsLine({ count: listed, unlisted }: InitReport['skills'], dryRun: boolean): string {
  const skills = count(listed, 'skill');
  return unlisted
    ? `${did(dryRun, 'Included', 'include')} ${skills}; "agent-registry config set skills false" undoes it.`
    : `${did(dryRun, 'Left', 'leave')} ${skills} as they are; "agent-registry config set skills true" includes them.`;
}

/** What a run changed, or would change. `itemize` names each new file. */
export function changeLines(report: InitReport, context: Context, dryRun: boolean, itemize = false): string[] {
  const { added, updated, moved, kept, skills, already_registered: already } = report;
  const lines = [...Map.groupBy(added, ({ scope }) => scope as HomeScope)].flatMap(([scope, group]) => [
    `${did(dryRun, 'Registered', 'register')} ${count(group.length, 'agent')} in ${homeDir(context, scope)}`,
    ...atMost(itemize ? group.map(({ name, path }) => `  ${name}  ${path}`) : [], MOST_FILES),
  ]);
  if (updated.length > 0)
    lines.push(
      `${did(dryRun, 'Updated', 'update')} ${count(updated.length, 'imported agent')}; earlier versions go to the archive.`,
    );
  if (moved.length > 0)
    lines.push(
      `${did(dryRun, 'Moved', 'move')} ${count(moved.length, 'agent')}; "agent-registry restore --all" puts them back.`,
    );
  const copied = [...Map.groupBy(kept, ({ reason }) => reason)].map(
    ([reason, group]) =>
      `${did(dryRun, 'Only copied', 'only copy')} ${someOf(group.map(({ name }) => name))}: ${reason}.`,
  );
  lines.push(...atMost(copied, MOST_REASONS));
  if (lines.length === 0)
    lines.push(
      already > 0
        ? `Nothing new: ${count(already, 'agent is', 'agents are')} already registered.`
        : 'No agents found to register.',
    );
  else if (already > 0 && moved.length === 0)
    lines.push(`${count(already, 'agent was', 'agents were')} already registered.`);
  return skills.changed && skills.count > 0 ? [...lines, skillsLine(skills, dryRun)] : lines;
}

/** What a run left alone, and what to do next. */
export function noteLines(report: InitReport): string[] {
  const { ignored, skipped, left_out: leftOut, duplicates } = report;
  const causes = skipped.map(({ path, cause }) => `${basename(path)} (${cause})`);
  const ignoredNames = [...new Set(ignored.map((path) => basename(path)))];
  return [
    leftOut.length > 0 &&
      `Left out, as you removed them: ${someOf(leftOut)}. "agent-registry restore NAME" brings one back.`,
    skipped.length > 0 && `Skipped ${count(skipped.length, 'file')}: ${someOf(causes, 3)}.`,
    ignored.length > 0 &&
      `Left ${count(ignored.length, 'file that is no agent', 'files that are no agents')}: ${someOf(ignoredNames, 5)}`,
    duplicates > 0 &&
      `Found ${count(duplicates, 'set')} of duplicates, by name or content. "agent-registry tidy" helps you choose.`,
  ].filter((line) => line !== false);
}

/** After a real run: what `stats` will show. A long history is read on in the background. */
export function firstLook(context: Context): { index: RegistryIndex; overview: Overview } | undefined {
  const history = updateUse(context, { withinMs: READING_MS });
  if (!history.isComplete) updateUseInBackground(context);
  const index = savedIndex(context);
  return index && { index, overview: overviewOf(index, context, history) };
}
