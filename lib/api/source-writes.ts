import fs from 'node:fs';
import { basename, join, posix } from 'node:path';
import { slugInAnyScript, slugify } from '../catalog/ids.ts';
import { type IndexedAgent, textPath } from '../catalog/record.ts';
import { editAgent, renderAgent } from '../catalog/render.ts';
import type { Upstream } from '../catalog/upstream.ts';
import { AGENT_FILE_NAMES, joinWorkspace, PRIVATE_FILE_NAMES, splitWorkspace } from '../catalog/workspace.ts';
import { host } from '../clients/host.ts';
import { parseAgent } from '../clients/parse.ts';
import { confine } from '../platform/boundary.ts';
import { realOrSelf } from '../platform/context.ts';
import { decode, encodingFault } from '../platform/decode.ts';
import { causeOf, RegistryError } from '../platform/errors.ts';
import { digest } from '../platform/paths.ts';
import type { AgentInput } from './agent-source.ts';

/** A file to write upstream, and the key of the agent that it makes or changes. */
export interface Write {
  agentKey: string;
  fileKey: string;
  text: string;
}

/** Refuses a text before it replaces an agent that worked. */
function checked(write: Write, format: IndexedAgent['format']): Write {
  const text = format === 'workspace' ? joinWorkspace([{ name: 'SOUL.md', text: write.text }]) : write.text;
  const result = parseAgent(Buffer.from(text), write.agentKey, { format, known: true });
  if (!result.ok) throw new RegistryError(`${write.fileKey} was not written: ${result.cause}`);
  return write;
}

/** The key of one file of a workspace, which is keyed `<folder>.md` even when the source is that folder itself. */
function partKey(upstream: Upstream, agent: IndexedAgent, name = 'AGENTS.md'): string {
  if (!(AGENT_FILE_NAMES as readonly string[]).includes(name)) {
    throw new RegistryError(`"${name}" is not a file of a workspace: ${AGENT_FILE_NAMES.join(', ')}`);
  }
  const folder = agent.internal.key.replace(/\.md$/, '');
  const { root } = upstream;
  const isRoot = root ? folder === basename(root) && !fs.existsSync(join(root, folder)) : folder === upstream.id;
  return isRoot ? name : posix.join(folder, name);
}

function checkName(agent: IndexedAgent, name: string | undefined): void {
  const own = posix.basename(agent.internal.key);
  if (name !== undefined && name !== own && name !== agent.internal.key)
    throw new RegistryError(`"${agent.id}" is the one file ${own}; it has no "${name}"`);
}

/** A workspace's private files are never in its snapshot, and are read from the upstream. */
export function readAgentFile(upstream: Upstream, agent: IndexedAgent, name?: string): string {
  const text = decode(fs.readFileSync(textPath(agent)));
  if (agent.format !== 'workspace') checkName(agent, name);
  if (agent.format !== 'workspace' || name === undefined) return text;
  const key = partKey(upstream, agent, name);
  const part = splitWorkspace(text).find((file) => file.name === name);
  if (part) return part.text;
  try {
    if (!upstream.root || !(PRIVATE_FILE_NAMES as readonly string[]).includes(name))
      throw new RegistryError('it does not exist');
    return decode(fs.readFileSync(confine(join(upstream.root, key), realOrSelf(upstream.root))));
  } catch (error) {
    throw new RegistryError(`${upstream.location}/${key}: ${causeOf(error)}`);
  }
}

export function planFileWrite(upstream: Upstream, agent: IndexedAgent, name: string | undefined, text: string): Write {
  const agentKey = agent.internal.key;
  if (agent.format === 'workspace') return { agentKey, fileKey: partKey(upstream, agent, name), text };
  checkName(agent, name);
  return checked({ agentKey, fileKey: agentKey, text }, agent.format);
}

function workspaceText({ description, prompt, tools, model, name }: Partial<AgentInput>): string {
  if (tools || model || name)
    throw new RegistryError("A workspace's name is its folder's, and it has no tools or model to set.");
  return `${[description, prompt].filter(Boolean).join('\n\n')}\n`;
}

export function planCreate(upstream: Upstream, { prompt, ...fields }: AgentInput): Write {
  const stem = slugify(fields.name) ?? slugInAnyScript(fields.name) ?? `agent-${digest(fields.name).slice(0, 6)}`;
  if (upstream.kind === 'workspace') {
    const text = workspaceText({ ...fields, name: undefined, prompt });
    return checked({ agentKey: `workspace-${stem}.md`, fileKey: `workspace-${stem}/SOUL.md`, text }, 'workspace');
  }
  const { name, description, tools, model } = fields;
  return checked(
    { agentKey: `${stem}.md`, fileKey: `${stem}.md`, text: renderAgent({ name, description, tools, model }, prompt) },
    host.id,
  );
}

export function planUpdate(upstream: Upstream, agent: IndexedAgent, changes: Partial<AgentInput>): Write {
  const garbled = agent.format !== 'workspace' && encodingFault(fs.readFileSync(textPath(agent)));
  if (garbled) throw new RegistryError(`${agent.path} was not changed: ${garbled}`);
  const [soul, ...others] = agent.format === 'workspace' ? splitWorkspace(readAgentFile(upstream, agent)) : [];
  // Only in a workspace like those that `createAgent` makes is it clear which text is the prompt.
  if (soul?.name === 'SOUL.md' && others.length === 0) {
    const [description, ...rest] = soul.text.trim().split(/\r?\n\r?\n/);
    const text = workspaceText({
      ...changes,
      description: changes.description ?? description,
      prompt: changes.prompt ?? rest.join('\n\n'),
    });
    return planFileWrite(upstream, agent, soul.name, text);
  }
  if (agent.format !== host.id)
    throw new RegistryError(`"${agent.id}" is in the ${agent.format} format; change it with writeFile.`);
  const { name, description, tools, model, prompt } = changes;
  return planFileWrite(
    upstream,
    agent,
    undefined,
    editAgent(readAgentFile(upstream, agent), { name, description, tools, model }, prompt),
  );
}
