import fs from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import type { Agent } from '../../catalog/record.ts';
import { writeTeamSetup } from '../../clients/claude/setup/team.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readIfFile } from '../../platform/files.ts';
import { hasDependencies } from '../../platform/package.ts';
import { recordRuntime } from '../../platform/runtime.ts';
import { shellQuote } from '../../platform/shell.ts';
import { recordProject } from '../../store/state/known-projects.ts';
import { installDependencies, type Say } from './dependencies.ts';
import { asProject, type Install, installedSkills, isCommitted, runtimePath, skillDir } from './locations.ts';
import { closingLines, placedLine, projectLines, teamLine, unaskedLine, versionIn } from './messages.ts';
import { placeSkill } from './place-skill.ts';
import { askCli, runCli } from './run-cli.ts';

export interface InstallOptions {
  project?: boolean;
  yes?: boolean;
  here?: boolean;
  join?: boolean;
  uninstall?: boolean;
  'dry-run'?: boolean;
}

function uninstall(context: Context, options: InstallOptions, say: Say): number {
  // A fresh clone has no dependencies, but the installed skill has.
  const roots = [context.packageRoot, ...installedSkills(context).map(({ path }) => path)];
  const root = roots.find((path) => fs.existsSync(join(path, 'lib/commands/uninstall.ts')) && hasDependencies(path));
  if (!root && !options['dry-run']) installDependencies(context.packageRoot, context.packageRoot, context.env, say);
  const flags = (['project', 'dry-run'] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  // Without a terminal nobody can confirm, and --uninstall is clear enough.
  const consent = options.yes || !isatty(0) ? ['--yes'] : [];
  return runCli(root ?? context.packageRoot, ['uninstall', ...flags, ...consent], context);
}

/** A marketplace's plugin can run from any folder. The file is searched as text, as its parser may not be installed yet. */
function hasMarketplaceInstall(context: Context): boolean {
  return readIfFile(join(context.config, 'plugins/installed_plugins.json'))?.includes('"agent-registry@') ?? false;
}

function preview(target: Install, context: Context, options: InstallOptions, say: Say): number {
  say(
    `${placedLine(target.path, versionIn(target.path), true)}, and have its hooks run ${realOrSelf(process.execPath)}.`,
  );
  if (fs.existsSync(join(target.path, 'agents')))
    say('Any agents of yours in its agents/ folder would be taken into the registry first.');
  if (target.scope === 'project') for (const line of projectLines(context)) say(line);
  const canRegister = options.yes && hasDependencies(context.packageRoot);
  return canRegister ? runCli(context.packageRoot, ['init', '--all', '--dry-run'], context) : 0;
}

/** A skill that git tracks already stays tracked: ignoring its new files would leave teammates half a release. */
async function offerToTeam(target: Install, context: Context, say: Say): Promise<void> {
  const committed = isCommitted(target, context);
  if (!committed) await writeTeamSetup(target.path);
  say(teamLine(target.path, committed, context));
}

function showSearch(root: string, agents: Agent[], context: Context, say: Say): void {
  const offered = agents.filter(
    ({ excluded, manual_only, status }) => !excluded && !manual_only && status !== 'deprecated',
  );
  const sample = offered[Math.floor(offered.length / 2)];
  const query = sample?.keywords.slice(0, 3).join(' ') || sample?.name;
  if (!query) return;
  say(`\nA search in your registry:\n$ agent-registry search ${shellQuote(query)} --top 3`);
  runCli(root, ['search', '--top', '3', '--', query], context);
}

/** Registers the user's agents, as far as they have agreed to, and shows the result. Returns the exit status. */
function register(root: string, context: Context, options: InstallOptions, say: Say): number {
  const runsInit = options.yes || (!options.join && isatty(0) && isatty(1));
  // A rebuild names the files that it skips. It may also change a project's, so only its own install runs one there.
  const rebuildIn = options.project ? context : { ...context, cwd: context.userDir };
  let status = 0;
  if (runsInit) status = runCli(root, options.yes ? ['init', '--all', '--yes'] : ['init'], context);
  else if (!options.join) status = askCli(root, ['rebuild', '--force'], rebuildIn).status;

  const agents = askCli<{ agents: Agent[] }>(root, ['list'], context).answer?.agents ?? [];
  if (!runsInit && status === 0) say(unaskedLine(agents.filter(({ scope }) => scope !== 'package').length));
  showSearch(root, agents, context, say);
  for (const line of closingLines(root)) say(line);
  return status;
}

/** What install.sh does once it has a Bun. Returns the exit status. */
export async function install(where: Context, given: InstallOptions, say: Say): Promise<number> {
  const options = { ...given, project: given.project || given.join };
  const context = options.project ? asProject(where) : where;
  if (options.uninstall) return uninstall(context, options, say);
  const isRunning = ({ path }: Install): boolean => realOrSelf(path) === realOrSelf(context.packageRoot);
  const running = installedSkills(context).find(isRunning);
  const scope = options.project ? 'project' : (options.here && running?.scope) || 'user';
  const target: Install = { scope, path: options.here ? context.packageRoot : skillDir(context, scope) };
  if (target.path.includes('?'))
    throw new RegistryError(
      `${target.path}: Bun cannot load code from a path with a "?". Set CLAUDE_CONFIG_DIR to a folder without one.`,
    );
  if (options['dry-run']) return preview(target, context, options, say);

  if (recordRuntime(context, process.execPath))
    say(`Bun came from the npm package "bun". The hooks get a private copy: ${runtimePath(context)}`);
  const before = versionIn(target.path);
  await placeSkill(context, target, say);
  if (options.here && !running && !hasMarketplaceInstall(context)) {
    say(`The CLI in ${target.path} is ready. To have Claude Code load it as a skill, run install.sh without --here.`);
    return 0;
  }
  say(placedLine(target.path, before, false));
  if (scope === 'project') {
    recordProject(context);
    for (const line of projectLines(context)) say(line);
    if (!options.join && !isRunning(target)) await offerToTeam(target, context, say);
  }
  return register(target.path, context, options, say);
}
