import fs from 'node:fs';
import { join } from 'node:path';
import { type Context, isSwitchedOn } from '../../../platform/context.ts';
import { isRecent, versionOf } from '../../../platform/find-bun.js';
import { asObject, readObject } from '../../../platform/json.ts';
import { cachedPackages, hasDependencies } from '../../../platform/package.ts';
import { installCommand } from '../../../platform/shell.ts';
import type { Diagnosis } from '../../client-setup.ts';
import { EXECUTABLES, HOOKS, installedSkills, MANIFEST, makeExecutable, switchPlugin } from '../../installs.ts';
import { claudeSettingsFiles } from '../places/settings.ts';
import { hookProgram, useHomeBun } from './hooks-file.ts';
import { installRoots, ourPlugins } from './roots.ts';

const FIX = 'Run "agent-registry doctor --fix".';

const finding =
  (status: Diagnosis['status']) =>
  (message: string, remedy?: string, fix?: () => void): Diagnosis => ({
    check: 'install',
    status,
    message,
    remedy,
    fix,
  });
const [ok, warning, error] = [finding('ok'), finding('warning'), finding('error')];

function checkRoot(root: string, context: Context): Diagnosis {
  if (![HOOKS, MANIFEST, ...EXECUTABLES].every((file) => fs.existsSync(join(root, file))))
    return error(
      `${root} is an older or incomplete skill, whose hooks do not load`,
      'Install again; that keeps your agents.',
    );
  if (!hasDependencies(root) && !cachedPackages(context.config, context.env))
    return error(`${root} has no dependencies installed`, `Run: ${installCommand(root)} --here`);
  if (process.platform !== 'win32' && EXECUTABLES.some((file) => !(fs.statSync(join(root, file)).mode & 0o100)))
    return error(`${root}/bin/agent-registry is not executable`, FIX, () => makeExecutable(root));
  const { name, file } = hookProgram(root, context);
  if (name && !(file && isRecent(versionOf(file))))
    return error(`${join(root, HOOKS)} starts "${name}", which is no recent Bun here`, FIX, () =>
      useHomeBun(root, context),
    );
  return ok(`Installed in ${root}`);
}

/** Claude Code loads one plugin of a name, and shows an error in /plugin for each other. */
function checkSpare(root: string, loaded: string, context: Context): Diagnosis {
  const message = `It is installed twice, so /plugin shows an error for one of ${loaded} and ${root}`;
  const plugin = ourPlugins(context).at(-1);
  const scope = installedSkills(context).find(({ path }) => path === root)?.scope;
  // A marketplace's plugin may be enabled in this project alone, so the user's skill gives way only to the administrator's.
  return scope === 'project' || plugin?.isManaged
    ? warning(message, `${FIX} That makes the second no plugin, and leaves its CLI.`, () => switchPlugin(root, false))
    : warning(message, `Keep one: run "claude plugin uninstall ${plugin?.id}".`);
}

function* checkSettings(path: string): Generator<Diagnosis> {
  const settings = readObject(path);
  if (JSON.stringify(settings.hooks ?? {}).includes('user_prompt_search'))
    yield warning(
      `${path} registers the prompt hook too, so it runs twice`,
      'Remove that entry; the skill registers its own hooks.',
    );
  if (settings.disableAllHooks === true) yield warning(`${path} switches hooks off`, 'Remove that setting.');
  if (settings.allowManagedHooksOnly === true && !settings.appendPlugins)
    yield warning(`${path} allows only the organisation's hooks`, "Ask for the administrator's install.");
  if (asObject(settings.enabledPlugins)['agent-registry@skills-dir'] === false)
    yield warning(`${path} disables the skill`, 'Run "claude plugin enable agent-registry@skills-dir".');
}

export function* checkInstall(context: Context): Generator<Diagnosis> {
  const [loaded, ...spares] = installRoots(context);
  if (loaded) {
    yield checkRoot(loaded, context);
    for (const root of spares) yield checkSpare(root, loaded, context);
  } else yield error('The skill is not installed, so no hook runs', `Run: ${installCommand(context.packageRoot)}`);
  for (const path of claudeSettingsFiles(context)) yield* checkSettings(path);
  if (isSwitchedOn(context.env.AGENT_REGISTRY_DISABLE))
    yield warning('AGENT_REGISTRY_DISABLE is set, so nothing is suggested or hidden', 'Unset it.');
}
