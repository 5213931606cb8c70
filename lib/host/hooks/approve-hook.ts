import { cliCommand } from '../../platform/shell.ts';
import { allow } from './decision.ts';
import type { Hook } from './serve-hook.ts';

/** None of these takes a file to read or write, whatever its flags. */
const READ_ONLY = ['search', 'search-paged', 'get', 'list', 'route', 'deps', 'stats', 'log'];
const MAX_CHARS = 4000;
/** Words in which a shell finds nothing to expand, redirect or chain. */
const PLAIN_WORDS = /^(?: +(?![=#])(?:[\p{L}\p{M}\p{N}_.,:=@%+#/-]|'[^'\p{C}]*'|"[^"$`\\!\p{C}]*")+)* *$/u;

export function isReadOnlyCommand(command: string, launchers: string[]): boolean {
  if (command.length > MAX_CHARS) return false;
  return launchers.some((launcher) =>
    READ_ONLY.some(
      (name) =>
        command.startsWith(`${launcher} ${name}`) && PLAIN_WORDS.test(command.slice(`${launcher} ${name}`.length)),
    ),
  );
}

/** Lets Claude run one of our read-only commands unasked. Anything else is left to the usual permission check. */
export const approveHook: Hook = (input, context) => {
  const { command, dangerouslyDisableSandbox: unsandboxed } = (input.tool_input ?? {}) as Record<string, unknown>;
  if (input.tool_name !== 'Bash' || typeof command !== 'string' || unsandboxed) return undefined;
  return isReadOnlyCommand(command.trim(), ['agent-registry', cliCommand(context)])
    ? allow('A read-only Agent Registry command')
    : undefined;
};
