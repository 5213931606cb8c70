import type { PrivilegedFields, RunFields } from '../../../catalog/definition.ts';
import { isBounded, isRecord } from '../../../catalog/header.ts';
import { clientList } from './tool-lists.ts';

/** The words that each field takes. `effort` takes a number too. */
export const FIELD_VALUES = {
  effort: ['low', 'medium', 'high', 'xhigh', 'max'],
  memory: ['user', 'project', 'local'],
  isolation: ['worktree', 'remote'],
  color: ['red', 'blue', 'green', 'yellow', 'purple', 'orange', 'pink', 'cyan'],
  permissionMode: ['default', 'acceptEdits', 'auto', 'bypassPermissions', 'dontAsk', 'plan'],
} as const;

const LEAST_COMPACT_WINDOW = 100_000;

/** Reads one field's value as Claude Code does. Undefined means that the client ignores the value. */
type Readers<Fields> = { [Name in keyof Fields]-?: (value: unknown) => Fields[Name] | undefined };

const oneOf =
  <Word>(words: readonly Word[]) =>
  (value: unknown): Word | undefined =>
    words.find((word) => word === value);
const switchedOn = (value: unknown): true | undefined => value === true || value === 'true' || undefined;
const nonBlank = (value: unknown): string | undefined =>
  typeof value === 'string' && value.trim() ? value : undefined;

/** The client turns the value into text first, so `[low]` passes for `low`. */
function asText(value: unknown): string {
  const first = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return typeof first === 'string' || typeof first === 'number' ? String(first) : '';
}

/** From text the client takes the leading digits, so `"2.5"` and `2 turns` are 2, but the number 2.5 is refused. */
function wholeNumber(value: unknown, least: number): number | undefined {
  const number = typeof value === 'number' ? value : Number.parseInt(asText(value), 10);
  return Number.isSafeInteger(number) && number >= least ? number : undefined;
}

function effort(value: unknown): string | number | undefined {
  const word = asText(value).toLowerCase();
  return oneOf(FIELD_VALUES.effort)(word === 'med' ? 'medium' : word) ?? wholeNumber(word, -Infinity);
}

function model(value: unknown): string | undefined {
  const name = nonBlank(value)?.trim();
  if (!name || name.length > 200 || /\p{Cc}/u.test(name)) return undefined;
  return name.toLowerCase() === 'inherit' ? 'inherit' : name;
}

export const RUN_READERS: Readers<Omit<RunFields, 'tools' | 'disallowedTools'>> = {
  model,
  effort,
  maxTurns: (value) => wholeNumber(value, 1),
  autoCompactWindow: (value) => wholeNumber(value, LEAST_COMPACT_WINDOW),
  skills: clientList,
  initialPrompt: nonBlank,
  memory: oneOf(FIELD_VALUES.memory),
  background: switchedOn,
  omitClaudeMd: switchedOn,
  isolation: oneOf(FIELD_VALUES.isolation),
  color: oneOf(FIELD_VALUES.color),
};

export const PRIVILEGED_READERS: Readers<PrivilegedFields> = {
  hooks: (value) => (isRecord(value) ? value : undefined),
  mcpServers: (value) =>
    Array.isArray(value) ? value.filter((server) => typeof server === 'string' || isRecord(server)) : undefined,
  permissionMode: (value) => oneOf(FIELD_VALUES.permissionMode)(value === 'manual' ? 'default' : value),
};

/** A value that aliases make huge or circular is left out. */
function isUsable(value: unknown): boolean {
  try {
    return isBounded(value);
  } catch {
    return false;
  }
}

/** The fields that `readers` know and accept. `lookUp` gives a field's value by Claude Code's name for it. */
export function readFields<Fields>(readers: Readers<Fields>, lookUp: (name: string) => unknown): Fields {
  const entries = Object.entries<(value: unknown) => unknown>(readers).flatMap(([name, reader]) => {
    const written = lookUp(name) ?? undefined;
    const value = written !== undefined && isUsable(written) ? reader(written) : undefined;
    return value === undefined ? [] : [[name, value]];
  });
  return Object.fromEntries(entries);
}
