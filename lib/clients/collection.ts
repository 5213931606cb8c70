import { basename, dirname, normalize, posix } from 'node:path';
import { type Identity, writableFolder } from '../catalog/folder.ts';
import type { FileList, Upstream, UpstreamFile } from '../catalog/upstream.ts';
import { isSafeKey } from '../platform/boundary.ts';
import { causeOf } from '../platform/errors.ts';
import { parseJson } from '../platform/json.ts';
import { joinCodexRoles } from './codex/roles.ts';
import { joinKiroFiles } from './kiro/join.ts';
import { collapseWorkspaces, isWorkspace, SHARED_FILE_NAMES } from './openclaw/collapse.ts';
import { configEntries, definesAgent, joinOpenCodeAgent } from './opencode/config.ts';
import { type ReadRelated, readConfig, relatedAmong } from './shared/related-files.ts';

/** Beside a tool's agents, these hold parts of agents or slash commands, but no agent. */
const IN_PROMPTS_FOLDER = /(^|\/)\.(kiro|opencode|codex|github|copilot)\/prompts\//;

function joinOpenCodeConfig(listing: FileList, read: ReadRelated, config: UpstreamFile): FileList {
  const others = listing.files.filter((file) => file !== config);
  try {
    const entries = configEntries(readConfig(read, config.path, parseJson) ?? {}, config.path, read);
    const prompts = new Set(entries.flatMap(({ promptFiles }) => promptFiles));
    const files = new Map(others.filter(({ path }) => !prompts.has(normalize(path))).map((file) => [file.key, file]));
    const beside = posix.dirname(config.key);
    const folder = /(^|\/)\.?opencode$/.test(beside) ? beside : posix.join(beside, '.opencode');
    for (const [name, group] of Map.groupBy(entries, (entry) => entry.name)) {
      const [usual = '', ...more] = [`${folder}/agents`, `${folder}/agent`].map((place) => `${place}/${name}.md`);
      const own = [usual, ...more].flatMap((key) => others.find((file) => file.key === key) ?? []).slice(0, 1);
      const key = own[0]?.key ?? usual;
      if (isSafeKey(key) && (own.length > 0 || group.some(definesAgent)))
        files.set(key, joinOpenCodeAgent(key, group, own));
    }
    return { ...listing, files: [...files.values()] };
  } catch (error) {
    return {
      files: others,
      skipped: [...listing.skipped, { key: config.key, path: config.path, cause: causeOf(error) }],
    };
  }
}

/** In a folder or repository of mixed files, joins those that make one agent of Kiro, Codex or OpenCode. */
function joinToolFiles(whole: FileList, root: string): FileList {
  const read = relatedAmong(whole);
  let listing = joinKiroFiles(whole, read, ({ path }) => /^.*[\\/]\.kiro(?=[\\/])/.exec(path)?.[0] ?? root);
  for (const file of whole.files) {
    if (/(^|\/)opencode\.jsonc?$/.test(file.key)) listing = joinOpenCodeConfig(listing, read, file);
    if (posix.basename(file.key) !== 'config.toml' || basename(dirname(file.path)) !== '.codex') continue;
    const agents = posix.join(posix.dirname(file.key), 'agents');
    listing = joinCodexRoles(listing, read, file.path, (name) => `${agents}/${name}.toml`);
  }
  return {
    ...listing,
    files: listing.files.filter(({ key }) => !IN_PROMPTS_FOLDER.test(key) || key.endsWith('.agent.md')),
  };
}

export const ANY_AGENT_FILE = /^(?!SKILL\.md$).*\.(md|toml|json)$|^opencode\.jsonc$/i;

/** Claude Code's other folders, whose files have a name and a description too. */
const LOOKALIKES = ['skills', 'commands', 'output-styles', 'rules', 'agent-memory'];
const TOOL_FOLDER = /^\.(github|copilot|opencode|gemini|cursor|codex|kiro|agents)$/;
/** The same within other tools' folders. */
const TOOL_LOOKALIKES = [
  ...LOOKALIKES,
  'command',
  'skill',
  'instructions',
  'steering',
  'specs',
  'workflows',
  'ISSUE_TEMPLATE',
];

/** The names in one folder of a collection that may hold agents. */
export function narrowCollection(names: string[], folder: string): string[] {
  if (basename(folder) === '.claude') return names.filter((name) => name.includes('agents'));
  if (TOOL_FOLDER.test(basename(folder))) return names.filter((name) => !TOOL_LOOKALIKES.includes(name));
  if (isWorkspace(names)) return SHARED_FILE_NAMES;
  const isPluginLike = names.includes('agents') || names.includes('.claude-plugin');
  return isPluginLike ? names.filter((name) => !LOOKALIKES.includes(name)) : names;
}

/** Turns the files that make one agent together into one file. `rootName` names a workspace at the root. */
export function joinCollection(listing: FileList, root: string, rootName: string): FileList {
  return collapseWorkspaces(joinToolFiles(listing, root), rootName);
}

/** Any folder that the user points at: agents in any format, and workspaces. */
export function collectionFolder(identity: Identity, root: string, boundary?: string): Upstream {
  const folder = writableFolder(identity, root, { match: ANY_AGENT_FILE, boundary, narrow: narrowCollection });
  return { ...folder, list: (fingerprint) => joinCollection(folder.list(fingerprint), root, basename(root)) };
}
