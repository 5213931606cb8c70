import type { Directory } from '../../catalog/directory.ts';
import { slugify } from '../../catalog/ids.ts';
import { RegistryError } from '../../platform/errors.ts';
import type { HomeScope } from '../../platform/paths.ts';
import { categoryOf, defaultCategory, listedAs } from '../resolve/describe.ts';
import { nameMatcher } from '../resolve/exclusion.ts';
import { mirror } from '../sync/sync.ts';
import type { Transaction } from '../transaction.ts';

/**
 * Takes as copies the unregistered agents that Claude Code lists and that the patterns mean, since only a registered
 * agent can be unlisted. A pattern that names a `known` agent means that one alone. Returns whether any was taken.
 */
export function registerListed(
  transaction: Transaction,
  scope: HomeScope,
  patterns: string[],
  known: Directory,
): boolean {
  const open = patterns.filter((pattern) => !known.whole(pattern).some(({ kind }) => kind === 'agent'));
  const isMeant = nameMatcher(open);
  const added = transaction.sources.flatMap((source) => {
    const { upstream, home, removed } = source;
    const meant = source.unregistered.filter(({ file, definition }) => {
      const listed = listedAs(upstream, file.key, definition);
      const names = [listed?.name ?? '', slugify(definition.name) ?? definition.name];
      if (!listed || !isMeant(names, categoryOf(file.key, defaultCategory(upstream)))) return false;
      // Registering writes in the project, which a change to the user's own settings should not begin to do.
      if (home.scope === 'user' || scope === 'project' || removed.has(file.key)) return true;
      if (!names.some((name) => open.includes(name))) return false;
      throw new RegistryError(
        `${file.path} is not registered. Add --project, or first run "agent-registry init --project".`,
      );
    });
    const taken = new Set(meant);
    source.unregistered = source.unregistered.filter((parsed) => !taken.has(parsed));
    return mirror(source, meant);
  });
  return added.length > 0;
}
