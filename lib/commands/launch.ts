import { fstatSync } from 'node:fs';
import { isWithin } from '../platform/boundary.ts';
import { type Context, isSwitchedOn, locate } from '../platform/context.ts';
import { writeAll } from '../platform/write-all.ts';
import type { Terminal } from './cli/command.ts';
import { dispatch } from './cli/dispatch.ts';

function processTerminal(): Terminal {
  const { env } = process;
  // `process.stdout` is slow to load, and a pipe has no need of it.
  const isTerminal = fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true;
  return {
    columns: isTerminal ? process.stdout.columns || 80 : undefined,
    color: !env.NO_COLOR && (isSwitchedOn(env.FORCE_COLOR) || (isTerminal && env.TERM !== 'dumb')),
    canAsk: () => isTerminal && process.stdin.isTTY === true,
    out: (data) => writeAll(1, data),
    err: (text) => writeAll(2, text),
    stdin: () => Bun.stdin.stream(),
  };
}

/** The commands by which Claude finds an agent. They take no path. */
const FINDING = ['search', 'search-paged', 'get', 'list', 'route', 'why'];

/** After a `cd` into a nested repository, Claude still finds the agents of the folder where its conversation started. */
function folderFor(command: string): string {
  // bin/agent-registry starts Bun in our own folder, and passes the caller's along.
  const { AGENT_REGISTRY_CWD: cwd = process.cwd(), AGENT_REGISTRY_PROJECT: start } = process.env;
  return start && FINDING.includes(command) && isWithin(cwd, start) ? start : cwd;
}

/** Runs the CLI as this process, and then anything that should follow a success. */
export async function main(argv: string[], after?: (context: Context) => Promise<void>): Promise<never> {
  const context = locate(process.env, folderFor(argv[0] ?? ''));
  const status = await dispatch(argv, context, processTerminal());
  if (status === 0) await after?.(context);
  process.exit(status);
}
