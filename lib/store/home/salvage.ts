import { join } from 'node:path';
import { parse as parseLeniently } from 'jsonc-parser';
import type { z } from 'zod';
import { readIfFile } from '../../platform/files.ts';
import { statOrMissing } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';
import { contentHash } from '../../platform/paths.ts';
import { entrySchema, MANIFEST_VERSION, type Manifest, type ManifestEntry, sourceSchema } from './manifest.ts';

function parseLine(line: string): unknown {
  try {
    return JSON.parse(line.replace(/,\s*$/, ''));
  } catch {
    return undefined;
  }
}

/** Entries and sources are written one a line, so they outlast a merge conflict or a cut around them. */
function soundLines(text: string): Record<string, unknown> {
  const values = text.split('\n').map(parseLine);
  const follow = [...text.matchAll(/^ {2}"follow": \[(.*)\]/gm)].flatMap(([, list]) => lenient(`[${list}]`));
  return { entries: values, sources: values, follow, all: /^ {2}"all": true/m.test(text) || undefined };
}

/** The lines of a manifest that are no entry or source. */
const FRAME_LINE =
  /^([{}]?| {2}("version": 1|"all": (true|false)|"follow": \[.*\]|"(sources|entries)": \[\]?|\]),?)\r?$/;

/** Whether a text is two whole manifests that git has merged by keeping the lines of both. */
export function isUnionOfManifests(text: string): boolean {
  const isSound = (line: string): boolean =>
    FRAME_LINE.test(line) || [entrySchema, sourceSchema].some((schema) => schema.safeParse(parseLine(line)).success);
  return /^\{.*\]\r?\n\}\s*$/s.test(text) && text.split('\n').every(isSound);
}

/** JSON keeps only the last of two fields with one name, which would drop one side of such a merge. */
export function repeatsField(text: string): boolean {
  const names = text.match(/^ {2}"\w+":/gm) ?? [];
  return new Set(names).size < names.length;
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
  const versions = [soundLines(text), lenient(text), backup].map(asObject);
  const groups = <T>(field: string, schema: z.ZodType<T>, identity: (item: T) => string): T[][] => {
    const items = versions.flatMap((version) => version[field]).flatMap((item) => schema.safeParse(item).data ?? []);
    return [...Map.groupBy(items, identity).values()];
  };
  const fileOf = ({ path, archived }: ManifestEntry): string =>
    archived ? join('archive', archived.file) : join('agents', path);
  const entries = groups('entries', entrySchema, fileOf).flatMap((group) => {
    // A copy whose original is gone would be archived, while a move whose original is there becomes a copy again.
    const isMove = (entry: ManifestEntry): number => Number(entry.mode === 'move' && entry.hash === group[0]?.hash);
    const [first, ...rivals] = group.toSorted((a, b) => isMove(b) - isMove(a));
    const file = first && existingFile(fileOf(first), at);
    if (!first || !file) return first?.ignored && !first.archived ? first : [];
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
