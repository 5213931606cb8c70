import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../../platform/context.ts';
import { writeIfChanged } from '../../../platform/files.ts';
import { isRecent, versionOf } from '../../../platform/find-bun.js';
import { knownProjects } from '../../../store/state/known-projects.ts';
import type { HostSetup, InstallJob } from '../../client-setup.ts';
import { HOOKS, installedSkills, isSwitchedOff, RECEIPT, skillDir, switchPlugin } from '../../installs.ts';
import { checkClient, checkMod, checkPolicy, checkSkills, checkUnregistered } from './conversation-checks.ts';
import { checkHook } from './hook-check.ts';
import { hookProgram, relativeBun, setHookProgram, useHomeBun } from './hooks-file.ts';
import { checkInstall } from './install-checks.ts';
import { thisMachine } from './machine.ts';
import { managedLines } from './managed.ts';
import { hasOwnInstall, installRoots, ourPlugins } from './roots.ts';
import { removeTeamSetup, writeTeamSetup } from './team.ts';
import { consentPath } from './upkeep.ts';

/** The copies that the installer made in this user's projects. Git ignores them. */
function projectCopies(context: Context): string[] {
  return knownProjects(context)
    .flatMap((project) => installedSkills({ ...context, project }))
    .filter(({ scope, path }) => scope === 'project' && fs.existsSync(join(path, RECEIPT)))
    .map(({ path }) => path);
}

function installInProject({ context, root, dryRun, say }: InstallJob): void {
  const isSpare = hasOwnInstall(context);
  say(
    isSpare
      ? "Your own install serves this project. The project's copy is there for its CLI."
      : `Claude Code loads it once you trust this project, and only when started in ${context.project} itself.\n` +
          'Started in a subfolder, it hides and suggests nothing, unless you also install without --project.',
  );
  if (dryRun) return;
  useHomeBun(root, context);
  switchPlugin(root, !isSpare);
}

/** A marketplace may be the user's own clone, whose files are changed only if its hooks could not run otherwise. */
function completePlugin({ context, root, say }: InstallJob): void {
  const isClone = fs.existsSync(join(root, '.git'));
  const { file } = hookProgram(root, context);
  if (isClone && file && isRecent(versionOf(file))) return;
  useHomeBun(root, context);
  writeIfChanged(consentPath(root, context), '');
  if (isClone) say(`No Bun is on PATH, so ${join(root, HOOKS)} now names your own. Git will show that as a change.`);
}

async function install(job: InstallJob): Promise<void> {
  const { context, root, dryRun, say } = job;
  if (context.project && root === join(context.project, '.claude/skills/agent-registry')) return installInProject(job);
  if (dryRun) return;
  if (root === skillDir(context, 'user')) {
    useHomeBun(root, context);
    const [plugin] = ourPlugins(context);
    switchPlugin(root, !plugin?.isManaged);
    if (plugin?.isManaged) say(`Claude Code loads the administrator's install instead, from ${plugin.path}.`);
    else if (plugin) say(`You also have it from a marketplace. To keep one, run: claude plugin uninstall ${plugin.id}`);
  } else completePlugin(job);
  for (const copy of projectCopies(context)) switchPlugin(copy, false);
}

/** The user's copy may stay for other clients. The projects' copies take over. */
function uninstall(context: Context, dryRun: boolean): string[] {
  const own = skillDir(context, 'user');
  if (!dryRun) switchPlugin(own, false);
  const waiting = ourPlugins(context).length > 0 ? [] : projectCopies(context).filter(isSwitchedOff);
  for (const copy of dryRun ? [] : waiting) {
    useHomeBun(copy, context);
    switchPlugin(copy, true);
  }
  for (const { path } of ourPlugins(context).filter(({ isManaged }) => !isManaged && !dryRun))
    setHookProgram(path, 'bun');
  const plugins = ourPlugins(context).map(({ id, isManaged }) =>
    isManaged
      ? "The administrator's install stays, and Claude Code goes on loading it."
      : `The plugin is Claude Code's to remove: claude plugin uninstall ${id}`,
  );
  return fs.existsSync(own)
    ? [`Claude Code ${dryRun ? 'would no longer load' : 'no longer loads'} ${own}`, ...plugins]
    : plugins;
}

export const claudeSetup: HostSetup = {
  isPresent: ({ env }) => Bun.which('claude', { PATH: env.PATH }) !== null,
  isInstalled: (context) => installRoots(context).length > 0,
  install,
  uninstall,
  // One at a time, so that with `--fix` the hook is tried after what it rests on has been fixed.
  *check(context) {
    yield* checkInstall(context);
    const [root] = installRoots(context);
    if (root) yield checkHook(context, root);
    for (const check of [checkClient, checkMod, checkPolicy, checkUnregistered, checkSkills]) yield* check(context);
  },
  roots: installRoots,
  plugins: (context) => ourPlugins(context).map(({ id }) => id),
  machine: thisMachine,
  share: writeTeamSetup,
  unshare: removeTeamSetup,
  prepareManaged: (staged) => setHookProgram(staged, relativeBun(staged, staged)),
  managedLines,
};
