import type { Place } from '../../platform/context.ts';
import type { Refreshed } from '../transact.ts';
import { readView, viewPlace } from './registry-index.ts';
import { isFresh } from './saved-fingerprint.ts';

/** The view as the files are now. The parsers and the indexer are loaded only when something has changed. */
export async function currentView(where: Place): Promise<Refreshed> {
  const place = viewPlace(where);
  const view = isFresh(place) ? readView(place) : undefined;
  if (view) return { view, notices: [] };
  const { refresh } = await import('../transact.ts');
  return refresh(place);
}
