import { join, resolve } from 'node:path';
import { MARKDOWN } from '../../catalog/folder.ts';
import type { UpstreamFile } from '../../catalog/upstream.ts';
import { walk } from '../../catalog/walk.ts';
import { pluginAgents } from '../../clients/claude/places/plugin-files.ts';
import { loadedPlugins, type Plugin } from '../../clients/claude/places/plugins.ts';
import { projectPaths } from '../../clients/claude/places/project-folders.ts';
import { claudeSettingsFiles } from '../../clients/claude/places/settings.ts';
import { skillSources } from '../../clients/claude/places/skills.ts';
import { fileAt } from '../../clients/shared/skill-files.ts';
import type { Context } from '../../platform/context.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject, readObject } from '../../platform/json.ts';
import type { Content } from '../home/content.ts';
import type { FileCache } from '../home/file-cache.ts';
import { type FieldValue, inHooks, inMarkdown, inSettings, inWorkflow } from './fields.ts';

/** A field of one of Claude Code's files that names agents. */
export interface Reference extends FieldValue {
  path: string;
}

/** The files to look in, by path, each with the way to read it. A file that several projects share is read once. */
type Readers = Map<string, () => FieldValue[]>;

const WORKFLOW = /\.js$/;

/** What is missing or cannot be read names nothing, for Claude Code as for us. */
function orNone<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}

/** The paths that a plugin's manifest and marketplace entry give for one kind of part, and the usual one. */
function pluginPaths({ path, manifest, entry }: Plugin, part: string, usual: string): string[] {
  const declared = [usual, manifest[part], entry[part]].flat().filter((item) => typeof item === 'string');
  return declared.map((item) => resolve(path, item));
}

function fieldsOf(content: Content, kind: 'agent' | 'skill' | 'workflow'): FieldValue[] {
  const find = (): FieldValue[] => (kind === 'workflow' ? inWorkflow(content.bytes) : inMarkdown(content.bytes, kind));
  const saved = content.remember(`references ${kind}`, () =>
    find().map(({ field, target }) => ({ field, target: typeof target === 'string' ? target : [target.source] })),
  );
  return saved.map(({ field, target }) => ({
    field,
    target: typeof target === 'string' ? target : new RegExp(target.join()),
  }));
}

function addReaders(readers: Readers, context: Context, fingerprint: Fingerprint, cache: FileCache): void {
  const addFiles = (list: () => UpstreamFile[], kind: 'agent' | 'skill' | 'workflow'): void => {
    for (const file of orNone(list))
      readers.set(file.path, readers.get(file.path) ?? (() => fieldsOf(cache.contentOf(file), kind)));
  };
  const addJson = (path: string, fieldsIn: (data: Record<string, unknown>) => FieldValue[]): void =>
    void readers.set(path, () => fieldsIn(readObject(path, fingerprint)));
  const folders = (name: string): string[] => [join(context.config, name), ...projectPaths(context, name, fingerprint)];
  const inHookConfig = (config: unknown): FieldValue[] => inHooks(asObject(config).hooks ?? config);
  const plugins = loadedPlugins(context, fingerprint);

  const above = ['settings.json', 'settings.local.json'].flatMap((name) => projectPaths(context, name, fingerprint));
  for (const path of [...claudeSettingsFiles(context), ...above]) addJson(path, inSettings);
  for (const plugin of plugins) {
    const inline = [plugin.manifest.hooks, plugin.entry.hooks].flat();
    readers.set(join(plugin.path, '.claude-plugin/plugin.json'), () => inline.flatMap(inHookConfig));
    for (const path of pluginPaths(plugin, 'hooks', 'hooks/hooks.json')) addJson(path, inHookConfig);
    addJson(join(plugin.path, 'settings.json'), inSettings);
    addFiles(() => pluginAgents(plugin, fingerprint).files, 'agent');
  }
  for (const folder of folders('agents')) addFiles(() => walk(folder, { match: MARKDOWN }, fingerprint).files, 'agent');
  for (const source of skillSources(context, fingerprint)) {
    addFiles(() => source.list(fingerprint).files, 'skill');
  }
  for (const path of [
    ...folders('workflows'),
    ...plugins.flatMap((each) => pluginPaths(each, 'workflows', 'workflows')),
  ]) {
    addFiles(
      () =>
        WORKFLOW.test(path) ? fileAt(path, '', '', fingerprint) : walk(path, { match: WORKFLOW }, fingerprint).files,
      'workflow',
    );
  }
}

/** The references in the user's files, and in those that Claude Code reads in each of `projects`. */
export function readReferences(
  { context, fingerprint, files }: { context: Context; fingerprint: Fingerprint; files: FileCache },
  projects: (string | undefined)[] = [context.project],
): Reference[] {
  const readers: Readers = new Map();
  for (const project of new Set(projects)) addReaders(readers, { ...context, project }, fingerprint, files);
  return [...readers].flatMap(([path, read]) => orNone(read).map((value) => ({ ...value, path })));
}
