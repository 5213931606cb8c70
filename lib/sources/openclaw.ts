import { join } from 'node:path';
import type { Context } from '../platform/context.ts';
import { MARKDOWN, writableFolder } from './folder.ts';
import type { Upstream } from './upstream.ts';
import { collapseWorkspaces, SHARED_FILE_NAMES } from './workspace.ts';

/** The workspaces in OpenClaw's state folder. Its credentials and sessions lie beside them, and are never entered. */
export function openClawWorkspaces(context: Context): Upstream {
  const root = context.env.OPENCLAW_STATE_DIR || join(context.userDir, '.openclaw');
  const narrow = (names: string[]): string[] => {
    const shared = names.filter((name) => SHARED_FILE_NAMES.includes(name));
    return [...shared, ...names.filter((name) => /^workspace(-.+)?$/.test(name))];
  };
  const folder = writableFolder({ id: 'openclaw', kind: 'workspace', scope: 'user' }, root, {
    match: MARKDOWN,
    narrow,
  });
  return { ...folder, list: (fingerprint) => collapseWorkspaces(folder.list(fingerprint), 'openclaw') };
}
