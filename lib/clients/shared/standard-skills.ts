// Skills as the Agent Skills standard lays them out (agentskills.io), which is how every client but Claude Code finds them.

import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { walk } from '../../catalog/walk.ts';
import { type Context, canBeProject } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import type { FoundSkill, LoadedSkill, SkillSource } from '../client.ts';
import { OWN_NAME, SKILL_FILE } from './skill-files.ts';

/** The standard's folders for what a skill brings along. They are most of a collection's files, and hold no skill. */
const RESOURCES = ['references', 'scripts', 'assets'];
const MOST_DEPTH = 6;

/** The skills at any depth below a folder, if it exists. */
export function skillTree(id: string, scope: 'user' | 'project', root: string): SkillSource {
  const narrow = (names: string[], folder: string): string[] => {
    if (relative(root, folder).split(sep).length >= MOST_DEPTH) return [SKILL_FILE];
    const isSkill = names.includes(SKILL_FILE);
    return names.filter((name) => !name.startsWith('.') && name !== OWN_NAME && !(isSkill && RESOURCES.includes(name)));
  };
  const list: SkillSource['list'] = (fingerprint) => {
    if (!fingerprint.add(root)?.isDirectory()) return { files: [], skipped: [] };
    const { files, skipped } = walk(root, { match: /^SKILL\.md$/, narrow }, fingerprint);
    return { files: files.map((file) => ({ ...file, name: basename(dirname(file.path)) })), skipped };
  };
  return { id, kind: 'tool', scope, root, location: root, list };
}

/** The folder at `path` in the project and in each folder above it, up to the repository's root. */
export function projectSkillTrees(id: string, path: string, context: Context): SkillSource[] {
  const trees: SkillSource[] = [];
  for (let folder = context.project; folder && canBeProject(folder, context); folder = dirname(folder)) {
    trees.push(
      skillTree(`${trees.length > 0 ? `parent-${trees.length}` : 'project'}-${id}`, 'project', join(folder, path)),
    );
    if (existsSync(join(folder, '.git')) || folder === dirname(folder)) break;
  }
  return trees;
}

/** A client's own two folders, and the `.agents/skills` that all share. The project's come first. */
export function standardSources(id: string, own: { project: string; user: string }, context: Context): SkillSource[] {
  return [
    ...projectSkillTrees(id, own.project, context),
    ...projectSkillTrees('agents', '.agents/skills', context),
    skillTree(id, 'user', own.user),
    skillTree('agents', 'user', join(context.userDir, '.agents/skills')),
  ];
}

/** A client's folder is watched only until it exists. After that it changes with each run, and would outdate the index. */
export const hasFolder = (folder: string, fingerprint: Fingerprint): boolean =>
  existsSync(folder) || fingerprint.add(folder) !== undefined;

/**
 * Claude Code's skills, for a client that reads them too. It looks deeper than Claude Code does, so they are walked only
 * where that client's folder shows it to be in use.
 */
export function borrowedSources(folder: string, context: Context, fingerprint: Fingerprint): SkillSource[] {
  if (!hasFolder(folder, fingerprint)) return [];
  return [
    ...projectSkillTrees('nested', '.claude/skills', context),
    skillTree('nested', 'user', join(context.userDir, '.claude/skills')),
  ];
}

/** A skill goes by its `name` field, and needs a description. */
export function asStandard({ file, definition }: FoundSkill): LoadedSkill {
  return { name: definition.label ?? file.name, isPassedOver: !definition.listedDescription };
}

/** For a client that keeps the first skill of each name. */
export function loadFirstOfEachName(found: FoundSkill[]): LoadedSkill[] {
  const taken = new Set<string>();
  return found.map(asStandard).map((skill) => {
    if (skill.isPassedOver || taken.has(skill.name)) return { ...skill, isPassedOver: true };
    taken.add(skill.name);
    return skill;
  });
}
