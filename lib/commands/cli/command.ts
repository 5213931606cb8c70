import type { Place } from '../../platform/context.ts';

/** The command line is wrong. It ends in exit status 2. */
export class UsageError extends Error {}

export interface Option {
  help: string;
  /** What its value is called in the help. Without one, it is a switch. */
  value?: string;
  short?: string;
  multiple?: boolean;
}

export interface Terminal {
  /** Undefined when the output is not a terminal. */
  columns?: number;
  color: boolean;
  /** Whether there is someone to ask. */
  canAsk(): boolean;
  out(data: string | Uint8Array): void;
  err(text: string): void;
  stdin(): ReadableStream<Uint8Array>;
}

export interface Invocation {
  place: Place;
  terminal: Terminal;
  args: string[];
  flags: Record<string, string | boolean | (string | boolean)[] | undefined>;
  warn(message: string): void;
}

export interface Result {
  /** What `--json` prints. */
  json?: unknown;
  /** What is printed otherwise. The dispatcher makes each a plain line. */
  lines?: () => string[];
  bytes?: Uint8Array;
  status?: number;
  /** How many results, for telemetry. */
  count?: number;
}

export interface Command {
  /** What follows the command's name. */
  usage: string;
  /** The fewest and the most arguments. */
  arity: [number, number];
  details?: string;
  options: Record<string, Option>;
  run(invocation: Invocation): Result | Promise<Result>;
}

export const ANY = Number.POSITIVE_INFINITY;
export const DRY_RUN = { 'dry-run': { help: 'Show what would happen, and change nothing' } };
export const YES = { yes: { short: 'y', help: 'Do not ask for confirmation' } };

export function textFlag({ flags }: Invocation, name: string): string | undefined {
  return typeof flags[name] === 'string' ? flags[name] : undefined;
}

export function numberFlag(invocation: Invocation, name: string, least: number): number | undefined {
  const text = textFlag(invocation, name);
  if (text === undefined) return undefined;
  if (!/^\d{1,9}$/.test(text) || Number(text) < least)
    throw new UsageError(`--${name} takes a whole number of ${least} or more, not "${text}".`);
  return Number(text);
}

export const isDryRun = ({ flags }: Invocation): boolean => flags['dry-run'] === true;
