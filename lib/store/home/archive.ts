import fs from 'node:fs';
import { readIfFile } from '../../platform/files.ts';
import type { Content, Home } from './home.ts';
import type { ManifestEntry } from './manifest.ts';
import { contentOf, definitionOf } from './parse-file.ts';

export function contentAt(path: string): Content | undefined {
  const bytes = readIfFile(path);
  return bytes && contentOf(bytes, fs.statSync(path).mode & 0o777);
}

/** A tombstone's bytes. */
export function archivedContent(entry: ManifestEntry, home: Home): Content | undefined {
  return entry.archived && (home.kept(entry.archived.file) ?? contentAt(home.at('archive', entry.archived.file)));
}

/** The name that an entry's file declares, live or archived. A path alone does not say which agent is meant. */
export function declaredName(entry: ManifestEntry, home: Home): string | undefined {
  const content = entry.archived ? archivedContent(entry, home) : home.contents.get(entry.path);
  const result = content && definitionOf(content, entry.key, entry.format, true);
  return result?.ok ? result.agent.name : undefined;
}
