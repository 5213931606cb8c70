import fs from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { isSuggestible } from '../../agent/record.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import { cliCommand, shellQuote } from '../../platform/shell.ts';
import { savedIndex } from '../../store/index/registry-index.ts';
import { recordProject } from '../../store/state/known-projects.ts';
import { installDependencies, type Say } from './dependencies.ts';
import { asProject, type Install, installedSkills, runtimePath, skillDir } from './locations.ts';
import { placeSkill } from './place-skill.ts';
import { recordRuntime } from './runtime.ts';
import { hasDependencies } from './setup.ts';

export interface InstallOptions {
  project?: boolean;
  yes?: boolean;
  here?: boolean;
  uninstall?: boolean;
  'dry-run'?: boolean;
}

function runCli(root: string, args: string[], context: Context): number {
  const command = [
    process.execPath,
    `--cwd=${root}`,
    '--no-install',
    '--no-env-file',
    join(root, 'bin/cli.js'),
    ...args,
  ];
  return (
    Bun.spawnSync(command, {
      env: { ...context.env, AGENT_REGISTRY_CWD: context.cwd },
      stdio: ['inherit', 'inherit', 'inherit'],
    }).exitCode ?? 1
  );
}

function uninstall(context: Context, options: InstallOptions, say: Say): number {
  // A fresh clone has no dependencies, but the installed skill has.
  const roots = [context.packageRoot, ...installedSkills(context).map(({ path }) => path)];
  const root = roots.find((path) => fs.existsSync(join(path, 'lib/commands/uninstall.ts')) && hasDependencies(path));
  if (!root && !options['dry-run']) installDependencies(context.packageRoot, context.packageRoot, context.env, say);
  const flags = (['project', 'dry-run'] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  // Asking for --uninstall is consent enough where nobody can be asked again.
  return runCli(
    root ?? context.packageRoot,
    ['uninstall', ...flags, ...(options.yes || !isatty(0) ? ['--yes'] : [])],
    context,
  );
}

/** Read as text, since the dependencies may not be there yet. Such a plugin can run from any folder. */
function hasMarketplaceInstall(context: Context): boolean {
  return readIfFile(join(context.config, 'plugins/installed_plugins.json'))?.includes('"agent-registry@') ?? false;
}

function showHowToGoOn(root: string, context: Context, say: Say): void {
  const agents = savedIndex(context)?.agents().filter(isSuggestible) ?? [];
  const sample = agents[Math.floor(agents.length / 2)];
  const query = sample?.keywords.slice(0, 3).join(' ') || sample?.name;
  if (query) {
    say(`\nA search in your registry:\n$ agent-registry search ${shellQuote(query)} --top 3`);
    runCli(root, ['search', '--top', '3', '--', query], context);
  }
  say('\nStart a new Claude Code conversation, and suggestions arrive with your prompts. To run the CLI yourself:');
  say(`  ${cliCommand({ packageRoot: root })} --help`);
  say(`  export PATH=${shellQuote(join(root, 'bin'))}:"$PATH"   # then: agent-registry --help`);
}

/** What install.sh does once it has a Bun. Returns the exit status. */
export async function install(where: Context, options: InstallOptions, say: Say): Promise<number> {
  const context = options.project ? asProject(where) : where;
  if (options.uninstall) return uninstall(context, options, say);
  const running = installedSkills(context).find(({ path }) => realOrSelf(path) === realOrSelf(context.packageRoot));
  const scope = options.project ? 'project' : (options.here && running?.scope) || 'user';
  const target: Install = { scope, path: options.here ? context.packageRoot : skillDir(context, scope) };
  if (target.path.includes('?'))
    throw new RegistryError(
      `${target.path}: Bun cannot load code from a path with a "?". Set CLAUDE_CONFIG_DIR to a folder without one.`,
    );
  if (options['dry-run']) {
    say(
      `Would ${fs.existsSync(target.path) ? 'update' : 'install'} the skill in ${target.path}, and have its hooks run ${realOrSelf(process.execPath)}.`,
    );
    if (fs.existsSync(join(target.path, 'agents')))
      say('Any agents of yours in its agents/ folder would be taken into the registry first.');
    return options.yes && hasDependencies(context.packageRoot)
      ? runCli(context.packageRoot, ['init', '--all', '--dry-run'], context)
      : 0;
  }

  if (recordRuntime(context, process.execPath))
    say(`Bun came from the npm package "bun". The hooks get a private copy: ${runtimePath(context)}`);
  await placeSkill(context, target, say);
  if (options.here && !running && !hasMarketplaceInstall(context)) {
    say(`The CLI in ${target.path} is ready. To have Claude Code load it as a skill, run install.sh without --here.`);
    return 0;
  }
  say(`Installed the skill in ${target.path}`);
  if (scope === 'project') {
    recordProject(context);
    say('Claude Code loads it once you trust this project.');
  }

  const canAsk = isatty(0) && isatty(1);
  const status = runCli(
    target.path,
    options.yes ? ['init', '--all', '--yes'] : canAsk ? ['init'] : ['rebuild'],
    context,
  );
  if (!options.yes && !canAsk)
    say(
      'There is no terminal to ask on, so no agent was registered. "agent-registry init --all --yes" registers them all.',
    );
  showHowToGoOn(target.path, context, say);
  return status;
}
