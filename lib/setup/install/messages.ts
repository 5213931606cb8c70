import fs from 'node:fs';
import { join, relative } from 'node:path';
import { type Context, realOrSelf } from '../../platform/context.ts';
import { VERSION } from '../../platform/package.ts';
import { cliCommand, shellQuote } from '../../platform/shell.ts';
import { count } from '../../platform/text.ts';
import { skillDir, teamSetupDir } from './locations.ts';

/** The release of ours that a folder holds, if any. */
export function versionIn(folder: string): string | undefined {
  try {
    const { name, version } = JSON.parse(fs.readFileSync(join(folder, 'package.json'), 'utf8'));
    return name === 'agent-registry' && /^\d+\.\d+\.\d+\S*$/.test(version) ? version : undefined;
  } catch {
    return undefined;
  }
}

/** What installing does to a folder that held the version `before`. */
export function placedLine(path: string, before: string | undefined, dryRun: boolean): string {
  const order = before ? Bun.semver.order(VERSION, before) : 0;
  if (order === 0) return `${dryRun ? 'Would install' : 'Installed'} the skill in ${path} (version ${VERSION})`;
  const [will, did] = order > 0 ? ['upgrade', 'Upgraded'] : ['downgrade', 'Downgraded'];
  return `${dryRun ? `Would ${will}` : did} the skill in ${path} from ${before} to ${VERSION}`;
}

/** Where Claude Code loads a project's skill. This comes before the wizard, so before any agent is moved. */
export function projectLines(context: Context): string[] {
  if (fs.existsSync(skillDir(context, 'user')))
    return ['You also have an install of your own, which Claude Code loads instead.'];
  return [
    `Claude Code loads it once you trust this project, and only when started in ${context.project} itself.`,
    'Started in a subfolder, it hides nothing and cannot find moved agents, unless you also install without --project.',
  ];
}

export function teamLine(skill: string, isCommitted: boolean, context: Context): string {
  const fromHere = (path: string): string => shellQuote(relative(realOrSelf(context.cwd), path));
  return isCommitted
    ? `Git tracks all of the skill's files. To commit only a few, run "git rm -rq --cached ${fromHere(skill)}" and install again.`
    : `To share it with your team, commit ${fromHere(teamSetupDir(skill))}. Git ignores the skill itself.`;
}

/** What became of the user's agents when nobody was asked about them. */
export function unaskedLine(registered: number): string {
  const remedy = '"agent-registry init --all --yes"';
  return registered > 0
    ? `${count(registered, 'agent is', 'agents are')} in the registry. ${remedy} adds any others, and includes skills.`
    : `Nothing was asked, so no agent was registered. ${remedy} registers them all.`;
}

export function closingLines(root: string): string[] {
  return [
    '\nStart a new Claude Code conversation, and suggestions arrive with your prompts. To run the CLI yourself:',
    `  ${cliCommand({ packageRoot: root })} --help`,
    `  export PATH=${shellQuote(join(root, 'bin'))}:"$PATH"   # then: agent-registry --help`,
  ];
}
