import { join } from 'node:path';
import { MARKDOWN } from '../catalog/folder.ts';
import type { Upstream } from '../catalog/upstream.ts';
import { type WalkOptions, walk } from '../catalog/walk.ts';
import type { Context } from '../platform/context.ts';
import { joinCodexRoles } from './codex/roles.ts';
import { geminiSources } from './gemini/client.ts';
import { joinKiroFiles } from './kiro/client.ts';
import { openCodeSources } from './opencode/places.ts';
import { folderFromEnv, type ToolScope, toolSource, xdgConfig } from './shared/places.ts';
import { relatedOnDisk } from './shared/related-files.ts';

function plainFolder(id: string, scope: ToolScope, root: string, options: WalkOptions): Upstream {
  return toolSource(id, scope, root, (fingerprint) => walk(root, { ...options, boundary: scope.project }, fingerprint));
}

/** VS Code keeps a user's agents among the prompts of its profile. */
function vsCodePrompts(context: Context): string {
  const data =
    process.platform === 'darwin' ? join(context.userDir, 'Library/Application Support') : xdgConfig(context);
  return join(data, 'Code/User/prompts');
}

function copilotSources(context: Context, scope: ToolScope): Upstream[] {
  const { project } = scope;
  const folder = project ? join(project, '.github') : folderFromEnv(context, 'COPILOT_HOME', '.copilot');
  const ofEditor = project ? join(folder, 'chatmodes') : vsCodePrompts(context);
  return [
    plainFolder('copilot', scope, join(folder, 'agents'), { match: MARKDOWN, format: 'copilot' }),
    plainFolder('vscode', scope, ofEditor, { match: /\.(agent|chatmode)\.md$/i, format: 'copilot' }),
  ];
}

function codexSource(context: Context, scope: ToolScope): Upstream {
  const folder = scope.project ? join(scope.project, '.codex') : folderFromEnv(context, 'CODEX_HOME', '.codex');
  const [root, config] = [join(folder, 'agents'), join(folder, 'config.toml')];
  return toolSource('codex', scope, root, (fingerprint) => {
    const options = { match: /\.toml$/i, format: 'codex', boundary: scope.project } as const;
    const hasOnlyConfig = !fingerprint.add(root) && fingerprint.add(config);
    const listing = hasOnlyConfig ? { files: [], skipped: [] } : walk(root, options, fingerprint);
    return joinCodexRoles(listing, relatedOnDisk(fingerprint, scope.project), config, (name) => `${name}.toml`);
  });
}

function kiroSource(context: Context, scope: ToolScope): Upstream {
  const folder = scope.project ? join(scope.project, '.kiro') : folderFromEnv(context, 'KIRO_HOME', '.kiro');
  const root = join(folder, 'agents');
  return toolSource('kiro', scope, root, (fingerprint) => {
    const listing = walk(root, { match: /\.(json|md)$/i, format: 'kiro', boundary: scope.project }, fingerprint);
    return joinKiroFiles(listing, relatedOnDisk(fingerprint, scope.project), () => folder);
  });
}

/** The places where other coding tools keep agents. docs/sources.md lists them. */
export function toolFolders(context: Context, which: 'user' | 'project'): Upstream[] {
  const scope = { project: which === 'project' ? context.project : undefined };
  const cursor = join(scope.project ?? context.userDir, '.cursor/agents');
  return [
    ...copilotSources(context, scope),
    ...openCodeSources(context, scope),
    ...geminiSources(context, scope),
    plainFolder('cursor', scope, cursor, { match: MARKDOWN, format: 'cursor' }),
    codexSource(context, scope),
    kiroSource(context, scope),
  ];
}

/** Whether a path lies in a folder that belongs to another tool. */
export function isToolPath(path: string): boolean {
  return /\/(\.(github|copilot|gemini|cursor|codex|kiro)|\.?opencode)\/agents?\//.test(path);
}
