import type { Grounds } from '../search/query/judgement.ts';
import type { RegistryIndex } from '../store/index/registry-index.ts';

/** It needs the stemmer, which takes long to load and which most agents give no cause for. */
const contradicts: Grounds['contradicts'] = (agent, need) =>
  require('../search/query/contradiction.ts').findContradiction(agent, need);

/** What the hook, `search` and `route` all judge by. */
export function groundsFor(index: RegistryIndex, query: string, now: Date): Grounds {
  return { query, threshold: index.header.settings.threshold, now: now.getTime(), contradicts };
}
