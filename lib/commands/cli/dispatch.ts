import { type Context, isSwitchedOn } from '../../platform/context.ts';
import { describeError } from '../../platform/errors.ts';
import { type Invocation, type Option, type Result, type Terminal, UsageError } from './command.ts';
import { parseFlags, splitArguments } from './flags.ts';
import { renderLines } from './style.ts';
import { findCommand } from './table.ts';

const COMMON: Record<string, Option> = { json: { help: 'Print JSON' }, help: { short: 'h', help: 'Show this help' } };

const help = (): typeof import('./help.ts') => require('./help.ts');
const ourPackage = (): typeof import('../../platform/package.ts') => require('../../platform/package.ts');

async function run(
  name: string,
  argv: string[],
  base: Omit<Invocation, 'args' | 'flags'>,
): Promise<Result & { asJson?: boolean }> {
  if (name === '--version' || name === '-v') return { lines: () => [ourPackage().VERSION] };
  if (name === 'help' && argv[0]) return run(argv[0], ['--help'], base);
  if (['', 'help', '--help', '-h'].includes(name)) return { lines: help().overview };
  const row = findCommand(name);
  if (!row) throw new UsageError(`There is no command "${name}".`);

  const command = row.load();
  const options = { ...command.options, ...COMMON };
  const { args, given } = splitArguments(argv, options);
  if (given.help) return { lines: () => help().commandHelp(name, row.summary, command, options, base.terminal) };
  const [fewest, most] = command.arity;
  if (args.length < fewest) throw new UsageError(`Something is missing: agent-registry ${name} ${command.usage}`);
  if (args.length > most) throw new UsageError(`"${args[most]}" is one argument too many.`);
  const flags = parseFlags(given, options);
  return { ...(await command.run({ ...base, args, flags })), asJson: flags.json === true };
}

/** Runs one command line, and returns its exit status. */
export async function dispatch([name = '', ...argv]: string[], context: Context, terminal: Terminal): Promise<number> {
  const began = performance.now();
  const complain = (line: string): void => terminal.err(renderLines([line], false));
  try {
    const result = await run(name, argv, { context, terminal, warn: (message) => complain(`warning: ${message}`) });
    if (result.bytes) terminal.out(result.bytes);
    else if (result.asJson) terminal.out(`${JSON.stringify(result.json ?? null, null, 2)}\n`);
    else terminal.out(renderLines(result.lines?.() ?? [], terminal.color));
    if (isSwitchedOn(context.env.AGENT_REGISTRY_TELEMETRY) && findCommand(name)) {
      const { report }: typeof import('./telemetry.ts') = require('./telemetry.ts');
      report(context, {
        event: name,
        result_count: result.count ?? 0,
        duration_ms: Math.round(performance.now() - began),
      });
    }
    return result.status ?? 0;
  } catch (error) {
    if (context.env.AGENT_REGISTRY_DEBUG) terminal.err(`${(error as Error).stack}\n`);
    complain(`agent-registry: ${describeError(error)}`);
    if (!(error instanceof UsageError)) return 1;
    complain(`See "agent-registry ${findCommand(name) ? `${name} ` : ''}--help".`);
    return 2;
  }
}
