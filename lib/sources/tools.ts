import { join } from 'node:path';
import type { AgentFormat } from '../agent/definition.ts';
import type { Context } from '../platform/context.ts';
import { MARKDOWN, readOnlyFolder } from './folder.ts';
import type { Upstream } from './upstream.ts';

interface Tool {
  id: string;
  format: AgentFormat;
  project: string;
  user: (context: Context) => string;
  match: RegExp;
  /** The tool does not look in folders below its own. */
  flat?: boolean;
}

const inHome = (path: string) => (context: Context) => join(context.userDir, path);
const inXdg = (path: string) => (context: Context) =>
  join(context.env.XDG_CONFIG_HOME || join(context.userDir, '.config'), path);
const inCodexHome = (context: Context): string =>
  join(context.env.CODEX_HOME || join(context.userDir, '.codex'), 'agents');

const TOOLS: Tool[] = [
  { id: 'copilot', format: 'copilot', project: '.github/agents', user: inHome('.copilot/agents'), match: MARKDOWN },
  { id: 'opencode', format: 'opencode', project: '.opencode/agents', user: inXdg('opencode/agents'), match: MARKDOWN },
  {
    id: 'opencode-agent',
    format: 'opencode',
    project: '.opencode/agent',
    user: inXdg('opencode/agent'),
    match: MARKDOWN,
  },
  {
    id: 'gemini',
    format: 'gemini',
    project: '.gemini/agents',
    user: inHome('.gemini/agents'),
    match: /^[^_].*\.md$/,
    flat: true,
  },
  { id: 'cursor', format: 'cursor', project: '.cursor/agents', user: inHome('.cursor/agents'), match: MARKDOWN },
  { id: 'codex', format: 'codex', project: '.codex/agents', user: inCodexHome, match: /\.toml$/i },
  { id: 'kiro', format: 'kiro', project: '.kiro/agents', user: inHome('.kiro/agents'), match: /\.(json|md)$/i },
];

/** The agents folders of other coding tools. Their files belong to those tools, and are only read. */
export function toolFolders(context: Context, scope: 'user' | 'project'): Upstream[] {
  const boundary = scope === 'project' ? context.project : undefined;
  return TOOLS.map(({ id, format, match, flat, project, user }) =>
    readOnlyFolder(
      { id: boundary ? `project-${id}` : id, kind: 'tool', scope },
      boundary ? join(boundary, project) : user(context),
      { match, format, boundary, narrow: flat ? (names) => names.filter((name) => match.test(name)) : undefined },
    ),
  );
}

/** Whether a path lies in a folder that belongs to another tool. */
export function isToolPath(path: string): boolean {
  return TOOLS.some(({ project }) => path.includes(`/${project}/`)) || /\/(\.copilot|opencode)\/agents?\//.test(path);
}
