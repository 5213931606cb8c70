import type { AgentDefinition, RunFields } from '../../../catalog/definition.ts';
import { clientText, readAsClient } from './header.ts';
import { clientToolLists } from './tool-lists.ts';

/** Claude Code cuts a skill's description, with its `when_to_use`, to this length. */
const SKILL_TEXT_CHARS = 1536;
/** An agent with `memory` gets these tools on top of its own. */
const MEMORY_TOOLS = ['Write', 'Edit', 'Read'];

/** A skill's entry in Claude Code's listing. Without a text it is the name alone. */
export function skillLine(name: string, alias: string | undefined, text: string | undefined): string {
  if (text === undefined) return `- ${name}`;
  const line = text
    .replace(/[\t\n\r]+/g, ' ')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
  const cut = line.length > SKILL_TEXT_CHARS ? `${line.slice(0, SKILL_TEXT_CHARS - 1)}…` : line;
  return `- ${name}${alias ? ` (${alias})` : ''}: ${cut}`;
}

function toolsText({ tools, disallowedTools = [], memory }: RunFields): string {
  const granted = tools ? [...tools, ...(memory ? MEMORY_TOOLS.filter((tool) => !tools.includes(tool)) : [])] : [];
  if (granted.length === 0)
    return disallowedTools.length > 0 ? `All tools except ${disallowedTools.join(', ')}` : 'All tools';
  return granted.filter((tool) => !disallowedTools.includes(tool)).join(', ') || 'None';
}

/** The description as the client reads it from the file's text, which can differ from ours: it stops at ` #`. */
function listedDescription(name: string, definition: AgentDefinition, fields: Record<string, unknown>): string {
  // Only a plugin's agent is listed with a colon in its name.
  if (!name.includes(':')) return clientText(fields.description)?.replaceAll('\\n', '\n') ?? definition.description;
  const written = clientText(fields.description) ?? clientText(fields.when_to_use);
  return written?.trim() ?? `Agent from ${name.replace(/:.*/s, '')} plugin`;
}

/** The line that Claude Code sends for an agent with every request. Given the file's text, it is exact. */
export function listingLine(name: string, definition: AgentDefinition, text?: string): string {
  const fields = text ? readAsClient(text).fields : undefined;
  const description = fields ? listedDescription(name, definition, fields) : definition.description;
  const run = fields ? { memory: definition.run.memory, ...clientToolLists(fields) } : definition.run;
  return `- ${name}: ${description} (Tools: ${toolsText(run)})\n`;
}
