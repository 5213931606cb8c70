import { textField } from '../../catalog/assemble.ts';
import { fieldKey } from '../../catalog/header.ts';
import { RegistryError } from '../../platform/errors.ts';
import { foreignAgent, readMarkdown } from '../shared/foreign.ts';
import { type FormatReader, nameOrStem } from '../shared/reader.ts';
import { toolTable } from '../shared/tool-grants.ts';

const GEMINI_TOOLS = toolTable({
  Read: 'read_file read_many_files',
  Grep: 'grep_search search_file_content',
  Glob: 'glob list_directory',
  Edit: 'replace',
  Write: 'write_file',
  Bash: 'run_shell_command',
  WebFetch: 'web_fetch',
  WebSearch: 'google_web_search',
  TodoWrite: 'write_todos',
});

export const readGemini: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  if (textField(fields, 'kind') === 'remote' || fields.has(fieldKey('agent_card_url'))) {
    throw new RegistryError('it is a remote agent, which has no prompt to run here');
  }
  return foreignAgent(markdown, {
    name: nameOrStem(fields, file),
    label: textField(fields, 'display_name'),
    table: GEMINI_TOOLS,
    listed: fields.get('tools'),
    maxTurns: fields.get(fieldKey('max_turns')),
  });
};
