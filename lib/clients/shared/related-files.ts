import fs from 'node:fs';
import { normalize } from 'node:path';
import { splitFrontMatter } from '../../catalog/front-matter.ts';
import { renderAgent } from '../../catalog/render.ts';
import type { FileList, UpstreamFile } from '../../catalog/upstream.ts';
import { readBounded } from '../../catalog/walk.ts';
import { confine, isWithin } from '../../platform/boundary.ts';
import { realOrSelf } from '../../platform/context.ts';
import { decode } from '../../platform/decode.ts';
import { causeOf, RegistryError } from '../../platform/errors.ts';
import type { Fingerprint } from '../../platform/fingerprint.ts';
import { asObject } from '../../platform/json.ts';

// Other tools spread one agent over several files. The store holds each agent as one file, so sources join them.

/** Reads a file that belongs with an agent. Undefined when it is missing, or lies outside the folder `within`. */
export type ReadRelated = (path: string, within?: string) => string | undefined;

/** A reference to any other file, such as `.env`, is never followed. */
const PROMPT_FILE = /\.(md|markdown|txt|prompt)$/i;

export function relatedOnDisk(fingerprint: Fingerprint, boundary?: string): ReadRelated {
  return (path, within) => {
    const stats = fingerprint.add(path);
    if (!stats?.isFile()) return undefined;
    const real = fs.realpathSync(path);
    if (within && (!isWithin(real, realOrSelf(within)) || PROMPT_FILE.test(path) !== PROMPT_FILE.test(real)))
      return undefined;
    return decode(readBounded(confine(path, boundary), stats.size));
  };
}

/** Reads only what a listing holds, so that a repository and a folder with the same files give the same agents. */
export function relatedAmong(listing: FileList): ReadRelated {
  const byPath = new Map(listing.files.map((file) => [normalize(file.path), file]));
  return (path, within) => {
    const file = within && !isWithin(normalize(path), normalize(within)) ? undefined : byPath.get(normalize(path));
    return file && decode(file.read());
  };
}

/** The first of `paths` that is a readable text file within the folder. */
export function findPrompt(
  read: ReadRelated,
  paths: string[],
  within: string,
): { path: string; text: string } | undefined {
  for (const path of paths.filter((candidate) => PROMPT_FILE.test(candidate))) {
    try {
      const text = read(path, within);
      if (text !== undefined) return { path: normalize(path), text };
    } catch {
      // The reference stays in the agent, whose reader reports it.
    }
  }
  return undefined;
}

/** A tool's settings file as an object, or undefined when there is none. */
export function readConfig(
  read: ReadRelated,
  path: string,
  parse: (text: string) => unknown,
): Record<string, unknown> | undefined {
  try {
    const text = read(path);
    return text === undefined ? undefined : asObject(text.trim() && parse(text));
  } catch (error) {
    throw new RegistryError(`the settings in ${path} cannot be read (${causeOf(error)})`);
  }
}

/** A file whose content is made from several. */
export function joinedFile(file: Omit<UpstreamFile, 'read'>, text: () => string): UpstreamFile {
  return { ...file, tied: 'it is defined in more than one file', read: () => Buffer.from(text()) };
}

/** A Markdown agent, with fields that its tool's settings override. */
export function withFields(text: string, overrides: Record<string, unknown>): string {
  const { fields = [], body } = splitFrontMatter(text);
  return renderAgent({ ...Object.fromEntries(fields), ...overrides }, body);
}

/** Settings that cannot be read may restrict or disable any agent, so none is taken, and each says why. */
export function skipAll(listing: FileList, error: unknown): FileList {
  if (listing.files.length === 0) throw error;
  const skipped = listing.files.map(({ key, path }) => ({ key, path, cause: causeOf(error) }));
  return { files: [], skipped: [...listing.skipped, ...skipped] };
}
