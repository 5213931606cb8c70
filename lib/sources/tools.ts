import { join } from 'node:path';
import type { AgentFormat } from '../agent/definition.ts';
import type { Place } from '../platform/context.ts';
import { MARKDOWN, readOnlyFolder } from './folder.ts';
import type { Upstream } from './upstream.ts';

interface Tool {
  id: string;
  format: AgentFormat;
  project: string;
  user: (place: Place) => string;
  match: RegExp;
  /** The tool does not look in folders below its own. */
  flat?: boolean;
}

const inHome = (path: string) => (place: Place) => join(place.userDir, path);
const inXdg = (path: string) => (place: Place) =>
  join(place.env.XDG_CONFIG_HOME || join(place.userDir, '.config'), path);
const inCodexHome = (place: Place): string => join(place.env.CODEX_HOME || join(place.userDir, '.codex'), 'agents');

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
export function toolFolders(place: Place, scope: 'user' | 'project'): Upstream[] {
  const boundary = scope === 'project' ? place.project : undefined;
  return TOOLS.map(({ id, format, match, flat, project, user }) =>
    readOnlyFolder(
      { id: boundary ? `project-${id}` : id, kind: 'tool', scope },
      boundary ? join(boundary, project) : user(place),
      { match, format, boundary, narrow: flat ? (names) => names.filter((name) => match.test(name)) : undefined },
    ),
  );
}

/** Whether a path lies in a folder that belongs to another tool. */
export function isToolPath(path: string): boolean {
  return TOOLS.some(({ project }) => path.includes(`/${project}/`)) || /\/(\.copilot|opencode)\/agents?\//.test(path);
}
