import { textField } from '../../catalog/assemble.ts';
import { fieldKey, type HeaderFields, isRecord } from '../../catalog/header.ts';
import { fitsWildcard } from '../../platform/wildcard.ts';
import { foreignAgent, readMarkdown, refuseOtherFile } from '../shared/foreign.ts';
import type { FormatReader } from '../shared/reader.ts';
import { type ToolRules, toolTable } from '../shared/tool-grants.ts';

const OPENCODE_TOOLS = toolTable({
  Read: 'read',
  Grep: 'grep',
  Glob: 'glob',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  Bash: 'shell',
  WebFetch: 'webfetch',
  WebSearch: 'websearch',
  TodoWrite: 'todowrite',
});

/** A permission rule in the form of OpenCode 2. The action may be a wildcard pattern. */
interface Rule {
  action: string;
  resource: unknown;
  effect: unknown;
}

type Access = 'allowed' | 'limited' | 'denied';

/** OpenCode 1 says `bash` where OpenCode 2 says `shell`. */
function matches(pattern: string, action: string): boolean {
  return [action, ...(action === 'shell' ? ['bash'] : [])].some((name) => fitsWildcard(pattern.toLowerCase(), name));
}

/** The last matching rule wins. One for only some commands or paths leaves the tool limited. */
function accessTo(action: string, rules: Rule[]): Access {
  let access: Access = 'allowed';
  for (const { resource, effect } of rules.filter((rule) => matches(rule.action, action))) {
    const next = effect === 'allow' ? 'allowed' : effect === 'ask' ? 'limited' : 'denied';
    access = resource === '*' || next === access ? next : 'limited';
  }
  return access;
}

/** OpenCode 1's `tools` switches and `permission` map, as rules. Its three ways to change a file are one action. */
function versionOneRules(tools: Record<string, unknown>, permission: Record<string, unknown>): Rule[] {
  const switches = Object.entries(tools).map(([name, on]): [string, unknown] => [
    /^(write|patch|apply_patch|multiedit)$/i.test(name) ? 'edit' : name,
    on === true ? 'allow' : 'deny',
  ]);
  return [...new Map([...switches, ...Object.entries(permission)])].flatMap(([action, rule]) =>
    Object.entries(isRecord(rule) ? rule : { '*': rule }).map(([resource, effect]) => ({ action, resource, effect })),
  );
}

function isRule(value: unknown): value is Rule {
  return isRecord(value) && typeof value.action === 'string';
}

function toolRules(fields: HeaderFields): ToolRules {
  const tools = fields.get('tools') ?? {};
  const written = fields.get('permission') ?? {};
  const permission = ['allow', 'ask', 'deny'].includes(written as string) ? { '*': written } : written;
  const permissions = fields.get('permissions') ?? [];
  if (!isRecord(tools)) return { unreadable: 'tools' };
  if (!isRecord(permission)) return { unreadable: 'permission' };
  if (!Array.isArray(permissions) || !permissions.every(isRule)) return { unreadable: 'permissions' };

  // A file may carry both forms, and each version of OpenCode reads only one. So the stricter counts.
  const ruleSets = [versionOneRules(tools, permission), permissions];
  const having = (access: Access): string[] =>
    [...OPENCODE_TOOLS.keys()].filter((action) => ruleSets.some((rules) => accessTo(action, rules) === access));
  const restricted = ruleSets.flat().filter(({ effect }) => effect !== 'allow');
  const denied = [
    ...having('denied'),
    // A tool switched off by name stays off, whatever follows.
    ...Object.keys(tools).filter((name) => tools[name] !== true && !/[*?]/.test(name)),
    // OpenCode has no such action, but the author's meaning is plain.
    ...(restricted.some(({ action }) => action === 'write') ? ['write'] : []),
    // A rule about anything else, such as subagents or an MCP server's tools, still closes the list.
    ...(restricted.length > 0 ? ['subagent'] : []),
  ];
  return { denied, limited: having('limited') };
}

export const readOpenCode: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  const body = markdown.body || (textField(fields, 'system') ?? textField(fields, 'prompt') ?? '');
  const path = file.key.split(/(?:^|\/)agents?\//).at(-1) ?? file.key;
  const agent = foreignAgent(
    { fields, body },
    {
      name: textField(fields, 'name') ?? path.replace(/\.md$/i, ''),
      table: OPENCODE_TOOLS,
      ownFields: ['permission', 'permissions'],
      ...toolRules(fields),
      maxTurns: fields.get('steps') ?? fields.get(fieldKey('maxSteps')),
      // OpenCode never delegates to a primary agent: the user switches to it.
      manualOnly: textField(fields, 'mode') === 'primary',
      warnings: body.includes('{file:') ? ['its {file:…} references are left as written, and never read'] : [],
    },
  );
  return /^\{file:[^}]*\}$/.test(body) ? refuseOtherFile() : agent;
};
