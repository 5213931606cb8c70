import fs from 'node:fs';
import { basename, join, posix } from 'node:path';
import type { FileList, UpstreamFile } from '../../catalog/upstream.ts';
import { readerOf, walk } from '../../catalog/walk.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';

export const SKILL_FILE = 'SKILL.md';
/** Our own skill and plugin are never indexed. */
export const OWN_NAME = 'agent-registry';

export interface SkillFile extends UpstreamFile {
  /** What Claude Code calls it, without a plugin's prefix. */
  name: string;
  isCommand?: true;
  /** Its text stands in a plugin's manifest, which is then its `path`. */
  isInline?: true;
  /** A plugin's manifest points straight at its folder, and then its `name` field counts, not the folder's name. */
  isNamedByField?: true;
  /** Given by a plugin's manifest, in place of the file's own. */
  description?: string;
}

export type SkillFiles = FileList<SkillFile>;

export function joinFileLists<T extends UpstreamFile>(listings: FileList<T>[]): FileList<T> {
  return { files: listings.flatMap(({ files }) => files), skipped: listings.flatMap(({ skipped }) => skipped) };
}

/** The names in a folder, in the order in which the client takes them. None if it cannot be read. */
export function namesIn(folder: string, fingerprint: Fingerprint): string[] {
  fingerprint.add(folder);
  try {
    return fs.readdirSync(folder).sort(new Intl.Collator('en').compare);
  } catch {
    return [];
  }
}

/** The file at `key` below `root`, if there is one, as a skill of this name. */
export function fileAt(root: string, key: string, name: string, fingerprint: Fingerprint): SkillFile[] {
  const path = join(root, key);
  const stats = fingerprint.add(path);
  return stats?.isFile() ? [{ key, path, name, read: readerOf(path, stats) }] : [];
}

/** The skill whose folder this is, if it is one. */
export function skillAt(root: string, folder: string, fingerprint: Fingerprint): SkillFile[] {
  return fileAt(root, posix.join(folder, SKILL_FILE), basename(join(root, folder)), fingerprint);
}

/** A folder of skills: each is `NAME/SKILL.md`. The client looks no deeper. */
export function skillsIn(root: string, folder: string, fingerprint: Fingerprint): SkillFiles {
  const names = namesIn(join(root, folder), fingerprint);
  return { files: names.flatMap((name) => skillAt(root, posix.join(folder, name), fingerprint)), skipped: [] };
}

/** A folder of commands: `a/b.md` is `a:b`. Where a folder has a `SKILL.md`, that stands for all its files. */
export function commandsIn(root: string, folder: string, fingerprint: Fingerprint): SkillFiles {
  if (!fingerprint.add(join(root, folder))?.isDirectory()) return { files: [], skipped: [] };
  const { files, skipped } = walk(join(root, folder), { match: /\.md$/ }, fingerprint);
  const isSkill = ({ key }: UpstreamFile): boolean => posix.basename(key) === SKILL_FILE;
  const skillFolders = new Set(files.filter(isSkill).map(({ key }) => posix.dirname(key)));
  const commands = files
    .filter((file) => isSkill(file) || !skillFolders.has(posix.dirname(file.key)))
    .map((file): SkillFile => {
      const path = file.key === SKILL_FILE ? basename(folder) : file.key.replace(/\/SKILL\.md$|\.md$/, '');
      return { ...file, key: posix.join(folder, file.key), name: path.replaceAll('/', ':'), isCommand: true };
    });
  return { files: commands, skipped };
}
