import type { Env } from './context.ts';
import { RegistryError } from './errors.ts';

const TIMEOUT_MS = 120_000;
/** These keep a repository from naming a program for git to run. */
const SAFE_SETTINGS = ['-c', 'core.fsmonitor=false', '-c', 'core.hooksPath=/dev/null'];
/** Git sets these for its own hooks. Inherited, they would send a command to that hook's repository. */
const LOCATING = /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|PREFIX)$/;

function invocation(args: string[], env: Env, input: string) {
  const own = Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATING.test(name)));
  return {
    cmd: ['git', ...SAFE_SETTINGS, ...args] as string[],
    env: { ...own, LANGUAGE: 'en', GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh' },
    stdin: Buffer.from(input),
    stdout: 'pipe',
    stderr: 'pipe',
    timeout: TIMEOUT_MS,
    windowsHide: true,
  } as const;
}

const hasGit = (env: Env): boolean => Bun.which('git', { PATH: env.PATH }) !== null;

/** For a quick question about local files. Undefined when git is not installed. */
export function askGit(args: string[], env: Env, input = ''): { status: number; output: string } | undefined {
  if (!hasGit(env)) return undefined;
  const { exitCode, stdout } = Bun.spawnSync(invocation(args, env, input));
  return { status: exitCode, output: stdout.toString() };
}

/** For what may wait on the network. Gives git's output, or throws with its cause. */
export async function runGit(args: string[], env: Env, input = ''): Promise<Buffer> {
  if (!hasGit(env)) throw new RegistryError('git is not installed, or not on PATH');
  const child = Bun.spawn(invocation(args, env, input));
  const [out, err] = await Promise.all([new Response(child.stdout).arrayBuffer(), new Response(child.stderr).text()]);
  if ((await child.exited) === 0) return Buffer.from(out);
  // ssh says what went wrong before git adds that it could not read from the repository.
  const cause = /^(?:fatal|ssh): (.*)/m.exec(err)?.[1] ?? (child.signalCode ? 'it timed out' : err.trim());
  throw new RegistryError(`git failed: ${redact(cause.trim())}`);
}

/** A URL without its password or token, for showing. */
export function redact(text: string): string {
  return text.replace(/(https?:\/\/)[^/@\s]+@/g, '$1');
}
