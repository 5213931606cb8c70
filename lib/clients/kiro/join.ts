import { dirname, isAbsolute, join, normalize } from 'node:path';
import { splitFrontMatter } from '../../catalog/front-matter.ts';
import type { FileList, UpstreamFile } from '../../catalog/upstream.ts';
import { decode } from '../../platform/decode.ts';
import { asObject } from '../../platform/json.ts';
import { slashed } from '../../platform/paths.ts';
import { parseWith } from '../shared/parse-with.ts';
import { findPrompt, joinedFile, type ReadRelated } from '../shared/related-files.ts';
import { GRANTABLE, toolNames } from '../shared/tool-grants.ts';
import { readKiro } from './agent.ts';

type Config = Record<string, unknown>;

/** Empty for a file that is not valid JSON; its reader says what is wrong with it. */
function configOf(file: UpstreamFile): Config {
  try {
    return asObject(JSON.parse(decode(file.read())));
  } catch {
    return {};
  }
}

/** Kiro takes a relative path from the agent's own folder. Public agents also give it from `.kiro` or the project. */
function promptPaths(reference: string, file: UpstreamFile, folder: string): string[] {
  if (isAbsolute(reference)) return [reference];
  return [dirname(file.path), folder, dirname(folder)].map((base) => join(base, reference.replace(/^~\//, '')));
}

/** The JSON agent with the Markdown file's prompt. Where both restrict tools, it gets only what both allow. */
function merge(config: Config, markdown: string, keepsPrompt: boolean): Config {
  const { fields, body } = splitFrontMatter(markdown);
  const merged: Config = { ...config, description: config.description ?? fields?.get('description') };
  if (!keepsPrompt) merged.prompt = body;
  const twin = fields?.has('tools') && parseWith(readKiro, Buffer.from(markdown), 'agent.md', true);
  const granted = twin ? (twin.ok ? twin.agent.run.tools : []) : undefined;
  const excluded = toolNames(config.excludedTools ?? []);
  if (granted && excluded) merged.excludedTools = [...excluded, ...GRANTABLE.filter((tool) => !granted.includes(tool))];
  return merged;
}

/**
 * Makes one agent of a JSON file and the Markdown that belongs to it: the file that its `prompt` names, or the one of
 * the same name. `folderOf` gives the folder within which a prompt may be read.
 */
export function joinKiroFiles(
  listing: FileList,
  read: ReadRelated,
  folderOf: (file: UpstreamFile) => string,
): FileList {
  const absorbed = new Set<string>();
  const files = listing.files.map((file) => {
    if (!/\.json$/i.test(file.key)) return file;
    const [config, folder] = [configOf(file), folderOf(file)];
    const reference = typeof config.prompt === 'string' ? /^file:\/\/(.+)$/.exec(config.prompt.trim())?.[1] : undefined;
    const prompt = reference ? findPrompt(read, promptPaths(reference, file, folder), folder) : undefined;
    const isKiros =
      Object.keys(config).length > 0 && (file.format === 'kiro' || slashed(file.path).includes('/.kiro/agents/'));
    const twin = isKiros ? findPrompt(read, [file.path.replace(/json$/i, 'md')], folder) : undefined;
    if (!prompt && !twin) return file;
    for (const part of [prompt, twin]) if (part) absorbed.add(part.path);
    return joinedFile(file, () => {
      let merged = prompt ? merge(config, prompt.text, false) : config;
      if (twin && twin.path !== prompt?.path) merged = merge(merged, twin.text, Boolean(merged.prompt));
      return `${JSON.stringify(merged, null, 2)}\n`;
    });
  });
  return { ...listing, files: files.filter((file) => !absorbed.has(normalize(file.path))) };
}
