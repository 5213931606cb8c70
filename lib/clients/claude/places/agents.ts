import fs from 'node:fs';
import {
  EARLIER_PINS_FOLDER,
  GENERATED_FOLDER,
  MARKDOWN,
  readOnlyFolder,
  writableFolder,
} from '../../../catalog/folder.ts';
import type { Upstream } from '../../../catalog/upstream.ts';
import { isWithin } from '../../../platform/boundary.ts';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import { claudeHost } from '../host.ts';

/** Claude Code follows a project's `.claude` or `.claude/agents` wherever it leads. Links below them must stay within. */
function boundaryOf(folder: string, project: string): string {
  const real = realOrSelf(folder);
  return isWithin(real, project) || !fs.existsSync(real) ? project : real;
}

/** Claude Code's own agents folder. The source's id is its scope. */
export function claudeFolder(context: Context, scope: 'user' | 'project'): Upstream {
  const root = claudeHost.agentsFolder(context, scope);
  const project = scope === 'project' ? context.project : undefined;
  const boundary = project && boundaryOf(root, project);
  const identity = { id: scope, kind: 'claude', scope, isAgentsFolder: true } as const;
  const narrow = (names: string[]): string[] =>
    names.filter((name) => ![GENERATED_FOLDER, EARLIER_PINS_FOLDER].includes(name));
  const options = { match: MARKDOWN, format: 'claude', boundary, narrow } as const;
  if (boundary === project) return writableFolder(identity, root, options);
  const folder = readOnlyFolder(identity, root, options);
  return {
    ...folder,
    list(fingerprint) {
      const { files, skipped } = folder.list(fingerprint);
      return {
        files: files.map((file) => ({ ...file, tied: 'it is in a linked folder outside the project' })),
        skipped,
      };
    },
  };
}
