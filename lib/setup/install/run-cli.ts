import type { Context } from '../../platform/context.ts';
import { bunArguments } from '../../platform/find-bun.js';

/** The installer may have no dependencies of its own, so it leaves the registry to the CLI of a copy that has. */
function spawnCli(root: string, args: string[], context: Context, stdout: 'inherit' | 'pipe') {
  return Bun.spawnSync([process.execPath, ...bunArguments(root, 'bin/cli.js'), ...args], {
    env: { ...context.env, AGENT_REGISTRY_CWD: context.cwd },
    stdio: ['inherit', stdout, 'inherit'],
  });
}

/** Runs a command in the user's sight, and returns its exit status. */
export function runCli(root: string, args: string[], context: Context): number {
  return spawnCli(root, args, context, 'inherit').exitCode ?? 1;
}

/** Runs a command with `--json`. The user sees only its warnings. */
export function askCli<Answer>(root: string, args: string[], context: Context): { status: number; answer?: Answer } {
  const { exitCode, stdout } = spawnCli(root, [...args, '--json'], context, 'pipe');
  return { status: exitCode ?? 1, answer: exitCode === 0 ? JSON.parse(String(stdout)) : undefined };
}
