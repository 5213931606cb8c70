import type { Command, Option, Terminal } from './command.ts';
import { bold, pad, widest, wrap } from './style.ts';
import { GROUPS } from './table.ts';

export function overview(): string[] {
  return [
    'Usage: agent-registry <command> [options]',
    ...Object.entries(GROUPS).flatMap(([title, group]) => [
      '',
      bold(title),
      ...Object.entries(group).map(([name, { summary }]) => `  ${pad(name, 14)}${summary}`),
    ]),
    '',
    'Every command takes --help and --json. Those that change files take --dry-run.',
  ];
}

export function commandHelp(
  name: string,
  summary: string,
  command: Command,
  options: Record<string, Option>,
  terminal: Terminal,
): string[] {
  const rows = Object.entries(options).map(([flag, { short, value, help }]) => ({
    left: `${short ? `-${short}, ` : '    '}--${flag}${value ? ` ${value}` : ''}`,
    help,
  }));
  const width = widest(rows.map(({ left }) => left)) + 2;
  return [
    `Usage: agent-registry ${name} ${command.usage && `${command.usage} `}[options]`,
    '',
    ...[`${summary}.`, ...(command.details?.split('\n') ?? [])].flatMap((text) => wrap(text, 0, terminal)),
    '',
    ...rows.map(({ left, help }) => `  ${pad(left, width)}${help}`),
  ];
}
