import type { Context } from '../../platform/context.ts';

/** The command line is wrong. It ends in exit status 2. */
export class UsageError extends Error {}

export interface Option {
  help: string;
  /** What its value is called in the help. Without one, it is a switch. */
  value?: string;
  short?: string;
  multiple?: boolean;
  /** Turns the value into what the command works with, or throws a `UsageError`. */
  parse?(text: string, flag: string): unknown;
}

export type Options = Record<string, Option>;

type ValueOf<O> = O extends { parse(text: string, flag: string): infer Parsed }
  ? Parsed
  : O extends { value: string }
    ? O extends { multiple: true }
      ? string[]
      : string
    : boolean;

/** The flags of a command, typed by its options. Helpers may read the three common ones of any command. */
export type Flags<O> = { [Name in keyof O]?: ValueOf<O[Name]> } & {
  json?: boolean;
  yes?: boolean;
  'dry-run'?: boolean;
};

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

export interface Invocation<O = object> {
  context: Context;
  terminal: Terminal;
  args: string[];
  flags: Flags<O>;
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

export interface Command<O extends Options = Options> {
  /** What follows the command's name. */
  usage: string;
  /** The fewest and the most arguments. */
  arity: [number, number];
  details?: string;
  options: O;
  run(invocation: Invocation<O>): Result | Promise<Result>;
}

/** Gives `run` the types of the options beside it. */
export const defineCommand = <const O extends Options>(command: Command<O>): Command<O> => command;

export const ANY = Number.POSITIVE_INFINITY;
export const DRY_RUN = { 'dry-run': { help: 'Show what would happen, and change nothing' } };
export const YES = { yes: { short: 'y', help: 'Do not ask for confirmation' } };

/** A `parse` for a count. */
export function wholeNumber(least: number): (text: string, flag: string) => number {
  return (text, flag) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new UsageError(`--${flag} takes a whole number of ${least} or more, not "${text}".`);
  };
}

/** A `parse` for one of a few values, in any case. `spellings` are in lower case. */
export function oneOf<T extends string>(
  values: readonly T[],
  spellings: (value: T) => string[] = (value) => [value],
): (text: string, flag: string) => T {
  return (text, flag) => {
    const value = values.find((item) => spellings(item).includes(text.toLowerCase()));
    if (!value) throw new UsageError(`--${flag} takes one of ${values.join(', ')}, not "${text}".`);
    return value;
  };
}

export const isDryRun = ({ flags }: Invocation): boolean => flags['dry-run'] === true;
