import fs from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { IndexedAgent } from '../../agent/record.ts';
import { type Context, canBeProject } from '../../platform/context.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { homeDir } from '../../platform/paths.ts';
import { currentIndex } from './current.ts';

/** The main checkout of a git worktree. */
function mainCheckout(folder: string): string[] {
  const main = /^gitdir: (.*)\/\.git\/worktrees\/[^/]+$/m.exec(fs.readFileSync(join(folder, '.git'), 'utf8'))?.[1];
  return main ? [resolve(folder, main)] : [];
}

/** The other folders whose `.claude/agents` Claude Code reads from here: those above, up to the repository's root. */
function foldersAbove(folder: string, context: Context): string[] {
  const git = statOrMissing(join(folder, '.git'));
  if (git) return git.isFile() ? mainCheckout(folder) : [];
  const parent = dirname(folder);
  return parent !== folder && canBeProject(parent, context) ? [parent, ...foldersAbove(parent, context)] : [];
}

/**
 * A worktree, or a subfolder with a `.claude` of its own, is a project to us. Claude Code loaded the agents of the
 * enclosing project there too, so those that were moved must stay within reach.
 */
export async function movedAbove(context: Context): Promise<IndexedAgent[]> {
  const found: IndexedAgent[] = [];
  try {
    for (const project of context.project ? foldersAbove(context.project, context) : []) {
      if (!fs.existsSync(homeDir({ ...context, project }, 'project'))) continue;
      const { index } = await currentIndex({ ...context, project });
      found.push(...index.agents().filter(({ scope, mode }) => scope === 'project' && mode === 'move'));
    }
  } catch {
    // That project's own next run meets the same fault, and reports it there.
  }
  return found;
}
