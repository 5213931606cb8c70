import { textField } from '../../../catalog/assemble.ts';
import { splitFrontMatter } from '../../../catalog/front-matter.ts';
import { fieldKey, isRecord } from '../../../catalog/header.ts';
import { correctSpelling } from '../../../catalog/spelling.ts';
import { decode, encodingFault, isUtf16 } from '../../../platform/decode.ts';
import { causeOf } from '../../../platform/errors.ts';
import { clip, plainLine, stripControls } from '../../../platform/text.ts';
import { type ClientHeader, readAsClient } from './header.ts';
import { clientToolLists, haveSameEffect, type ToolLists } from './tool-lists.ts';

/** A malformed hook for one of these could let through what it was meant to stop, so the client drops the agent. */
const GUARD_EVENTS = ['PreToolUse', 'PermissionRequest'];
/** The field that each type of hook cannot do without. */
const HOOK_NEEDS = new Map(
  Object.entries({ command: 'command', prompt: 'prompt', agent: 'prompt', http: 'url', mcp_tool: 'tool' }),
);

/** Names the key that was probably meant as `name`, if the header has one. */
function misspelling(fields: Record<string, unknown>, name: string): string | undefined {
  const written = Object.keys(fields).find((key) => key !== name && correctSpelling(plainLine(key), [name]));
  return written && `its key ${JSON.stringify(clip(written.replace(/[^ -~]/g, '?'), 40))} must be spelt "${name}"`;
}

function textFault(fields: Record<string, unknown>, name: string): string | undefined {
  const value = fields[name] ?? '';
  if (value === '') return misspelling(fields, name) ?? `it has no ${name}`;
  return typeof value === 'string' ? undefined : `its ${name} is not text; put it in quotes`;
}

function nameFault(name: string): string | undefined {
  if (name.normalize('NFKC').includes(':')) return 'its name has a ":", which is kept for plugins';
  return name.startsWith('-') ? 'its name starts with "-"' : undefined;
}

function isHook(hook: unknown): boolean {
  const needed = isRecord(hook) && typeof hook.type === 'string' && HOOK_NEEDS.get(hook.type);
  return Boolean(needed && typeof hook[needed] === 'string');
}

function isHookGroup(group: unknown): boolean {
  return isRecord(group) && Array.isArray(group.hooks) && group.hooks.every(isHook);
}

function hooksFault(hooks: unknown): string | undefined {
  if (!hooks) return undefined;
  if (!isRecord(hooks)) return 'its hooks field is not a map from events to hooks';
  const broken = GUARD_EVENTS.find((event) => {
    const groups = hooks[event] ?? [];
    return !Array.isArray(groups) || !groups.every(isHookGroup);
  });
  return broken && `its ${broken} hooks are not of the form [{hooks: [{type: command, command: …}]}]`;
}

/** Why Claude Code would not load a file from an agents folder. */
export function whyDropped(key: string, { fields, fault }: ClientHeader): string | undefined {
  if (!key.endsWith('.md')) return 'its file name does not end in lower-case ".md"';
  return (
    fault ??
    textFault(fields, 'name') ??
    textFault(fields, 'description') ??
    nameFault(String(fields.name)) ??
    hooksFault(fields.hooks)
  );
}

/** What our lenient reader took the author to mean. */
export interface Meant extends ToolLists {
  name?: string;
  description?: string;
}

/** Quotes, escapes and spacing differ between two readings of the same text, so only letters and digits count. */
function isCutShort(fields: Record<string, unknown>, name: string, meant = ''): boolean {
  // In a header that is not valid YAML, our reader takes a key that it does not know for more of the description.
  const nextKey = [...meant.matchAll(/\n(?!user:|assistant:)([a-z][\w-]*):/g)].find(([, key = '']) => key in fields);
  const letters = (text: string): string => stripControls(text).replace(/\\+n|[^\p{L}\p{N}]/gu, '');
  return (
    fields[name] !== meant && letters(String(fields[name])).length < letters(meant.slice(0, nextKey?.index)).length
  );
}

/** What Claude Code gets wrong in a file that it loads. */
export function whyMisread(bytes: Uint8Array, { fields, body }: ClientHeader, meant: Meant): string | undefined {
  const garbled = encodingFault(bytes);
  if (garbled) return garbled;
  const losesTools = !haveSameEffect(clientToolLists(fields), meant);
  const cut = (['name', 'description'] as const).find((name) => isCutShort(fields, name, meant[name]));
  if (!losesTools && !cut) return undefined;
  const hiddenKeys = [...body.slice(0, 4000).matchAll(/^(\w+):/gm)].map(([, key = '']) => fieldKey(key));
  if (meant.description?.includes('---') || (losesTools && hiddenKeys.some((key) => key.endsWith('tools'))))
    return 'all that follows a "---" in its header is lost';
  if (!losesTools) return `its ${cut} is cut short, at a " #" or at a line that is not indented; put it in quotes`;
  const spelling = misspelling(fields, 'tools') ?? misspelling(fields, 'disallowedTools');
  return spelling ?? 'its limits on tools are not applied as written; list tool names, with commas between them';
}

/** What Claude Code gets wrong in a skill or command. It loads one whatever its header holds, if need be with no fields. */
export function whySkillMisread(bytes: Uint8Array): string | undefined {
  if (isUtf16(bytes)) return 'it is saved as UTF-16';
  const text = decode(bytes);
  const header = readAsClient(new TextDecoder().decode(bytes));
  if (header.fault)
    return /^\s*---[^\n]*\n\s*[\w-]+:/.test(text.slice(0, 1000))
      ? `${header.fault}, so every field is lost`
      : undefined;
  try {
    const description = textField(splitFrontMatter(text).fields, 'description');
    // A skill's tool lists have other keys than an agent's, so only the text is compared.
    const fields: Record<string, unknown> = { ...header.fields, tools: undefined, disallowedTools: undefined };
    return whyMisread(bytes, { ...header, fields }, { description: fields.description ? description : undefined });
  } catch (error) {
    return causeOf(error);
  }
}
