import { type Invocation, type Option, UsageError } from './command.ts';

type Parsed = Pick<Invocation, 'args' | 'flags'>;

/** Reads words, `--switch` and `--name value`, and gives up on all else. It spares a search the loading of node:util. */
function parsePlain(argv: string[], options: Record<string, Option>): Parsed | undefined {
  const parsed: Parsed = { args: [], flags: {} };
  const words = argv.values();
  for (const word of words) {
    const name = word.slice(2);
    const option = word.startsWith('--') && Object.hasOwn(options, name) ? options[name] : undefined;
    const value = option?.value ? (words.next().value ?? '-') : undefined;
    if (option ? option.multiple || value?.startsWith('-') : word.startsWith('-')) return undefined;
    if (option) parsed.flags[name] = value ?? true;
    else parsed.args.push(word);
  }
  return parsed;
}

export function parseFlags(argv: string[], options: Record<string, Option>): Parsed {
  const plain = parsePlain(argv, options);
  if (plain) return plain;
  const { parseArgs }: typeof import('node:util') = require('node:util');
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
