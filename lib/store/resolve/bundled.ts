import { join } from 'node:path';
import type { Place } from '../../platform/context.ts';
import type { Watch } from '../../platform/fingerprint.ts';
import { MARKDOWN } from '../../sources/folder.ts';
import { walk } from '../../sources/walk.ts';
import { examine, type Found, isFound } from '../home/parse-file.ts';

export const BUNDLED_SOURCE = 'package';

export function bundledDir(place: Place): string {
  return join(place.packageRoot, 'agents');
}

/**
 * The agents kept beside the code, less those that the store already holds. They are read in place, as an upgrade
 * replaces them. The starters count only while there is no other agent.
 */
export function bundledAgents(place: Place, stored: Set<string>, watch: Watch): Found[] {
  if (!watch.add(bundledDir(place))) return [];
  const { files } = walk(bundledDir(place), { match: MARKDOWN, format: 'claude' }, watch);
  const read = (starters: boolean): Found[] =>
    files
      .filter((file) => file.key.startsWith('starter/') === starters)
      .map((file) => examine(file))
      .filter(isFound);
  const others = read(false).filter((found) => !stored.has(found.hash));
  return stored.size > 0 || others.length > 0 ? others : read(true);
}
