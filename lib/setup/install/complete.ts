// The installer's last part, which runs from the installed copy and so has the dependencies.
import fs from 'node:fs';
import { join, relative } from 'node:path';
import type { Agent } from '../../catalog/record.ts';
import type { Say } from '../../clients/client-setup.ts';
import { type Install, installedSkills, skillDir, switchPlugin, teamSetupDir } from '../../clients/installs.ts';
import { HOST, hostSetup } from '../../clients/setups.ts';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { VERSION } from '../../platform/package.ts';
import { homeDir } from '../../platform/paths.ts';
import { cliCommand, isWindowsPath, shellQuote } from '../../platform/shell.ts';
import { count } from '../../platform/text.ts';
import { loadSettings, settingsPath } from '../../store/settings/settings.ts';
import { recordProject } from '../../store/state/known-projects.ts';
import { canAsk, chooseClients, setUpClients } from './clients.ts';
import type { InstallOptions } from './options.js';
import { placedLine, placeSkill, versionIn } from './place-skill.ts';
import { askCli, runCli } from './run-cli.ts';

interface Run {
  target: Install;
  context: Context;
  options: InstallOptions;
  say: Say;
}

/** Outside any project, so that a command changes nothing in one. */
const atHome = (context: Context): Context => ({ ...context, cwd: context.userDir });

function showSearch(agents: Agent[], { target, context, say }: Run): void {
  const offered = agents.filter(
    ({ excluded, manual_only, status }) => !excluded && !manual_only && status !== 'deprecated',
  );
  const sample = offered[Math.floor(offered.length / 2)];
  const query = sample?.keywords.slice(0, 3).join(' ') || sample?.name;
  if (!query) return;
  say(`\nA search in your registry:\n$ agent-registry search ${shellQuote(query)} --top 3`);
  runCli(target.path, ['search', '--top', '3', '--', query], context);
}

/** What became of the user's agents when nobody was asked about them. */
function unaskedLine(agents: Agent[]): string {
  const registered = agents.filter(({ scope }) => scope !== 'package').length;
  const remedy = '"agent-registry init --all --yes"';
  return registered > 0
    ? `${count(registered, 'agent is', 'agents are')} in the registry. ${remedy} adds any others, and includes skills.`
    : `Nothing was asked, so no agent was registered. ${remedy} registers them all.`;
}

/** Registers the user's agents, as far as they have agreed to, and shows the result. Returns the exit status. */
function register(run: Run): number {
  const { target, context, options, say } = run;
  const runsInit = options.yes || canAsk(options);
  // A rebuild names the files that it skips. It may also change a project's, so only its own install runs one there.
  const status = runsInit
    ? runCli(target.path, options.yes ? ['init', '--all', '--yes'] : ['init'], context)
    : askCli(target.path, ['rebuild', '--force'], options.project ? context : atHome(context)).status;
  const agents = askCli<{ agents: Agent[] }>(target.path, ['list'], context).answer?.agents ?? [];
  if (!runsInit && status === 0) say(unaskedLine(agents));
  showSearch(agents, run);
  return status;
}

/** Other clients are served for their skills, so choosing one answers that question, unless the user already has. */
function includeSkills(clients: string[], { target, context, say }: Run): number {
  const isAnswered = loadSettings(settingsPath(context, 'user'), 'user').values.skills !== undefined;
  if (isAnswered || clients.every((name) => name === HOST)) return 0;
  say('Skills are included; "agent-registry config set skills false" undoes it.');
  return askCli(target.path, ['config', 'set', 'skills', 'true'], atHome(context)).status;
}

/** A project's plugin does not load in its subfolders, so a teammate gets an install of their own. */
async function joinTeam(run: Run): Promise<number> {
  const { target, context, say } = run;
  const own: Install = { scope: 'user', path: skillDir(context, 'user') };
  const version = versionIn(own.path);
  const hasPlugin = hostSetup().plugins(context).length > 0;
  const isNew = !hasPlugin && !version;
  if (isNew || (version && Bun.semver.order(version, VERSION) < 0)) {
    await placeSkill({ ...context, packageRoot: target.path }, own, say);
    say(`${placedLine(own.path, version, false)}. It serves every folder, and your other projects too.`);
  }
  const isWell = await setUpClients([HOST], hasPlugin ? target.path : own.path, run);
  // Someone who had an install has made their own choices.
  const registered = isNew ? runCli(target.path, ['init', '--all', '--yes'], atHome(context)) : 0;
  const sharesSources = fs.existsSync(join(homeDir(context, 'project'), 'sources.json'));
  const inProject = { ...context, cwd: context.project ?? context.cwd };
  const synced = sharesSources ? runCli(target.path, ['sources', 'sync', '--project'], inProject) : 0;
  return registered || synced || Number(!isWell);
}

function closingLines(root: string): string[] {
  const bin = join(root, 'bin');
  return [
    '\nStart a new conversation, and suggestions arrive with your prompts. To run the CLI yourself:',
    `  ${cliCommand({ packageRoot: root })} --help`,
    isWindowsPath(root)
      ? `  With ${bin} on your PATH: agent-registry --help`
      : `  export PATH=${shellQuote(bin)}:"$PATH"   # then: agent-registry --help`,
  ];
}

async function clientsFor({ target, context, options }: Run): Promise<string[]> {
  return target.path === skillDir(context, 'user') ? chooseClients(context, options) : [HOST];
}

export async function preview(run: Run): Promise<number> {
  const { target, context, options, say } = run;
  if (options.join) say(`Would also install it in ${skillDir(context, 'user')}, unless you have it already.`);
  else if (!(await setUpClients(await clientsFor(run), target.path, run))) return 1;
  return options.yes ? runCli(context.packageRoot, ['init', '--all', '--dry-run'], context) : 0;
}

/** Has the clients load a copy that is in place, and fills the registry. Returns the exit status. */
export async function complete(run: Run, before: { version?: string; wasOn: boolean }): Promise<number> {
  const { target, context, options, say } = run;
  const isSkill = installedSkills(context).some(({ path }) => path === target.path);
  const isLoaded = (root: string): boolean => realOrSelf(root) === realOrSelf(target.path);
  if (!isSkill && !hostSetup().roots(context).some(isLoaded)) {
    say(`The CLI in ${target.path} is ready. To have it loaded as a skill, run install.sh without --here.`);
    return 0;
  }
  say(placedLine(target.path, before.version, false));
  if (target.scope === 'project') recordProject(context);
  if (options.join) {
    const status = await joinTeam(run);
    const own = skillDir(context, 'user');
    for (const line of closingLines(versionIn(own) ? own : target.path)) say(line);
    return status;
  }

  const isShared = target.scope === 'project' && realOrSelf(target.path) !== realOrSelf(context.packageRoot);
  if (isShared) await hostSetup().share(target.path);
  const clients = await clientsFor(run);
  if (before.wasOn) clients.push(HOST);
  if (!clients.includes(HOST)) switchPlugin(target.path, false);
  const isWell = await setUpClients(clients, target.path, run);
  if (isShared) {
    const folder = shellQuote(relative(realOrSelf(context.cwd), teamSetupDir(target.path)));
    say(`To share it with your team, commit ${folder}. Git ignores the skill itself.`);
  }
  const status = register(run) || includeSkills(clients, run);
  for (const line of closingLines(target.path)) say(line);
  return status || Number(!isWell);
}
