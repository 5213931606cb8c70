import type { Context } from '../../platform/context.ts';
import type { Refreshed } from '../transact.ts';
import { indexContext, readIndex } from './registry-index.ts';
import { isFresh } from './saved-fingerprint.ts';

/** The index as the files are now. The parsers and the indexer are loaded only when something has changed. */
export async function currentIndex(where: Context): Promise<Refreshed> {
  const context = indexContext(where);
  const index = isFresh(context) ? readIndex(context) : undefined;
  if (index) return { index, notices: [] };
  const { refresh } = await import('../transact.ts');
  return refresh(context);
}
