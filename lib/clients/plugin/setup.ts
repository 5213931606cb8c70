// Installs a plugin as one file of our own, in a folder that its client loads by itself. No config changes.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import type { Context } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readIfFile, removeEmptyFolders, writeAtomic } from '../../platform/files.ts';
import { bunArguments } from '../../platform/find-bun.js';
import { runtimePath } from '../../platform/runtime.ts';
import { installCommand } from '../../platform/shell.ts';
import { savedIndex } from '../../store/index/registry-index.ts';
import type { ClientSetup, Diagnosis, InstallJob } from '../client-setup.ts';
import { skillDir } from '../installs.ts';
import { PROTOCOL_VERSION } from './protocol.ts';

interface Plugin {
  id: string;
  title: string;
  /** The client's own folder, and the file's path below it. */
  folder(context: Context): string;
  file: string;
  /** What is bundled into that file. */
  source: string;
}

const FIRST_LINE = '// Written by the installer of Agent Registry, which replaces it at each upgrade.';

export const commandFor = (client: string, { bun, root }: Pick<InstallJob, 'bun' | 'root'>): string[] => [
  bun,
  ...bunArguments(root, 'hooks/other_client.js'),
  client,
];

/**
 * For `doctor`. It is a fault if the client would start anything but the user's install, as `isSaved` tells from the
 * command, or if that does not answer.
 */
export function startFault(
  { id, title }: Pick<Plugin, 'id' | 'title'>,
  context: Context,
  isSaved: (command: string[]) => boolean,
): Diagnosis | undefined {
  const command = commandFor(id, { bun: runtimePath(context), root: skillDir(context, 'user') });
  const [program = '', ...args] = command;
  const input = JSON.stringify({ cwd: context.cwd });
  const env = { ...context.env, AGENT_REGISTRY_DISABLE: '1' };
  if (isSaved(command) && String(spawnSync(program, args, { input, env, timeout: 10_000 }).stdout) === '{}') return;
  const message = `${title} cannot start Agent Registry, so nothing is suggested or hidden there`;
  return {
    check: 'client',
    status: 'error',
    message,
    remedy: `Run: ${installCommand(context.packageRoot)} --client ${id}`,
  };
}

export function skillsWarning({ title }: Pick<Plugin, 'title'>, context: Context): Diagnosis | undefined {
  if (savedIndex(context)?.header.settings.skills !== false) return undefined;
  const message = `The setting "skills" is off, so none is suggested or hidden in ${title}`;
  return { check: 'client', status: 'warning', message, remedy: 'Run: agent-registry config set skills true' };
}

export const isOnPath = (program: string, { env }: Context): boolean =>
  Bun.which(program, { PATH: env.PATH ?? '' }) !== null;

const headOf = (command: string[]): string =>
  `${FIRST_LINE}\n// Protocol ${PROTOCOL_VERSION}\nconst AGENT_REGISTRY_COMMAND = ${JSON.stringify(command)};\n`;

/** One file with no imports of ours, so that the client starts as usual even if the product is deleted. */
async function bundle({ id, source }: Plugin, job: InstallJob): Promise<string> {
  const { outputs } = await Bun.build({ entrypoints: [source], target: 'node', minify: { whitespace: true } });
  return headOf(commandFor(id, job)) + (await outputs[0]?.text());
}

export function pluginSetup(plugin: Plugin): ClientSetup {
  const { id, title, folder, file } = plugin;
  const pathIn = (context: Context): string => join(folder(context), file);
  const textIn = (context: Context): string | undefined => readIfFile(pathIn(context))?.toString();
  const isInstalled = (context: Context): boolean => textIn(context)?.startsWith(FIRST_LINE) === true;
  return {
    isPresent: (context) => fs.existsSync(folder(context)) || isOnPath(id, context),
    isInstalled,
    async install(job) {
      const { context, dryRun, say } = job;
      const [path, text] = [pathIn(context), await bundle(plugin, job)];
      if (fs.lstatSync(path, { throwIfNoEntry: false }) && !isInstalled(context))
        throw new RegistryError(`${path}: the installer did not write this file. Rename it, and install again.`);
      if (!dryRun && textIn(context) !== text) writeAtomic(path, text);
      say(`${dryRun ? 'Would install' : 'Installed'} the plugin for ${title}: ${path}`);
    },
    uninstall(context, dryRun) {
      if (!isInstalled(context)) return [];
      if (!dryRun) {
        fs.rmSync(pathIn(context));
        removeEmptyFolders(folder(context), file);
      }
      return [`${dryRun ? 'Would remove' : 'Removed'} ${pathIn(context)}`];
    },
    check(context): Diagnosis[] {
      const fault = startFault(plugin, context, (command) => textIn(context)?.startsWith(headOf(command)) === true);
      return [
        fault ??
          skillsWarning(plugin, context) ?? {
            check: 'client',
            status: 'ok',
            message: `${title} has the plugin, ${pathIn(context)}`,
          },
      ];
    },
  };
}
