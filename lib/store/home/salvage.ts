import { join } from 'node:path';
import { parse as parseLeniently } from 'jsonc-parser';
import type { z } from 'zod';
import { readIfFile } from '../../platform/files.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';
import { contentHash } from '../../platform/paths.ts';
import { entrySchema, MANIFEST_VERSION, type Manifest, type ManifestEntry, sourceSchema } from './manifest.ts';

/** Entries are written one a line, so they outlast a merge conflict or a cut around them. */
function entryLines(text: string): unknown[] {
  return text.split('\n').flatMap((line) => {
    try {
      return JSON.parse(line.replace(/,\s*$/, ''));
    } catch {
      return [];
    }
  });
}

function lenient(text: string): unknown {
  try {
    return parseLeniently(text);
  } catch {
    return undefined;
  }
}

function existingFile(path: string, at: (path: string) => string): string | undefined {
  try {
    return statOrMissing(at(path)) && at(path);
  } catch {
    // It leads out of the project.
    return undefined;
  }
}

/**
 * What is still sound in a damaged manifest and its backup. `at` gives a path in the home. Of several entries for one
 * file, the first that agrees with the file's bytes wins.
 */
export function salvageManifest(text: string, backup: unknown, at: (path: string) => string): Manifest {
  const versions = [{ entries: entryLines(text) }, lenient(text), backup].map(asObject);
  const groups = <T>(field: string, schema: z.ZodType<T>, identity: (item: T) => string): T[][] => {
    const items = versions.flatMap((version) => version[field]).flatMap((item) => schema.safeParse(item).data ?? []);
    return [...Map.groupBy(items, identity).values()];
  };
  const fileOf = ({ path, archived }: ManifestEntry): string =>
    archived ? join('archive', archived.file) : join('agents', path);
  const entries = groups('entries', entrySchema, fileOf).flatMap(([first, ...rivals]) => {
    const file = first && existingFile(fileOf(first), at);
    if (!first || !file) return [];
    if (rivals.every(({ hash }) => hash === first.hash)) return first;
    const onDisk = contentHash(readIfFile(file) ?? '');
    return [first, ...rivals].find(({ hash }) => hash === onDisk) ?? first;
  });
  const follow = versions.flatMap((version) => version.follow).filter((id) => typeof id === 'string');
  return {
    version: MANIFEST_VERSION,
    all: versions.find((version) => typeof version.all === 'boolean')?.all === true,
    follow: follow.length > 0 ? [...new Set(follow)] : undefined,
    sources: groups('sources', sourceSchema, ({ id }) => id).flatMap((group) => group.slice(0, 1)),
    entries,
  };
}
