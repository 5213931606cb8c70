import { RegistryError } from '../../platform/errors.ts';
import { textField } from '../assemble.ts';
import { fieldKey, type HeaderFields, isRecord } from '../header.ts';
import { flagField, foreignAgent, readMarkdown, refuseOtherFile } from './foreign.ts';
import type { FormatReader } from './reader.ts';
import { fitsPattern, type ToolRules, toolTable } from './tool-grants.ts';

const OPENCODE_TOOLS = toolTable({
  Read: 'read',
  Grep: 'grep',
  Glob: 'glob',
  Edit: 'edit',
  Write: 'edit',
  NotebookEdit: 'edit',
  Bash: 'bash',
  WebFetch: 'webfetch',
  WebSearch: 'websearch',
  TodoWrite: 'todowrite',
});

type Access = 'allowed' | 'limited' | 'denied';

/** A rule is an action, or a map from patterns of commands or paths to actions. The last match wins. */
function applyRule(before: Access, rule: unknown): Access {
  let access = before;
  for (const [pattern, action] of isRecord(rule) ? Object.entries(rule) : [['*', rule] as const]) {
    const next = action === 'allow' ? 'allowed' : action === 'ask' ? 'limited' : 'denied';
    access = pattern === '*' || next === access ? next : 'limited';
  }
  return access;
}

function toolRules(fields: HeaderFields): ToolRules {
  const tools = fields.get('tools') ?? {};
  const written = fields.get('permission') ?? {};
  const permission = ['allow', 'ask', 'deny'].includes(written as string) ? { '*': written } : written;
  if (!isRecord(tools)) return { unreadable: 'tools' };
  if (!isRecord(permission)) return { unreadable: 'permission' };

  // The older `tools` map comes first, and its three ways to change a file are one permission.
  const switches = Object.entries(tools).map(([name, on]) => {
    return [/^(write|patch)$/i.test(name) ? 'edit' : name, on === true ? 'allow' : 'deny'] as const;
  });
  const rules = [...new Map([...switches, ...Object.entries(permission)])];
  const accessTo = (name: string): Access =>
    rules.reduce<Access>(
      (access, [pattern, rule]) => (fitsPattern(pattern.toLowerCase(), name) ? applyRule(access, rule) : access),
      'allowed',
    );
  const names = [...OPENCODE_TOOLS.keys()];
  const denied = names.filter((name) => accessTo(name) === 'denied');
  // A tool switched off by name stays off, whatever follows.
  denied.push(...Object.keys(tools).filter((name) => tools[name] !== true && !/[*?]/.test(name)));
  if (permission.write !== undefined && permission.write !== 'allow') denied.push('write');
  // A rule about anything else, such as `task` or an MCP server's tools, still closes the list.
  if (rules.some(([, rule]) => applyRule('allowed', rule) !== 'allowed')) denied.push('task');
  return { denied, limited: names.filter((name) => accessTo(name) === 'limited') };
}

export const readOpenCode: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  if (flagField(fields, 'disable')) throw new RegistryError('it is switched off by "disable: true"');
  const body = markdown.body || (textField(fields, 'prompt') ?? '');
  if (/^\{file:[^}]*\}$/.test(body)) refuseOtherFile();
  const path = file.key.split(/(?:^|\/)\.?opencode\/agents?\//).at(-1) ?? file.key;
  return foreignAgent(
    { fields, body },
    {
      name: textField(fields, 'name') ?? path.replace(/\.md$/i, ''),
      table: OPENCODE_TOOLS,
      ...toolRules(fields),
      maxTurns: fields.get('steps') ?? fields.get(fieldKey('maxSteps')),
      // OpenCode never delegates to a primary agent: the user switches to it.
      manualOnly: textField(fields, 'mode') === 'primary',
      warnings: body.includes('{file:') ? ['its {file:…} references are left as written, and never read'] : [],
    },
  );
};
