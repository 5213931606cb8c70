import { join } from 'node:path';
import { type Context, realOrSelf } from '../../../platform/context.ts';
import { cliCommand } from '../../../platform/shell.ts';
import { allow } from './decision.ts';
import type { Hook } from './serve-hook.ts';

const NAME = 'agent-registry';
/** None of these takes a file to read or write, whatever its flags. */
const READ_ONLY = ['search', 'search-paged', 'get', 'list', 'route', 'deps', 'stats', 'log', 'why'];
/** With `--fix` it changes files. */
const PLAIN_DOCTOR = /^doctor( +(--json|--help|-h))* *$/;
const MAX_CHARS = 4000;
/** Words in which a shell finds nothing to expand, redirect or chain. */
const PLAIN_WORDS = /^(?: +(?![=#])(?:[\p{L}\p{M}\p{N}_.,:=@%+#/-]|'[^'\p{C}]*'|"[^"$`\\!\p{C}]*")+)* *$/u;

export function isReadOnlyCommand(command: string, launchers: string[]): boolean {
  const launcher = launchers.find((word) => command.startsWith(`${word} `));
  if (!launcher || command.length > MAX_CHARS) return false;
  const rest = command.slice(launcher.length + 1);
  return (
    PLAIN_DOCTOR.test(rest) ||
    READ_ONLY.some((name) => rest.startsWith(name) && PLAIN_WORDS.test(rest.slice(name.length)))
  );
}

/** Claude Code puts our `bin/` last on Bash's PATH, so any other program of our name comes first. */
function isNameTaken({ env, cwd, config, packageRoot }: Context): boolean {
  const found = Bun.which(NAME, { PATH: env.PATH, cwd });
  const ours = [packageRoot, join(config, 'skills', NAME)].map((root) => realOrSelf(join(root, 'bin', NAME)));
  return found !== null && !ours.includes(realOrSelf(found));
}

/** Lets Claude run one of our read-only commands unasked. Anything else is left to the usual permission check. */
export const approveHook: Hook = (input, context) => {
  const call = (input.tool_input ?? {}) as Record<string, unknown>;
  if (input.tool_name !== 'Bash' || typeof call.command !== 'string' || call.dangerouslyDisableSandbox)
    return undefined;
  const [command, launcher] = [call.command.trim(), cliCommand(context)];
  const reason = 'A read-only Agent Registry command';
  if (isReadOnlyCommand(command, [launcher])) return allow(reason);
  if (!isReadOnlyCommand(command, [NAME]) || isNameTaken(context)) return undefined;
  // Bash also has the PATH and aliases of the user's start-up files, which a hook cannot see. So the full path is run.
  return allow(reason, { ...call, command: launcher + command.slice(NAME.length) });
};
