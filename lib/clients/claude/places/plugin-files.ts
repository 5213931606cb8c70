import fs from 'node:fs';
import { join, posix } from 'node:path';
import { MARKDOWN } from '../../../catalog/folder.ts';
import type { FileList } from '../../../catalog/upstream.ts';
import { walk } from '../../../catalog/walk.ts';
import { isSafeKey } from '../../../platform/boundary.ts';
import type { Fingerprint } from '../../../platform/fingerprint.ts';
import { asObject } from '../../../platform/json.ts';
import {
  commandsIn,
  fileAt,
  joinFileLists,
  type SkillFile,
  type SkillFiles,
  skillAt,
  skillsIn,
} from '../../shared/skill-files.ts';

/** What says where a plugin's parts lie. */
export interface PluginLayout {
  path: string;
  /** Its `.claude-plugin/plugin.json`. */
  manifest: Record<string, unknown>;
  /** Its entry in its marketplace, which can declare more parts. */
  entry: Record<string, unknown>;
}

/** The declared paths that stay inside the plugin. Its root is `.`. */
function pathsOf(...declared: unknown[]): string[] {
  const paths = declared.flat().filter((path) => typeof path === 'string');
  const keys = paths.map((path) => posix.normalize(path).replace(/\/$/, ''));
  return [...new Set(keys)].filter((key) => key === '.' || isSafeKey(key));
}

/** The manifest's paths replace the usual folder, and the marketplace's add to them. */
function agentPaths({ manifest, entry }: PluginLayout): string[] {
  return pathsOf(manifest.agents ?? 'agents', entry.agents);
}

export function pluginAgents(plugin: PluginLayout, fingerprint: Fingerprint): FileList {
  fingerprint.add(plugin.path);
  const boundary = fs.realpathSync(plugin.path);
  const present = agentPaths(plugin).filter((key) => fingerprint.add(join(plugin.path, key)));
  const { files, skipped } = joinFileLists(
    present.map((key) => {
      const isFile = MARKDOWN.test(key);
      const folder = isFile ? posix.dirname(key) : key;
      const narrow = isFile ? (): string[] => [posix.basename(key)] : undefined;
      const found = walk(
        join(plugin.path, folder),
        { match: MARKDOWN, format: 'claude', boundary, narrow },
        fingerprint,
      );
      const below = <T extends { key: string }>(file: T): T => ({ ...file, key: posix.join(folder, file.key) });
      return { files: found.files.map(below), skipped: found.skipped.map(below) };
    }),
  );
  // The client loads every file there, with or without front matter. A README is not worth offering, though.
  const agents = files.map((file) => ({ ...file, isAgent: !/^readme\b/i.test(posix.basename(file.key)) }));
  return { files: [...new Map(agents.map((file) => [file.key, file])).values()], skipped };
}

/** The folders that go into an agent's listed name: those below the declared folder. A declared file has none. */
export function agentFolders(plugin: PluginLayout, key: string): string[] {
  const base = agentPaths(plugin).find((path) => path === '.' || `${key}/`.startsWith(`${path}/`)) ?? key;
  return posix.relative(base, key).split('/').slice(0, -1);
}

/** `commands` can also be a map from a name to `{source}` or `{content}`, with an optional description. */
function namedCommands(root: string, declared: unknown, fingerprint: Fingerprint): SkillFile[] {
  return Object.entries(asObject(declared)).flatMap(([name, value]) => {
    const { source, content, description } = asObject(value);
    const given = { isCommand: true, description: typeof description === 'string' ? description : undefined } as const;
    const files = pathsOf(source).flatMap((key) => fileAt(root, key, name, fingerprint));
    if (typeof content === 'string') {
      const path = join(root, '.claude-plugin/plugin.json');
      files.push({ key: `commands#${name}`, path, name, isInline: true, read: () => Buffer.from(content) });
    }
    return files.map((file) => ({ ...file, ...given }));
  });
}

function commandsOf({ path: root, manifest, entry }: PluginLayout, fingerprint: Fingerprint): SkillFiles[] {
  const only = (files: SkillFile[]): SkillFiles => ({ files, skipped: [] });
  const atPaths = pathsOf(manifest.commands ?? 'commands', entry.commands).map((key) =>
    key.endsWith('.md')
      ? only(fileAt(root, key, posix.basename(key, '.md'), fingerprint).map((file) => ({ ...file, isCommand: true })))
      : commandsIn(root, key, fingerprint),
  );
  const named = [manifest.commands, entry.commands].flatMap((declared) => namedCommands(root, declared, fingerprint));
  return [...atPaths, only(named)];
}

function skillsOf({ path: root, manifest, entry }: PluginLayout, fingerprint: Fingerprint): SkillFiles[] {
  const declared = pathsOf(manifest.skills, entry.skills);
  // Plugins that share their marketplace's root each take only the skills that they name.
  const isShared = entry.skills !== undefined && pathsOf(entry.relativeSource ?? entry.source)[0] === '.';
  const usual = !isShared && fingerprint.add(join(root, 'skills')) ? [skillsIn(root, 'skills', fingerprint)] : [];
  const others = (usual.length + declared.length > 0 ? declared : ['.']).map((key): SkillFiles => {
    const files = skillAt(root, key, fingerprint).map((file): SkillFile => ({ ...file, isNamedByField: true }));
    return files.length > 0 || declared.length === 0 ? { files, skipped: [] } : skillsIn(root, key, fingerprint);
  });
  return [...usual, ...others];
}

/** A plugin's commands, then its skills: of two with one name, the client takes the command. */
export function pluginSkills(plugin: PluginLayout, fingerprint: Fingerprint): SkillFiles {
  return joinFileLists([...commandsOf(plugin, fingerprint), ...skillsOf(plugin, fingerprint)]);
}
