import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { activePlugins } from '../../clients/claude/places/plugins.ts';
import { removeTeamSetup } from '../../clients/claude/setup/team.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { withLock } from '../../platform/lock.ts';
import { cachePath, homeDir } from '../../platform/paths.ts';
import { hasLocalHome } from '../../store/home/local-homes.ts';
import { removePins } from '../../store/move/pins.ts';
import { hasVanished, type RestoreReport, restoreAgents } from '../../store/move/restore.ts';
import { openTransaction } from '../../store/open.ts';
import { knownProjects } from '../../store/state/known-projects.ts';
import { updateProjectFiles } from '../../store/transact.ts';
import { rescueSkill } from './adopt.ts';
import { installedSkills, runtimePath, teamSetupDir } from './locations.ts';

export interface UninstallReport extends Pick<RestoreReport, 'restored' | 'failed'> {
  removed: string[];
  /** Agents with no other place to go, by the folder where they stay. */
  remaining: { folder: string; agents: number }[];
  /** Agents whose originals were deleted, by the archive that has their only copies. */
  archived: { folder: string; agents: number }[];
  /** Where files from the skill's folder that were not ours are kept. */
  kept: string[];
  /** Marketplace installs, which only Claude Code can remove. */
  plugins: string[];
  /** Projects with a skill of their own, which keep it, and Bun for it. */
  other_installs: string[];
  /** Projects that are no longer where they were, so that nothing in them could be restored. */
  missing_projects: string[];
}

function run(context: Context, projectOnly: boolean, dryRun: boolean): UninstallReport {
  const known = knownProjects(context);
  const others = known.filter((project) => project !== context.project);
  const hasSkill = (project: string): boolean =>
    installedSkills({ ...context, project }).some(({ scope }) => scope === 'project');
  const hasHome = (project: string): boolean =>
    fs.existsSync(homeDir({ ...context, project }, 'project')) ||
    (fs.existsSync(project) && hasLocalHome(project, context));
  const report: UninstallReport = {
    ...{ restored: [], failed: [], removed: [], remaining: [], archived: [], kept: [], plugins: [] },
    other_installs: others.filter(hasSkill),
    missing_projects: projectOnly ? [] : others.filter((project) => !fs.existsSync(project)),
  };
  const skills = installedSkills(context);
  const going = skills.filter(({ scope }) => !projectOnly || scope === 'project');
  const isLast = going.length === skills.length;
  const options = { dryRun, mayWriteProject: true };
  const here = openTransaction(context, options);
  // A stranger's project holds nothing that this user moved, so its faults do not matter here.
  const isUsed = known.includes(context.project ?? '') || going.some(({ scope }) => scope === 'project');
  if (here.projectFault && isUsed) report.failed.push({ path: context.project ?? '', cause: here.projectFault });

  // With the skill gone, an agent moved in another project would be out of reach too.
  const homes = here.homes
    .filter(({ scope, distance }) => distance === 0 && (isLast || scope === 'project'))
    .map((home) => ({ transaction: here, home }));
  for (const project of projectOnly ? [] : others) {
    if (report.other_installs.includes(project) || !hasHome(project)) continue;
    try {
      const transaction = openTransaction({ ...context, project }, options);
      homes.push({ transaction, home: transaction.home('project') });
    } catch (error) {
      report.failed.push({ path: project, cause: describeError(error) });
    }
  }
  for (const { transaction, home } of homes) {
    const { restored, failed } = restoreAgents(transaction, {
      names: [],
      all: true,
      archived: false,
      home,
    });
    updateProjectFiles(transaction);
    report.restored.push(...restored);
    report.failed.push(...failed);
  }
  // The skill is what still runs an agent that could not go back.
  if (report.failed.length > 0) return report;

  for (const skill of going) report.kept.push(...[rescueSkill(here, skill).kept_in ?? []].flat());
  for (const { transaction, home } of homes) {
    report.removed.push(...removePins(home, transaction));
    const staying = home
      .live()
      .filter(({ mode, original }) => mode === 'import' || mode === 'runtime' || original?.folder);
    const archived = home.manifest.entries.filter(hasVanished).length;
    if (archived > 0) report.archived.push({ folder: home.local('archive'), agents: archived });
    for (const [dir, { length }] of Map.groupBy(staying, ({ shared }) => (shared ? home.dir : home.localDir)))
      report.remaining.push({ folder: join(dir, 'agents'), agents: length });
  }
  const ours =
    isLast && !projectOnly && report.other_installs.length === 0
      ? [dirname(runtimePath(context)), dirname(cachePath(context))]
      : [];
  for (const path of [...going.map((skill) => skill.path), ...ours.filter((item) => fs.existsSync(item))]) {
    if (!dryRun) fs.rmSync(path, { recursive: true, force: true });
    report.removed.push(path);
  }
  for (const { path } of going.filter(({ scope, path }) => scope === 'project' && fs.existsSync(teamSetupDir(path)))) {
    if (!dryRun) removeTeamSetup(path);
    report.removed.push(teamSetupDir(path));
  }
  report.plugins = activePlugins(context)
    .map(({ id }) => id)
    .filter((id) => id.startsWith('agent-registry@'));
  return report;
}

/** Puts moved agents back, then takes away the skill and what it set up. The homes stay. */
export function uninstall(context: Context, projectOnly: boolean, dryRun: boolean): UninstallReport {
  return dryRun ? run(context, projectOnly, true) : withLock(context, () => run(context, projectOnly, false));
}
