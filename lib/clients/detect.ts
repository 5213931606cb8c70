import { flagField, textField } from '../catalog/assemble.ts';
import type { AgentFormat } from '../catalog/definition.ts';
import { splitFrontMatter } from '../catalog/front-matter.ts';
import { fieldKey, type HeaderFields, isRecord } from '../catalog/header.ts';
import { decode } from '../platform/decode.ts';
import { LIMITS } from '../platform/limits.ts';
import { formatOfFolder } from './clients.ts';
import { COPILOT_TOOLS } from './copilot/client.ts';
import { toolNames } from './shared/tool-grants.ts';

const GOVERNANCE_KEYS = ['tier', 'domain', 'specialization', 'capabilities', 'status', 'routing', 'safety_critical'];
const COPILOT_KEYS = ['handoffs', 'target', 'argument-hint', 'user-invocable', 'infer', 'agents'];
/** Claude Code takes an alias or an id. Copilot takes the name in its model picker, such as `Claude Sonnet 4.5`. */
const CLAUDE_CODE_MODEL = /^(inherit|default|sonnet|opus|haiku|fable)\S*$|^(\S*[./])?claude-[^\s.]*$/i;

/** Claude Code's own tools start with a capital or `mcp__`. */
function isCopilotTool(name: string): boolean {
  return !/^[A-Z]|^mcp__/.test(name) && (name.includes('/') || COPILOT_TOOLS.has(name.toLowerCase()));
}

function isCopilotHeader(fields: HeaderFields, header: string): boolean {
  const hasAny = (keys: string[]): boolean => keys.some((key) => fields.has(fieldKey(key)));
  if (hasAny(['call_sign']) || (fields.has('name') && hasAny(GOVERNANCE_KEYS))) return false;
  const model = textField(fields, 'model');
  return (
    hasAny(COPILOT_KEYS) ||
    // Field keys ignore hyphens, and only the hyphen distinguishes this from Claude Code's `mcpServers`.
    /^mcp-servers:/m.test(header) ||
    Array.isArray(fields.get('model')) ||
    (model !== undefined && !CLAUDE_CODE_MODEL.test(model.slice(0, 200))) ||
    (toolNames(fields.get('tools')) ?? []).some(isCopilotTool)
  );
}

/** The keys by which `formatOfRestrictions` tells. Few files have one, so few headers are parsed for it. */
const FOREIGN_RESTRICTION =
  /^[ "']{0,8}(?:(?:permissions?|readonly|toolsSettings|mode)["']?:|tools["']?: *(?:\{|\n +[^-\s]))/m;

/** Read as a Claude Code file, an agent restricted in another tool's way would get every tool. */
function formatOfRestrictions(fields: HeaderFields): AgentFormat | undefined {
  const [tools, permission, permissions] = ['tools', 'permission', 'permissions'].map((key) => fields.get(key));
  const rules = [isRecord(permissions) ? permissions.rules : permissions].flat().filter(isRecord);
  if (fields.has(fieldKey('toolsSettings')) || rules.some((rule) => 'capability' in rule)) return 'kiro';
  if (typeof tools === 'string' || Array.isArray(tools)) return undefined;
  const hasSwitch = fields.has('mode') && (fields.has('disable') || fields.has('disabled'));
  if (hasSwitch || permission || isRecord(tools) || rules.some((rule) => 'effect' in rule)) return 'opencode';
  return flagField(fields, 'readonly') ? 'cursor' : undefined;
}

function formatOfHeader(path: string, bytes: Uint8Array): AgentFormat | undefined {
  try {
    if (bytes.length > LIMITS.fileBytes) return undefined;
    const text = decode(bytes);
    const mayBeCopilot = /\.agent\.md$/i.test(path);
    if (!mayBeCopilot && !FOREIGN_RESTRICTION.test(text.slice(0, LIMITS.headerChars))) return undefined;
    const { fields = new Map(), body } = splitFrontMatter(text);
    if (mayBeCopilot && isCopilotHeader(fields, text.slice(0, text.length - body.length))) return 'copilot';
    return formatOfRestrictions(fields);
  } catch {
    // The reader will name what is wrong with the file.
    return undefined;
  }
}

/** The format of a file in a folder or repository that may hold any tool's agents. It never throws. */
export function detectFormat(path: string, bytes: Uint8Array): AgentFormat {
  if (/\.toml$/i.test(path)) return 'codex';
  if (/\.json$/i.test(path)) return 'kiro';
  return formatOfFolder(path) ?? (/\.chatmode\.md$/i.test(path) ? 'copilot' : formatOfHeader(path, bytes)) ?? 'claude';
}
