import { parseArgs } from 'node:util';
import { type Invocation, type Option, UsageError } from './command.ts';

export function parseFlags(argv: string[], options: Record<string, Option>): Pick<Invocation, 'args' | 'flags'> {
  const config = Object.entries(options).map(([name, { value, short, multiple = false }]) => {
    return [name, { type: value ? 'string' : 'boolean', multiple, ...(short && { short }) }] as const;
  });
  try {
    const { positionals, values } = parseArgs({
      args: argv,
      options: Object.fromEntries(config),
      allowPositionals: true,
    });
    return { args: positionals, flags: values };
  } catch (error) {
    throw new UsageError((error as Error).message.replace(/\.? To specify.*/s, '.'));
  }
}
