import fs from 'node:fs';
import { type ParseError, parse as parseJsonc, printParseErrorCode } from 'jsonc-parser';
import { decode } from './decode.ts';
import { causeOf, RegistryError } from './errors.ts';
import type { Fingerprint } from './fingerprint.ts';

const JSON_BYTES = 64 * 1024 * 1024;

/** JSON, with comments and trailing commas. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true });
    if (!errors[0]) return value;
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new RegistryError(`it is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
  }
}

/** A JSON file's text as an editor may have saved it, or undefined when there is no such file. */
export function readJsonText(path: string, fingerprint?: Fingerprint): string | undefined {
  const stats = fingerprint ? fingerprint.add(path) : fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new RegistryError('it is not a regular file');
  if (stats.size > JSON_BYTES) throw new RegistryError(`it is larger than the limit of ${JSON_BYTES / 2 ** 20} MB`);
  return decode(fs.readFileSync(path));
}

/** Reads JSON, with comments and trailing commas. Undefined for a missing or blank file. */
export function readJson(path: string, fingerprint?: Fingerprint): unknown {
  try {
    const text = readJsonText(path, fingerprint);
    return text?.trim() ? parseJson(text) : undefined;
  } catch (error) {
    throw new RegistryError(`${path}: ${causeOf(error)}`, { cause: error });
  }
}

/** For files that are not ours, or that we can do without: anything unreadable counts as empty. */
export function readObject(path: string, fingerprint?: Fingerprint): Record<string, unknown> {
  try {
    return asObject(readJson(path, fingerprint));
  } catch {
    return {};
  }
}

export function asObject(value: unknown): Record<string, unknown> {
  return value && typeof value === 'object' && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
}
