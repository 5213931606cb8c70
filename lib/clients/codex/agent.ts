import { textField } from '../../catalog/assemble.ts';
import { fieldKey, type HeaderFields, isRecord } from '../../catalog/header.ts';
import { RegistryError } from '../../platform/errors.ts';
import { readDataFile } from '../shared/data-file.ts';
import { foreignAgent } from '../shared/foreign.ts';
import { type FormatReader, nameOrStem } from '../shared/reader.ts';
import { CLAUDE_TOOLS, MUTATING_TOOLS } from '../shared/tool-grants.ts';

const TOML = {
  language: 'TOML',
  // The trip through JSON turns TOML's dates into the text that metadata expects.
  parse: (text: string): unknown => JSON.parse(JSON.stringify(Bun.TOML.parse(text))),
  looksLikeAgent: (text: string): boolean => /^[ \t]*["']?developer_instructions["']?[ \t]*=/m.test(text),
};

/** Any other value, a custom profile included, counts as read-only. */
const WRITABLE: Record<string, RegExp> = {
  sandbox_mode: /^(workspace-write|danger-full-access)$/,
  default_permissions: /^:(workspace|danger-[a-z-]+)$/,
};

/** Those after the first two say where tools reach or when Codex asks, which Claude Code's own settings decide. */
const OWN_FIELDS = `sandbox_mode default_permissions approval_policy sandbox_workspace_write shell_environment_policy
  allow_login_shell`.split(/\s+/);

function isReadOnly(fields: HeaderFields): boolean {
  return Object.entries(WRITABLE).some(
    ([field, writable]) => fields.has(fieldKey(field)) && !writable.test(textField(fields, field) ?? ''),
  );
}

function deniedTools(fields: HeaderFields): string[] {
  const isOff = (table: string, key: string): boolean => {
    const settings = fields.get(table);
    return isRecord(settings) && settings[key] !== undefined && settings[key] !== true && !isRecord(settings[key]);
  };
  const search = fields.get(fieldKey('web_search')) ?? true;
  const maySearch = search === true || /^(live|cached|indexed)$/.test(textField(fields, 'web_search') ?? '');
  return [
    ...(!maySearch || isOff('tools', 'web_search') ? ['WebSearch', 'WebFetch'] : []),
    ...(isOff('features', 'shell_tool') ? ['Bash'] : []),
    ...(isOff('features', 'multi_agent') ? ['Agent'] : []),
    // The read-only sandbox has no network either.
    ...(isReadOnly(fields) ? ['WebFetch'] : []),
  ];
}

export const readCodex: FormatReader = (file) => {
  const fields = readDataFile(file, TOML);
  if (!fields) return undefined;
  const body = textField(fields, 'developer_instructions');
  // Codex's own config.toml may hold instructions too, but neither a name nor a description.
  if (!file.known && !fields.has('name') && !fields.has('description')) return undefined;
  if (!body) throw new RegistryError('it has no developer_instructions above its first [table]');
  const tools = fields.get('tools');
  return foreignAgent(
    { fields, body },
    {
      name: nameOrStem(fields, file),
      table: CLAUDE_TOOLS,
      // Codex's `tools` is a table of settings. A list is left over from a converted agent, and still restricts.
      listed: isRecord(tools) ? undefined : tools,
      ownFields: OWN_FIELDS,
      denied: deniedTools(fields),
      // Under this policy Codex asks before any command or edit that it does not know to be safe.
      limited: fields.get(fieldKey('approval_policy')) === 'untrusted' ? [...MUTATING_TOOLS] : [],
      readOnly: isReadOnly(fields),
    },
  );
};
