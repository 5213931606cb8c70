import { basename } from 'node:path';
import { HANDFUL } from '../../clients/claude/listing/plan.ts';
import { estimateSavings } from '../../clients/claude/listing/savings.ts';
import { savingsLine } from '../../clients/claude/listing/status.ts';
import { installedSkills } from '../../clients/installs.ts';
import { hostSetup } from '../../clients/setups.ts';
import type { Context } from '../../platform/context.ts';
import { type HomeScope, homeDir } from '../../platform/paths.ts';
import { count, someOf } from '../../platform/text.ts';
import { savedIndex } from '../../store/index/registry-index.ts';
import { did } from '../cli/change.ts';
import { atMost, figure } from '../cli/style.ts';
import type { InitReport } from './apply-answers.ts';

const MOST_WARNINGS = 5;
const MOST_FILES = 30;
const MOST_REASONS = 12;

/** docs/moving.md has the whole list. */
export const MOVE_GAIN = 'saves context without mods too, and ends the start-up warning about long descriptions';
export const MOVE_COST =
  '"claude --agent", @ completion and colours are lost, hook scripts see a prefixed name, and some workflows and subagents miss a moved agent';

export const withPath = ({ path, cause }: { path: string; cause: string }): string => `${path}: ${cause}`;

/** Why Claude Code would not always reach a moved agent, which runs only where the registry loads. */
export function reachWarning(context: Context): string | undefined {
  const roots = hostSetup().roots(context);
  if (roots.length === 0)
    return 'The skill is not installed, so Claude Code cannot reach moved agents until you run ./install.sh';
  const own = installedSkills(context).find(({ scope }) => scope === 'project');
  return own && roots.length === 1
    ? `The skill is installed for this project only. It loads when Claude Code starts in ${context.project} itself, so moved agents are not found in a subfolder or another project. Copy them, or run ./install.sh without --project.`
    : undefined;
}

/** Every skipped file is named with its cause, however many there are. */
export function warningLines({ skipped, failed, warnings }: InitReport): string[] {
  return [
    ...skipped.map((file) => `skipped ${withPath(file)}`),
    ...failed.map(withPath),
    ...atMost(warnings.map(withPath), MOST_WARNINGS),
  ];
}

export function skillsLine(
  { count: listed, listing_tokens: tokens, unlisted }: InitReport['skills'],
  dryRun: boolean,
): string {
  const skills = count(listed, 'skill');
  if (unlisted && listed <= HANDFUL)
    return `${did(dryRun, 'Turned', 'turn')} on suggestions for ${skills}. Up to ${HANDFUL} skills are too few to unlist.`;
  return unlisted
    ? `${did(dryRun, 'Unlisted', 'unlist')} ${skills} (an estimated ${figure(tokens)} tokens a request); "agent-registry config set skills false" undoes it.`
    : `${did(dryRun, 'Left', 'leave')} ${skills} listed; "agent-registry config set skills true" unlists them.`;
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

/** What a run left alone, what the listing costs, and what to do next. */
export function noteLines(report: InitReport): string[] {
  const { added, moved, ignored, skipped, left_out: leftOut, duplicates, listing_tokens: tokens } = report;
  const causes = skipped.map(({ path, cause }) => `${basename(path)} (${cause})`);
  const ignoredNames = [...new Set(ignored.map((path) => basename(path)))];
  return [
    leftOut.length > 0 &&
      `Left out, as you removed them: ${someOf(leftOut)}. "agent-registry restore NAME" brings one back.`,
    skipped.length > 0 && `Skipped ${count(skipped.length, 'file')}: ${someOf(causes, 3)}.`,
    ignored.length > 0 &&
      `Left ${count(ignored.length, 'file that is no agent', 'files that are no agents')}: ${someOf(ignoredNames, 5)}`,
    tokens > 0 &&
      added.length + moved.length > 0 &&
      `Claude Code's listing of these agents costs an estimated ${figure(tokens)} tokens a request.`,
    duplicates > 0 &&
      `Found ${count(duplicates, 'set')} of duplicates, by name or content. "agent-registry tidy" helps you choose.`,
  ].filter((line) => line !== false);
}

/** After a real run: the saving that `stats` and the start of a conversation will show. */
export function savingLines(context: Context): string[] {
  const index = savedIndex(context);
  const line = index && savingsLine(estimateSavings(index, context));
  return line ? [`In all: ${line} "agent-registry stats" has the details.`] : [];
}
