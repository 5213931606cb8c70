import { statOrMissing } from '../../platform/fingerprint.ts';
import { LIMITS } from '../../platform/limits.ts';
import { type Content, contentAt } from './content.ts';
import type { Home } from './home.ts';
import type { ManifestEntry } from './manifest.ts';
import { definitionOf } from './parse-file.ts';

function archivedInProject(file: string, { team }: Home): Content | undefined {
  try {
    const path = team?.readable('archive', file);
    return path && (statOrMissing(path)?.size ?? 0) <= LIMITS.fileBytes ? contentAt(path) : undefined;
  } catch {
    // It is behind a link, or unreadable. The tombstone still keeps its agent out.
    return undefined;
  }
}

/** A tombstone's bytes. One that came from a teammate or another machine may have none. */
export function archivedContent({ archived, shared }: ManifestEntry, home: Home): Content | undefined {
  if (!archived) return undefined;
  const { file } = archived;
  return home.kept(file) ?? contentAt(home.local('archive', file)) ?? (shared && archivedInProject(file, home));
}

/** The name that an entry's file declares, live or archived. A path alone does not say which agent is meant. */
export function declaredName(entry: ManifestEntry, home: Home): string | undefined {
  const content = entry.archived ? archivedContent(entry, home) : home.contents.get(entry);
  const result = content && definitionOf(content, entry.key, entry.format, true);
  return result?.ok ? result.agent.name : undefined;
}
