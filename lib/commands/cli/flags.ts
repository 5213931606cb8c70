import { parseArgs } from 'node:util';
import { type Flags, type Options, UsageError } from './command.ts';

/** Splits a command line into its arguments and its flags, whose values are still text. */
export function splitArguments(argv: string[], options: Options): { args: string[]; given: Record<string, unknown> } {
  const config = Object.entries(options).map(([name, { value, short, multiple = false }]) => {
    return [name, { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) }] as const;
  });
  try {
    const { positionals, values } = parseArgs({
      args: argv,
      options: Object.fromEntries(config),
      allowPositionals: true,
    });
    return { args: positionals, given: values };
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\.? To specify.*/s, '.'));
  }
}

/** Gives each flag the type that its option declares. */
export function parseFlags(given: Record<string, unknown>, options: Options): Flags<Options> {
  return Object.fromEntries(
    Object.entries(given).map(([name, value]) => [name, options[name]?.parse?.(String(value), name) ?? value]),
  ) as Flags<Options>;
}
