import { flagField, textField } from '../../catalog/assemble.ts';
import { foreignAgent, readMarkdown } from '../shared/foreign.ts';
import { type FormatReader, fileStem } from '../shared/reader.ts';
import { toolNames, toolTable } from '../shared/tool-grants.ts';

/** `codebase` returns the text of files. VS Code's `search` set includes it. */
const CODEBASE = 'search codebase search/codebase';
const EDIT_FILES = 'edit editFiles edit/editFiles';

/** GitHub's aliases, then VS Code's tool ids with and without their tool set. */
export const COPILOT_TOOLS = toolTable({
  Read: `read view NotebookRead readFile read/readFile search/readFile ${CODEBASE}`,
  Grep: `Grep textSearch search/textSearch ${CODEBASE}`,
  Glob: `Glob fileSearch search/fileSearch listDirectory search/listDirectory ${CODEBASE}`,
  Edit: `MultiEdit ${EDIT_FILES}`,
  Write: `Write ${EDIT_FILES}`,
  NotebookEdit: 'edit NotebookEdit editNotebook edit/editNotebook',
  Bash: 'execute shell Bash powershell runCommands runInTerminal execute/runInTerminal runCommands/runInTerminal',
  WebFetch: 'web WebFetch web_fetch fetch web/fetch',
  WebSearch: 'web WebSearch web_search',
  TodoWrite: 'todo todos TodoWrite',
});

export const readCopilot: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  const delegatesFreely = !fields.has('agents') || toolNames(fields.get('agents'))?.includes('*');
  return foreignAgent(markdown, {
    name: fileStem(file.key),
    label: textField(fields, 'name'),
    table: COPILOT_TOOLS,
    listed: fields.get('tools'),
    denied: delegatesFreely ? [] : ['agent'],
    manualOnly: flagField(fields, 'infer') === false,
  });
};
