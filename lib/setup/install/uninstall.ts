import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { installedSkills, skillDir, teamSetupDir } from '../../clients/installs.ts';
import { clientSetups, hostSetup } from '../../clients/setups.ts';
import type { Context } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { trackedAmong } from '../../platform/git-files.ts';
import { withLock } from '../../platform/lock.ts';
import { cachePath, homeDir } from '../../platform/paths.ts';
import { runtimePath } from '../../platform/runtime.ts';
import type { Home } from '../../store/home/home.ts';
import { hasLocalHome } from '../../store/home/local-homes.ts';
import { releaseHome } from '../../store/move/release.ts';
import type { RestoreReport } from '../../store/move/restore.ts';
import { openTransaction } from '../../store/open.ts';
import { knownProjects } from '../../store/state/known-projects.ts';
import type { Transaction } from '../../store/transaction.ts';
import { rescueSkill } from './adopt.ts';

export interface UninstallRequest {
  /** Only the project's install, and with it what the team committed. */
  project: boolean;
  /** Only these clients. The product goes too if it serves no other. */
  clients?: string[];
  dryRun: boolean;
}

export interface UninstallReport extends Pick<RestoreReport, 'restored' | 'failed'> {
  removed: string[];
  /** Agents with no other place to go, by the folder where they stay. */
  remaining: { folder: string; agents: number }[];
  /** Agents whose originals were deleted, by the archive that has their only copies. */
  archived: { folder: string; agents: number }[];
  /** Where files from the skill's folder that were not ours are kept. */
  kept: string[];
  /** Marketplace installs, which only the client can remove. */
  plugins: string[];
  /** Projects with a skill of their own, which keep it, and Bun for it. */
  other_installs: string[];
  /** Projects that are no longer where they were, so that nothing in them could be restored. */
  missing_projects: string[];
  /** What became of each client's set-up, and of the team's files. */
  notes: string[];
}

const isTracked = (file: string, { env }: Context): boolean =>
  fs.existsSync(file) && trackedAmong([file], env).size > 0;

/** Gives a home's moved agents back, and takes away the files that it generated. */
function release(transaction: Transaction, home: Home, privateOnly: boolean, report: UninstallReport): void {
  const { restored, failed, removed, remaining, archived } = releaseHome(transaction, home, { privateOnly });
  report.restored.push(...restored);
  report.failed.push(...failed);
  report.removed.push(...removed);
  report.remaining.push(...remaining);
  report.archived.push(...archived);
}

/** Releases the user's home and those of their projects, or with `--project` this project's alone. */
function releaseHomes(here: Transaction, others: string[], request: UninstallRequest, report: UninstallReport): void {
  const releaseOne = (transaction: Transaction, home: Home): void => {
    const isTeams = home.scope === 'project' && isTracked(join(home.dir, 'manifest.json'), transaction.context);
    release(transaction, home, isTeams && !request.project, report);
  };
  for (const home of here.homes.filter(({ distance }) => distance === 0))
    if (home.scope === 'project' || !request.project) releaseOne(here, home);
  for (const project of request.project ? [] : others) {
    const context = { ...here.context, project };
    const hasHome = fs.existsSync(homeDir(context, 'project')) || hasLocalHome(project, here.context);
    if (!fs.existsSync(project)) report.missing_projects.push(project);
    else if (hasHome && !report.other_installs.includes(project)) {
      try {
        const transaction = openTransaction(context, { dryRun: request.dryRun, mayWriteProject: true });
        releaseOne(transaction, transaction.home('project'));
      } catch (error) {
        report.failed.push({ path: project, cause: describeError(error) });
      }
    }
  }
}

/** The folder that a team commits goes with `--project`, or while nobody has committed it. */
function removeTeamFolder(context: Context, request: UninstallRequest, report: UninstallReport): void {
  const skill = skillDir(context, 'project');
  const folder = teamSetupDir(skill);
  if (!fs.existsSync(folder)) return;
  if (!request.project && isTracked(join(folder, 'install.sh'), context))
    report.notes.push(`${folder} is the team's, and stays. "uninstall --project" removes it.`);
  else {
    if (!request.dryRun) hostSetup().unshare(skill);
    report.removed.push(folder);
  }
}

function remove(paths: string[], context: Context, { dryRun }: UninstallRequest, report: UninstallReport): void {
  for (const path of paths.filter((item) => fs.lstatSync(item, { throwIfNoEntry: false }))) {
    if (process.platform === 'win32' && path === dirname(runtimePath(context))) {
      report.notes.push(`Windows cannot delete a running program, so delete ${path} yourself.`);
      continue;
    }
    // Nor can Windows delete the folder that a process is in.
    if (!dryRun && process.cwd() === path) process.chdir(context.userDir);
    if (!dryRun) fs.rmSync(path, { recursive: true, force: true });
    report.removed.push(path);
  }
}

function run(context: Context, request: UninstallRequest): UninstallReport {
  const { project: projectOnly, dryRun } = request;
  const report: UninstallReport = {
    ...{ restored: [], failed: [], removed: [], remaining: [], archived: [], kept: [], plugins: [] },
    ...{ other_installs: [], missing_projects: [], notes: [] },
  };
  const served = projectOnly ? [] : clientSetups().filter(({ setup }) => setup.isInstalled(context));
  const leaving = served.filter(({ name }) => request.clients?.includes(name) ?? true);
  const leaveClients = (): number =>
    report.notes.push(...leaving.flatMap(({ setup }) => setup.uninstall(context, dryRun)));
  if (leaving.length < served.length) {
    leaveClients();
    return report;
  }

  const known = knownProjects(context);
  const others = known.filter((project) => project !== context.project);
  const hasSkill = (project: string): boolean =>
    installedSkills({ ...context, project }).some(({ scope }) => scope === 'project');
  report.other_installs = others.filter(hasSkill);
  const going = installedSkills(context).filter(({ scope, path }) =>
    scope === 'user' ? !projectOnly : projectOnly || !isTracked(join(path, 'package.json'), context),
  );
  const here = openTransaction(context, { dryRun, mayWriteProject: true });
  // A stranger's project holds nothing that this user moved, so its faults do not matter here.
  const isUsed = known.includes(context.project ?? '') || going.some(({ scope }) => scope === 'project');
  if (here.projectFault && isUsed) report.failed.push({ path: context.project ?? '', cause: here.projectFault });
  releaseHomes(here, others, request, report);
  // The CLI is what can still put that agent back.
  if (report.failed.length > 0) return report;

  for (const skill of going) report.kept.push(...[rescueSkill(here, skill).kept_in ?? []].flat());
  report.plugins = hostSetup().plugins(context);
  leaveClients();
  if (context.project && (isUsed || projectOnly)) removeTeamFolder(context, request, report);
  const isLast = !projectOnly && report.other_installs.length === 0;
  const shared = isLast ? [dirname(runtimePath(context)), dirname(cachePath(context))] : [];
  remove([...going.map(({ path }) => path), ...shared], context, request, report);
  return report;
}

/** Puts moved agents back, then takes away the skill and what it set up. The homes stay. */
export function uninstall(context: Context, request: UninstallRequest): UninstallReport {
  return request.dryRun ? run(context, request) : withLock(context, () => run(context, request));
}
