// Where copies of the product lie. Each is a plugin among Claude Code's skills, and the user's serves every client.
// The installer reads this before there are dependencies.
import fs from 'node:fs';
import { join, posix } from 'node:path';
import { confine, destinationOf, isWithin } from '../platform/boundary.ts';
import type { Context } from '../platform/context.ts';
import type { HomeScope } from '../platform/paths.ts';

export interface Install {
  scope: HomeScope;
  path: string;
}

/** Lists the files that an install put there, with their hashes, so that anything else is known to be the user's. */
export const RECEIPT = '.installed.json';
export const EXECUTABLES = ['install.sh', 'bin/agent-registry'];
export const HOOKS = 'hooks/hooks.json';
export const MANIFEST = '.claude-plugin/plugin.json';
/** With its manifest under this name a copy is no plugin: its CLI runs, and Claude Code starts none of its hooks. */
const MANIFEST_OFF = `${MANIFEST}.off`;
const BUN_COMMAND = /("command":\s*)("(?:[^"\\]|\\.)*bun(?:\.exe)?")/g;

/** A project's `.claude` may be a link to a shared folder. Its `skills` must then lie in that folder or the project. */
function projectSkills(project: string): string {
  const skills = join(project, '.claude/skills');
  return isWithin(destinationOf(skills), destinationOf(join(project, '.claude'))) ? skills : confine(skills, project);
}

export function skillDir(context: Context, scope: HomeScope): string {
  const { project } = context;
  return join(
    scope === 'project' && project ? projectSkills(project) : join(context.config, 'skills'),
    'agent-registry',
  );
}

/** The part of a project's install that the team commits. It lies beside the skill, which git ignores. */
export function teamSetupDir(skill: string): string {
  return `${skill}-setup`;
}

/** The skill folders that exist for this user and this project. */
export function installedSkills(context: Context): Install[] {
  return (['user', 'project'] as const).flatMap((scope) => {
    try {
      const path = skillDir(context, scope);
      return (scope === 'user' || context.project) && fs.lstatSync(path) ? { scope, path } : [];
    } catch {
      return [];
    }
  });
}

/** The files below a folder that are not dependencies, relative to it and with `/`. Links count as files. */
export function filesBelow(root: string, folder = ''): string[] {
  return fs.readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    return entry.isDirectory() ? (entry.name === 'node_modules' ? [] : filesBelow(root, path)) : path;
  });
}

/** Skill managers and archives often drop the executable bit. */
export function makeExecutable(root: string): void {
  for (const file of EXECUTABLES) fs.chmodSync(join(root, file), 0o755);
}

export function isSwitchedOff(root: string): boolean {
  return fs.existsSync(join(root, MANIFEST_OFF)) && !fs.existsSync(join(root, MANIFEST));
}

/** Makes a copy a plugin, or no plugin. Claude Code reports an error for a second plugin of one name. */
export function switchPlugin(root: string, on: boolean): void {
  const [from, to] = on ? [MANIFEST_OFF, MANIFEST] : [MANIFEST, MANIFEST_OFF];
  if (fs.existsSync(join(root, from))) fs.renameSync(join(root, from), join(root, to));
}

/** The program that the text of a hooks.json starts. */
export function bunIn(hooks: string): string | undefined {
  const [first] = hooks.matchAll(BUN_COMMAND);
  return first?.[2] && JSON.parse(first[2]);
}

export function withBun(hooks: string, bun: string): string {
  return hooks.replace(BUN_COMMAND, (_, key: string) => key + JSON.stringify(bun));
}

/** Whether a file was written about a copy, by the installer or by Claude Code as it loaded the mod. */
export function isOurRecord(file: string): boolean {
  return file === RECEIPT || file.startsWith('.claude-plugin/types/');
}

/** A file of an installed copy, less what installing changed in it for this machine. */
export function asShipped(file: string, bytes: Buffer): { file: string; bytes: Buffer } {
  if (file === HOOKS) return { file, bytes: Buffer.from(withBun(bytes.toString(), 'bun')) };
  return { file: file === MANIFEST_OFF ? MANIFEST : file, bytes };
}
