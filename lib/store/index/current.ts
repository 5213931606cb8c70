import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Context } from '../../platform/context.ts';
import type { Refreshed } from '../transact.ts';
import { indexContext, indexPath, readIndex } from './registry-index.ts';
import { isFresh } from './saved-fingerprint.ts';

/** Hooks prefer a project's own index, so it must go when the project starts to share the user's. */
function dropIndex(context: Context): void {
  try {
    rmSync(dirname(indexPath(context, 'index.bin')), { recursive: true, force: true });
  } catch {
    // The home is read-only here. The next conversation's start removes it.
  }
}

/** The index as the files are now. The parsers and the indexer are loaded only when something has changed. */
export async function currentIndex(where: Context): Promise<Refreshed> {
  const context = indexContext(where);
  if (context.project !== where.project) dropIndex(where);
  const index = isFresh(context) ? readIndex(context) : undefined;
  if (index) return { index, notices: [] };
  const { refresh } = await import('../transact.ts');
  return refresh(context);
}
