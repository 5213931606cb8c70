import fs from 'node:fs';
import { relative, sep } from 'node:path';
import { z } from 'zod';
import type { IndexedAgent } from '../../catalog/record.ts';
import { writeIfChanged } from '../../platform/files.ts';
import { readObject } from '../../platform/json.ts';
import { refuseNewer } from '../../platform/versions.ts';
import { asRecorded } from '../home/content.ts';
import type { Home } from '../home/home.ts';
import { reachablePermissions } from '../home/permissions.ts';
import { estimateFileTokens } from '../resolve/describe.ts';
import type { StoredAgent } from '../resolve/resolved-agent.ts';
import { totalsOf } from '../resolve/totals.ts';

const REGISTRY_VERSION = 1;
const FILE = 'references/registry.json';
const HEAD = `{\n  "version": ${REGISTRY_VERSION},\n`;

export const registrySchema = z.looseObject({
  version: z.literal(REGISTRY_VERSION),
  agents: z.array(
    z.looseObject({
      id: z.string().describe('Unique in this home, and safe to type'),
      name: z.string().describe('Unique in this home: the declared name, or the id after a clash'),
      declared_name: z.string(),
      path: z.string().describe('Relative to the home'),
      summary: z.string(),
      keywords: z.array(z.string()),
      category: z.string(),
      source: z.string(),
      mode: z.string(),
      token_estimate: z.int(),
      listing_token_estimate: z.int(),
      content_hash: z.string().describe('SHA-256 of the file, in hexadecimal'),
    }),
  ),
  stats: z.looseObject({
    total_agents: z.int(),
    total_tokens: z.int(),
    listing_tokens: z.int(),
    categories: z.record(z.string(), z.int()),
  }),
});

const FIELDS = Object.keys(registrySchema.shape.agents.element.shape) as (keyof IndexedAgent)[];

function startsAsOurs(path: string): boolean {
  const head = Buffer.alloc(HEAD.length);
  const fd = fs.openSync(path, 'r');
  try {
    fs.readSync(fd, head);
  } finally {
    fs.closeSync(fd);
  }
  return head.toString() === HEAD;
}

/** The file is derived, and any damage heals. But one that a later release wrote is not ours to replace. */
export function checkRegistryFile(home: Home): void {
  const path = home.team?.readable(FILE) ?? home.at(FILE);
  if (!fs.statSync(path, { throwIfNoEntry: false })?.isFile() || startsAsOurs(path)) return;
  refuseNewer(path, readObject(path), REGISTRY_VERSION);
}

/** An agent as its row has it. In a project that is the same in every clone, whatever its line ends. */
function rowAgent({ agent, entry, content, home }: StoredAgent, recorded: Set<string>): IndexedAgent {
  if (!home.team) return { ...agent, path: `agents/${entry.path}` };
  // A project's home has no snapshots, so there a copied agent's row names the original.
  const [path, committed] = [relative(home.dir, agent.path).replaceAll(sep, '/'), asRecorded(content, recorded)];
  return { ...agent, path, content_hash: committed.hash, token_estimate: estimateFileTokens(committed) };
}

function rowOf(agent: IndexedAgent): Record<string, unknown> {
  const row: Record<string, unknown> = {};
  for (const field of FIELDS) row[field] = agent[field];
  return row;
}

/** Writes a home's `registry.json`, and returns its path. */
export function writeRegistryFile(home: Home, stored: StoredAgent[]): string {
  const hashes = new Set(home.team?.saved.manifest.entries.map(({ hash }) => hash));
  const agents = stored.map((member) => rowAgent(member, hashes));
  const rows = agents.map(rowOf);
  const registry = { version: REGISTRY_VERSION, agents: rows, stats: totalsOf(agents) };
  const path = home.at(FILE);
  // It holds descriptions, so it is as private as the most private agent.
  const modes = home.team ? stored.map(({ agent }) => reachablePermissions(agent.path, path)) : [0o600];
  const permissions = modes.reduce((common, mode) => common & mode, 0o666);
  writeIfChanged(path, `${JSON.stringify(registry, null, 2)}\n`, { permissions });
  const { mode } = fs.statSync(path);
  if (mode & 0o044 & ~permissions) fs.chmodSync(path, mode & permissions);
  return path;
}
