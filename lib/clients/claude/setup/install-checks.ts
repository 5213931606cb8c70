import fs from 'node:fs';
import { join } from 'node:path';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { statOrMissing } from '../../../platform/fingerprint.ts';
import { trackedIn } from '../../../platform/git-files.ts';
import { asObject, readObject } from '../../../platform/json.ts';
import { completeSetup, hasDependencies } from '../../../platform/package.ts';
import { recordRuntime } from '../../../platform/runtime.ts';
import { shellQuote } from '../../../platform/shell.ts';
import { installedSkills, isCommitted, runtimePath, teamSetupDir } from '../../../setup/install/locations.ts';
import { EXECUTABLES, makeExecutable } from '../../../setup/install/stage.ts';
import type { Diagnosis } from '../../client-setup.ts';
import { activePlugins } from '../places/plugins.ts';
import { claudeSettingsFiles } from '../places/settings.ts';

const ourPlugins = (context: Context) => activePlugins(context).filter(({ id }) => id.startsWith('agent-registry@'));

/** The folders from which Claude Code could load us. A project's comes last, as it gives way to the user's own. */
export function installRoots(context: Context): string[] {
  const { user = [], project = [] } = Object.groupBy(installedSkills(context), ({ scope }) => scope);
  return [...user, ...ourPlugins(context), ...project].map(({ path }) => path);
}

/** The project's install, if it is in git and so not this user's to remove. */
function teamInstall(context: Context): string | undefined {
  const install = installedSkills(context).find(({ scope }) => scope === 'project');
  const isShared =
    install && (isCommitted(install, context) || trackedIn(teamSetupDir(install.path), context.env).has('install.sh'));
  return isShared ? install.path : undefined;
}

function versionOfBun(path: string): string | undefined {
  try {
    const { success, stdout } = Bun.spawnSync([path, '--version'], { env: {} });
    return success ? String(stdout).trim() : undefined;
  } catch {
    return undefined;
  }
}

export function checkBun(context: Context): Diagnosis[] {
  const path = runtimePath(context);
  const version = versionOfBun(path);
  if (version) return [{ check: 'bun', status: 'ok', message: `Bun ${version}; the hooks start ${path}` }];
  const fault = statOrMissing(path) ? 'does not run on this machine' : 'is missing';
  return [
    {
      check: 'bun',
      status: 'warning',
      message: `${path} ${fault}, so the hooks find Bun only if it is on their PATH, which is often short`,
      remedy: 'Run "agent-registry doctor --fix".',
      fix: () => recordRuntime(context, process.execPath),
    },
  ];
}

function checkRoot(root: string): Diagnosis {
  const problem = (message: string, remedy: string, fix?: () => void): Diagnosis => ({
    check: 'install',
    status: 'error',
    message,
    remedy,
    fix,
  });
  if (
    !['hooks/hooks.json', '.claude-plugin/plugin.json', ...EXECUTABLES].every((file) => fs.existsSync(join(root, file)))
  ) {
    return problem(
      `${root} is an older or incomplete skill, whose hooks do not load`,
      'Run ./install.sh again; it keeps your agents.',
    );
  }
  if (!hasDependencies(root)) return problem(`${root} has no dependencies installed`, `Run: ${completeSetup(root)}`);
  if (EXECUTABLES.some((file) => !(fs.statSync(join(root, file)).mode & 0o100))) {
    return problem(`${root}/bin/agent-registry is not executable`, 'Run "agent-registry doctor --fix".', () =>
      makeExecutable(root),
    );
  }
  return { check: 'install', status: 'ok', message: `Installed in ${root}` };
}

export function checkInstall(context: Context): Diagnosis[] {
  const all = installRoots(context);
  const unused = all.length > 1 ? teamInstall(context) : undefined;
  const roots = all.filter((root) => root !== unused);
  const found = roots.map(checkRoot);
  if (unused)
    found.push({
      check: 'install',
      status: 'ok',
      message: `Your own install loads instead of the team's in ${unused}`,
    });
  const warn = (message: string, remedy: string): number =>
    found.push({ check: 'install', status: 'warning', message, remedy });
  if (roots.length === 0) {
    const remedy = `Run: bash ${shellQuote(join(context.packageRoot, 'install.sh'))}`;
    found.push({ check: 'install', status: 'error', message: 'The skill is not installed, so no hook runs', remedy });
  }
  if (roots.length > 1) {
    const [plugin] = ourPlugins(context);
    warn(
      `It is installed twice, and only one copy loads: ${roots.join(' and ')}`,
      plugin
        ? `Keep one: run "claude plugin uninstall ${plugin.id}".`
        : `Commit ${teamSetupDir(roots[1] ?? '')} if the second is for your team. If not, run "agent-registry uninstall --project".`,
    );
  }
  for (const path of claudeSettingsFiles(context)) {
    const settings = readObject(path);
    if (JSON.stringify(settings.hooks ?? {}).includes('user_prompt_search'))
      warn(
        `${path} registers the prompt hook too, so it runs twice`,
        'Remove that entry; the skill registers its own hooks.',
      );
    if (settings.disableAllHooks === true || settings.allowManagedHooksOnly === true)
      warn(`${path} switches hooks off`, 'Remove that setting, or run "agent-registry restore --all".');
    if (asObject(settings.enabledPlugins)['agent-registry@skills-dir'] === false)
      warn(`${path} disables the skill`, 'Run "claude plugin enable agent-registry@skills-dir".');
  }
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE))
    warn('AGENT_REGISTRY_DISABLE is set, so nothing is suggested or hidden', 'Unset it.');
  return found;
}
