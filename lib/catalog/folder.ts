import fs from 'node:fs';
import { basename, join } from 'node:path';
import { joinToolFiles } from '../clients/collection.ts';
import { collapseWorkspaces, isWorkspace, SHARED_FILE_NAMES } from '../clients/openclaw/collapse.ts';
import { confine, destinationOf } from '../platform/boundary.ts';
import { writeAtomic } from '../platform/files.ts';
import type { Listing, Upstream } from './upstream.ts';
import { type WalkOptions, walk } from './walk.ts';

export const MARKDOWN = /\.md$/i;
export const ANY_AGENT_FILE = /^(?!SKILL\.md$).*\.(md|toml|json)$|^opencode\.jsonc$/i;

type Identity = Pick<Upstream, 'id' | 'kind' | 'scope' | 'isAgentsFolder' | 'isAdded' | 'isImport'>;

/** A folder of agent files that is only read. */
export function readOnlyFolder(identity: Identity, root: string, options: WalkOptions): Upstream {
  return { ...identity, location: root, root, list: (fingerprint) => walk(root, options, fingerprint) };
}

export function writableFolder(identity: Identity, root: string, options: WalkOptions): Upstream {
  const at = (key: string): string => confine(join(root, key), options.boundary);
  return {
    ...readOnlyFolder(identity, root, options),
    write(key, bytes) {
      // An agent that is a link is edited at its target, as an editor would.
      const path = destinationOf(at(key));
      writeAtomic(path, bytes, { permissions: fs.statSync(path, { throwIfNoEntry: false })?.mode, durable: true });
    },
    remove: (key) => fs.unlinkSync(at(key)),
  };
}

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
export function joinCollection(listing: Listing, root: string, rootName: string): Listing {
  return collapseWorkspaces(joinToolFiles(listing, root), rootName);
}

/** Any folder that the user points at: agents in any format, and workspaces. */
export function collectionFolder(identity: Identity, root: string, boundary?: string): Upstream {
  const folder = writableFolder(identity, root, { match: ANY_AGENT_FILE, boundary, narrow: narrowCollection });
  return { ...folder, list: (fingerprint) => joinCollection(folder.list(fingerprint), root, basename(root)) };
}
