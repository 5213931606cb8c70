import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Context, canBeProject } from '../platform/context.ts';
import type { Fingerprint } from '../platform/fingerprint.ts';

/** The main checkout of a git worktree. */
function mainCheckout(folder: string): string[] {
  try {
    const main = /^gitdir: (.*)\/\.git\/worktrees\/[^/]+$/m.exec(fs.readFileSync(join(folder, '.git'), 'utf8'))?.[1];
    return main ? [resolve(folder, main)] : [];
  } catch {
    return [];
  }
}

/**
 * The folders `.claude/<name>` that Claude Code reads for this project, nearest first: its own, and those above it up
 * to the repository's root. A worktree that lacks the folder gets the main checkout's.
 */
export function projectFolders(context: Context, name: string, fingerprint: Fingerprint): string[] {
  const inside = (folder: string): string => join(folder, '.claude', name);
  const from = (folder: string): string[] => {
    if (!canBeProject(folder, context)) return [];
    const here = fingerprint.add(inside(folder)) ? [inside(folder)] : [];
    if (fs.existsSync(join(folder, '.git'))) return here.length > 0 ? here : mainCheckout(folder).map(inside);
    return folder === dirname(folder) ? here : [...here, ...from(dirname(folder))];
  };
  return context.project ? from(context.project) : [];
}
