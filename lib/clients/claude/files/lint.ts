import { fieldKey, isRecord } from '../../../catalog/header.ts';
import { metadataSchema } from '../../../catalog/metadata.ts';
import type { Kind } from '../../../catalog/record.ts';
import { correctSpelling } from '../../../catalog/spelling.ts';
import { clip, plainLine } from '../../../platform/text.ts';
import { FIELD_VALUES, PRIVILEGED_READERS, RUN_READERS, readFields } from './run-fields.ts';
import { CLIENT_TOOLS, clientList, toolOf } from './tool-lists.ts';

/** Something in a header that Claude Code passes over, and that its author probably meant otherwise. */
export interface Slip {
  code: 'unknown-field' | 'unknown-tool' | 'unknown-model' | 'bad-value';
  message: string;
}

type Fields = Record<string, unknown>;

const words = (text: string): string[] => text.split(/\s+/);
const AGENT_READERS = { ...RUN_READERS, ...PRIVILEGED_READERS };
const TOOL_FIELDS: Record<Kind, string[]> = {
  agent: ['tools', 'disallowedTools'],
  skill: ['allowed-tools', 'disallowed-tools', 'disallowedTools'],
};
const CLIENT_FIELDS: Record<Kind, string[]> = {
  agent: ['name', 'description', ...TOOL_FIELDS.agent, ...Object.keys(AGENT_READERS)],
  skill: [
    ...words('name description when_to_use argument-hint arguments disable-model-invocation user-invocable'),
    ...words('model effort context agent background hooks paths shell'),
    ...TOOL_FIELDS.skill,
  ],
};
/** Agents and skills name their tool list differently, and people mix the two up. */
const OTHER_KINDS_LIST: Record<Kind, [string, string]> = {
  agent: ['allowedtools', 'tools'],
  skill: ['tools', 'allowed-tools'],
};
const OUR_FIELDS = [...Object.keys(metadataSchema.shape), 'disable-model-invocation', 'call_sign', 'freshness'];
/** Other tools' keys that happen to be one letter from one of the client's. */
const FOREIGN_FIELDS = ['mode', 'agents'];
const MODELS = words('inherit sonnet opus haiku fable opusplan best');
const HOOK_EVENTS = words(`PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied Notification
  UserPromptSubmit Stop StopFailure SubagentStart SubagentStop SessionStart SessionEnd PreCompact PostCompact`);

const quote = (value: unknown): string => `"${clip(plainLine(String(value)), 60)}"`;
const hint = (near: string | undefined): string => (near ? `; did you mean "${near}"?` : '');

/** A key that is near none of the known ones is taken for the author's own. */
function fieldSlips(fields: Fields, kind: Kind): Slip[] {
  return Object.keys(fields).flatMap((key) => {
    const isOurs = OUR_FIELDS.some((field) => fieldKey(field) === fieldKey(key));
    const ofClient = CLIENT_FIELDS[kind];
    if (ofClient.includes(key) || FOREIGN_FIELDS.includes(key)) return [];
    if (isOurs && !ofClient.some((field) => fieldKey(field) === fieldKey(key))) return [];
    const [mixedUp, proper] = OTHER_KINDS_LIST[kind];
    const near = fieldKey(key) === mixedUp ? proper : correctSpelling(key, [...ofClient, ...OUR_FIELDS]);
    return near ? { code: 'unknown-field', message: `the field ${quote(key)} is ignored${hint(near)}` } : [];
  });
}

/** A name that is near no tool may be a plugin's or a newer client's, so it counts only if the list has no other. */
function toolSlips(field: string, value: unknown): Slip[] {
  const entries = clientList(value);
  const unknown = entries.filter((entry) => !CLIENT_TOOLS.includes(toolOf(entry) ?? '') && !/^(mcp__|\*$)/.test(entry));
  const slips = [...new Set(unknown)].flatMap((entry): Slip | [] => {
    const near = correctSpelling(/^[\w-]*/.exec(entry)?.[0] ?? '', CLIENT_TOOLS);
    return near ? { code: 'unknown-tool', message: `${quote(entry)} in ${field} is no tool${hint(near)}` } : [];
  });
  if (slips.length > 0 || field !== 'tools' || entries.length === 0 || unknown.length < entries.length) return slips;
  return [{ code: 'unknown-tool', message: 'none of its tools is known, so Claude Code would refuse to run it' }];
}

/** A gateway may serve any name, so only a near miss or a display name counts. */
function modelSlips(model: unknown): Slip[] {
  const name = typeof model === 'string' ? model.trim().toLowerCase().replace('[1m]', '') : '';
  if (!name || MODELS.includes(name)) return [];
  const parts: string[] = name.match(/[a-z]+/g) ?? [];
  const named = parts.map((part) => correctSpelling(part, MODELS)).find(Boolean);
  const isMisspelt = named && !parts.includes(named) && (parts.length === 1 || parts[0] === 'claude');
  const isBareVersion = named && name.startsWith(named);
  if (!isMisspelt && !isBareVersion && !name.includes(' ') && name !== 'default') return [];
  const message = `the model ${quote(model)} is no alias or id, and is sent as written${hint(named ?? 'inherit')}`;
  return [{ code: 'unknown-model', message }];
}

function valueSlips(fields: Fields, kind: Kind): Slip[] {
  const lookUp = (name: string): unknown => fields[name];
  const accepted = { ...readFields(RUN_READERS, lookUp), ...readFields(PRIVILEGED_READERS, lookUp) };
  return (kind === 'agent' ? Object.keys(AGENT_READERS) : ['model', 'effort']).flatMap((name) => {
    const value = fields[name] ?? '';
    if (name in accepted || ['', false, 'false'].includes(value as string)) return [];
    const options: readonly string[] | undefined = FIELD_VALUES[name as keyof typeof FIELD_VALUES];
    const near = typeof value === 'string' ? correctSpelling(value, options ?? ['true', 'false']) : undefined;
    // Many public agents have a colour of their own, which does no harm.
    if (name === 'color' && !near) return [];
    const written = typeof value === 'object' ? `as a ${Array.isArray(value) ? 'list' : 'map'}` : quote(value);
    const remedy = hint(near) || (options ? `; use ${options.join(', ')}` : '');
    return { code: 'bad-value', message: `Claude Code ignores ${name} ${written}${remedy}` };
  });
}

function hookSlips(hooks: unknown): Slip[] {
  return Object.keys(isRecord(hooks) ? hooks : {}).flatMap((event) => {
    const near = HOOK_EVENTS.includes(event) ? undefined : correctSpelling(event, HOOK_EVENTS);
    return near ? { code: 'bad-value', message: `${quote(event)} is no hook event${hint(near)}` } : [];
  });
}

/** The slips in a header's fields, as `readAsClient` gives them. */
export function findSlips(fields: Fields, kind: Kind): Slip[] {
  return [
    ...fieldSlips(fields, kind),
    ...TOOL_FIELDS[kind].flatMap((field) => toolSlips(field, fields[field])),
    ...modelSlips(fields.model),
    ...valueSlips(fields, kind),
    ...hookSlips(fields.hooks),
  ];
}
