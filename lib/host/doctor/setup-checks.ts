import fs from 'node:fs';
import { join } from 'node:path';
import { type Context, isSwitchedOn } from '../../platform/context.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { asObject, readObject } from '../../platform/json.ts';
import { shellQuote } from '../../platform/shell.ts';
import { claudeSettingsFiles } from '../../sources/claude-settings.ts';
import { activePlugins } from '../../sources/plugins.ts';
import { lastStart } from '../hooks/conversation.ts';
import { installedSkills, runtimePath } from '../install/locations.ts';
import { recordRuntime } from '../install/runtime.ts';
import { completeSetup, hasDependencies } from '../install/setup.ts';
import { EXECUTABLES, makeExecutable } from '../install/stage.ts';
import type { Diagnosis } from './diagnosis.ts';

const FIRST_WITH_MODS = '2.1.287';
const CLIENT_TIMEOUT_MS = 10_000;

const ourPlugins = (context: Context) => activePlugins(context).filter(({ id }) => id.startsWith('agent-registry@'));

/** The folders from which Claude Code would load us. */
export function installRoots(context: Context): string[] {
  return [...installedSkills(context), ...ourPlugins(context)].map(({ path }) => path);
}

export function checkBun(context: Context): Diagnosis[] {
  const path = runtimePath(context);
  if (statOrMissing(path))
    return [{ check: 'bun', status: 'ok', message: `Bun ${Bun.version}; the hooks start ${path}` }];
  const message = `${path} is missing, so the hooks find Bun only if it is on their PATH, which is often short`;
  return [
    {
      check: 'bun',
      status: 'warning',
      message,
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
  const roots = installRoots(context);
  const found = roots.map(checkRoot);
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
      `Keep one: run "${plugin ? `claude plugin uninstall ${plugin.id}` : 'agent-registry uninstall --project'}".`,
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

export function checkClient(context: Context): Diagnosis[] {
  const claude = Bun.which('claude', { PATH: context.env.PATH });
  const said = claude
    ? Bun.spawnSync([claude, '--version'], { env: context.env, timeout: CLIENT_TIMEOUT_MS }).stdout.toString()
    : '';
  const version = /\d+\.\d+\.\d+/.exec(said)?.[0];
  if (!version)
    return [
      {
        check: 'client',
        status: 'warning',
        message: 'No "claude" is on PATH, so its version is unknown',
        remedy: `See that yours is ${FIRST_WITH_MODS} or later.`,
      },
    ];
  if (Bun.semver.order(version, FIRST_WITH_MODS) >= 0)
    return [{ check: 'client', status: 'ok', message: `Claude Code ${version}` }];
  const message = `Claude Code ${version} has no mods, so copied agents stay listed`;
  return [
    {
      check: 'client',
      status: 'warning',
      message,
      remedy: 'Run "claude update", or save the context with "agent-registry init --move".',
    },
  ];
}

export function checkMod(context: Context): Diagnosis[] {
  const start = lastStart(context);
  if (start?.mod) return [{ check: 'mod', status: 'ok', message: 'The mod loaded in the latest conversation' }];
  if (!start)
    return [
      {
        check: 'mod',
        status: 'warning',
        message: 'No conversation has run the hooks yet, so the mod is untried',
        remedy: 'Start Claude Code, then run this again.',
      },
    ];
  const message = 'The mod did not load in the latest conversation, so copied agents stay listed';
  return [
    {
      check: 'mod',
      status: 'warning',
      message,
      remedy: 'Update Claude Code or ask your administrator to allow mods; or run "agent-registry init --move".',
    },
  ];
}
