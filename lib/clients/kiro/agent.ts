import { textField } from '../../catalog/assemble.ts';
import { fieldKey, type HeaderFields, isRecord } from '../../catalog/header.ts';
import { readDataFile } from '../shared/data-file.ts';
import { type ForeignFile, foreignAgent, readMarkdown, refuseOtherFile } from '../shared/foreign.ts';
import { type AgentText, type FormatReader, nameOrStem } from '../shared/reader.ts';
import { MUTATING_TOOLS, type ToolRules, toolNames, toolTable } from '../shared/tool-grants.ts';

const READ = '@builtin read fs_read fsRead';
const WRITE = '@builtin write fs_write fsWrite';

const KIRO_TOOLS = toolTable({
  Read: READ,
  Grep: `${READ} grep`,
  Glob: `${READ} glob`,
  Edit: WRITE,
  Write: WRITE,
  NotebookEdit: WRITE,
  Bash: '@builtin shell execute_bash execute_cmd',
  WebFetch: '@builtin web web_fetch',
  WebSearch: '@builtin web web_search',
  TodoWrite: '@builtin todo todo_list',
});

/** Capabilities of permission rules that have no counterpart here. Any other unknown one may cover every tool. */
const OTHER_CAPABILITIES = ['mcp', 'subagent', 'skill', 'power', 'context', 'diagnostics'];
const OWN_KEYS = ['allowedTools', 'toolsSettings', 'toolAliases', 'includeMcpJson', 'useLegacyMcpJson'];
const AGENT_KEY = new RegExp(`"(prompt|${OWN_KEYS.join('|')})"\\s*:|"tools"\\s*:\\s*\\[`);
const JSON_SYNTAX = { language: 'JSON', parse: JSON.parse, looksLikeAgent: (text: string) => AGENT_KEY.test(text) };

function readJson(file: AgentText): ForeignFile | undefined {
  const fields = readDataFile(file, JSON_SYNTAX);
  if (!fields) return undefined;
  const body = textField(fields, 'prompt') ?? '';
  const signs = [
    body,
    fields.has('name') || fields.has('description'),
    Array.isArray(fields.get('tools')) && toolNames(fields.get('tools')),
    OWN_KEYS.some((key) => fields.has(fieldKey(key))),
  ];
  return file.known || signs.filter(Boolean).length > 1 ? { fields, body } : undefined;
}

/** For such a tool we take a list of allowed commands or paths as a limit, though Kiro only asks outside it. */
function changesThings(name: string): boolean {
  return KIRO_TOOLS.get(name.toLowerCase())?.some((tool) => MUTATING_TOOLS.includes(tool)) ?? false;
}

function isLimitedBySettings([name, settings]: [string, unknown]): boolean {
  if (!isRecord(settings)) return settings !== null;
  return Object.entries(settings).some(([key, value]) => {
    const isSet = Array.isArray(value) ? value.length > 0 : Boolean(value);
    const isAllowList = /^allowed/.test(key) && changesThings(name) && !coversAll(value);
    return isSet && (isAllowList || /^(deny|denied|blocked|available)/.test(key));
  });
}

function coversAll(patterns: unknown): boolean {
  return [patterns ?? '*'].flat().some((pattern) => ['*', '**', '**/*', '.*'].includes(pattern as string));
}

function toolRules(fields: HeaderFields): ToolRules {
  const settings = fields.get(fieldKey('toolsSettings')) ?? {};
  const permissions = fields.get('permissions') ?? [];
  const rules = isRecord(permissions) ? permissions.rules : permissions;
  if (!isRecord(settings)) return { unreadable: 'toolsSettings' };
  if (!Array.isArray(rules) || !rules.every(isRecord)) return { unreadable: 'permissions' };

  const denied: string[] = [];
  const limited = Object.entries(settings)
    .filter(isLimitedBySettings)
    .map(([name]) => name);
  for (const { capability, effect, match, exclude } of rules) {
    if (typeof capability !== 'string') return { unreadable: 'permissions' };
    const isWhole = coversAll(match) && !exclude;
    if (effect === 'allow' && (isWhole || !changesThings(capability))) continue;
    const isKnown = KIRO_TOOLS.has(capability) || OTHER_CAPABILITIES.includes(capability);
    (effect === 'deny' && isWhole ? denied : limited).push(isKnown ? capability : '*');
  }
  return { listed: fields.get('tools') ?? [], denied, limited };
}

export const readKiro: FormatReader = (file) => {
  const agent = /\.json$/i.test(file.key) ? readJson(file) : readMarkdown(file);
  if (!agent) return undefined;
  const { fields } = agent;
  const body = agent.body || (textField(fields, 'prompt') ?? '');
  if (/^file:\/\/[^\n]*$/.test(body)) refuseOtherFile();
  const warnings = fields.get('tools') ? [] : ['it lists no tools, so it runs with none'];
  if (toolNames(fields.get('resources') ?? [])?.length !== 0) warnings.push('its resources are not loaded');
  return foreignAgent(
    { fields, body },
    {
      name: nameOrStem(fields, file),
      table: KIRO_TOOLS,
      ownFields: [...OWN_KEYS, 'permissions'],
      ...toolRules(fields),
      warnings,
    },
  );
};
