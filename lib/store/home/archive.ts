import { type Content, contentAt } from './content.ts';
import type { Home } from './home.ts';
import type { ManifestEntry } from './manifest.ts';
import { definitionOf } from './parse-file.ts';

/** A tombstone's bytes. */
export function archivedContent(entry: ManifestEntry, home: Home): Content | undefined {
  return entry.archived && (home.kept(entry.archived.file) ?? contentAt(home.local('archive', entry.archived.file)));
}

/** The name that an entry's file declares, live or archived. A path alone does not say which agent is meant. */
export function declaredName(entry: ManifestEntry, home: Home): string | undefined {
  const content = entry.archived ? archivedContent(entry, home) : home.contents.get(entry.path);
  const result = content && definitionOf(content, entry.key, entry.format, true);
  return result?.ok ? result.agent.name : undefined;
}
