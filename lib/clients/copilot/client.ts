import { join } from 'node:path';
import { flagField, textField } from '../../catalog/assemble.ts';
import { MARKDOWN } from '../../catalog/folder.ts';
import { stemOf } from '../../catalog/ids.ts';
import type { Upstream } from '../../catalog/upstream.ts';
import type { Context } from '../../platform/context.ts';
import type { Client } from '../client.ts';
import { foreignAgent, readMarkdown } from '../shared/foreign.ts';
import { folderFromEnv, plainFolder, scopeOf, type ToolScope, xdgConfig } from '../shared/places.ts';
import type { FormatReader } from '../shared/reader.ts';
import { loadFirstOfEachName, standardSources } from '../shared/standard-skills.ts';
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

const readCopilot: FormatReader = (file) => {
  const markdown = readMarkdown(file);
  if (!markdown) return undefined;
  const { fields } = markdown;
  const delegatesFreely = !fields.has('agents') || toolNames(fields.get('agents'))?.includes('*');
  return foreignAgent(markdown, {
    name: stemOf(file.key),
    label: textField(fields, 'name'),
    table: COPILOT_TOOLS,
    listed: fields.get('tools'),
    denied: delegatesFreely ? [] : ['agent'],
    manualOnly: flagField(fields, 'infer') === false,
  });
};

/** VS Code keeps a user's agents among the prompts of its profile. */
function vsCodePrompts(context: Context): string {
  const data =
    process.platform === 'darwin' ? join(context.userDir, 'Library/Application Support') : xdgConfig(context);
  return join(data, 'Code/User/prompts');
}

const copilotFolder = (context: Context): string => folderFromEnv(context, 'COPILOT_HOME', '.copilot');

function agentSources(context: Context, scope: ToolScope): Upstream[] {
  const { project } = scope;
  const folder = project ? join(project, '.github') : copilotFolder(context);
  const ofEditor = project ? join(folder, 'chatmodes') : vsCodePrompts(context);
  return [
    plainFolder('copilot', scope, join(folder, 'agents'), { match: MARKDOWN, format: 'copilot' }),
    plainFolder('vscode', scope, ofEditor, { match: /\.(agent|chatmode)\.md$/i, format: 'copilot' }),
  ];
}

export const copilot: Client = {
  id: 'copilot',
  title: 'Copilot',
  agents: {
    format: 'copilot',
    folders: ['.github/agents', '.copilot/agents'],
    read: readCopilot,
    sources: (context, scope) => agentSources(context, scopeOf(context, scope)),
  },
  skills: {
    sources: (context) =>
      standardSources('copilot', { project: '.github/skills', user: join(copilotFolder(context), 'skills') }, context),
    load: loadFirstOfEachName,
  },
};
