import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isatty } from 'node:tty';
import type { Say } from '../../clients/client-setup.ts';
import { type Install, installedSkills, isSwitchedOff, skillDir, teamSetupDir } from '../../clients/installs.ts';
import { HOST } from '../../clients/setups.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { hasDependencies } from '../../platform/package.ts';
import { recordRuntime, runtimePath } from '../../platform/runtime.ts';
import { asProject } from '../as-project.ts';
import { installDependencies } from './dependencies.ts';
import { installManaged } from './managed.ts';
import type { InstallOptions } from './options.js';
import { placedLine, placeSkill, versionIn } from './place-skill.ts';
import { runCli } from './run-cli.ts';

function uninstall(context: Context, options: InstallOptions, say: Say): number {
  // A fresh clone has no dependencies, but the installed skill has.
  const roots = [context.packageRoot, ...installedSkills(context).map(({ path }) => path)];
  const root = roots.find((path) => fs.existsSync(join(path, 'lib/commands/uninstall.ts')) && hasDependencies(path));
  if (!root && !options['dry-run']) installDependencies(context.packageRoot, context.packageRoot, context.env, say);
  const flags = (['project', 'dry-run'] as const).filter((flag) => options[flag]).map((flag) => `--${flag}`);
  const clients = (options.client ?? []).flatMap((name) => ['--client', name]);
  // Without a terminal nobody can confirm, and --uninstall is clear enough.
  const consent = options.yes || !isatty(0) ? ['--yes'] : [];
  return runCli(root ?? context.packageRoot, ['uninstall', ...flags, ...clients, ...consent], context);
}

/** A teammate may be in any folder of the repository, such as a package with agents of its own. */
function teamProject(context: Context): Context {
  for (let project = realOrSelf(context.cwd); project !== dirname(project); project = dirname(project)) {
    if (fs.existsSync(teamSetupDir(skillDir({ ...context, project }, 'project')))) return { ...context, project };
  }
  return asProject(context);
}

/** The rest of the work needs the dependencies, so it is loaded from a copy that has them. */
const restFrom = (root: string): Promise<typeof import('./complete.ts')> =>
  import(join(root, 'lib/setup/install/complete.ts'));

async function preview(target: Install, context: Context, options: InstallOptions, say: Say): Promise<number> {
  const placed = placedLine(target.path, versionIn(target.path), true);
  say(`${placed}, and have its hooks run ${realOrSelf(process.execPath)}.`);
  if (fs.existsSync(join(target.path, 'agents')))
    say('Any agents of yours in its agents/ folder would be taken into the registry first.');
  if (!hasDependencies(context.packageRoot)) return 0;
  return (await restFrom(context.packageRoot)).preview({ target, context, options, say });
}

/** What the installer does once it has a Bun. Returns the exit status. */
export async function install(where: Context, given: InstallOptions, say: Say): Promise<number> {
  if (given.managed) return installManaged(resolve(where.cwd, given.managed), where, given['dry-run'] === true, say);
  const options = { ...given, project: given.project || given.join };
  const context = options.join ? teamProject(where) : options.project ? asProject(where) : where;
  if (options.uninstall) return uninstall(context, options, say);
  const running = installedSkills(context).find(({ path }) => realOrSelf(path) === realOrSelf(context.packageRoot));
  const scope = options.project ? 'project' : (options.here && running?.scope) || 'user';
  const target: Install = {
    scope,
    path: options.here ? (running?.path ?? context.packageRoot) : skillDir(context, scope),
  };
  const other = options.client?.find((name) => name !== HOST);
  if (other && target.path !== skillDir(context, 'user'))
    throw new RegistryError(`${other} is served by your own install. Leave out --project, --join and --here for it.`);
  if (target.path.includes('?'))
    throw new RegistryError(
      `${target.path}: Bun cannot load code from a path with a "?". Choose a config folder without one.`,
    );
  if (options['dry-run']) return preview(target, context, options, say);

  if (recordRuntime(context, process.execPath)) say(`The hooks get a private copy of Bun: ${runtimePath(context)}`);
  const before = { version: versionIn(target.path), wasOn: fs.existsSync(target.path) && !isSwitchedOff(target.path) };
  await placeSkill(context, target, say);
  return (await restFrom(target.path)).complete({ target, context, options, say }, before);
}
