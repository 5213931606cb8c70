import fs from 'node:fs';
import { join, posix } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import { ANY_AGENT_FILE } from '../../clients/collection.ts';
import type { Env } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { LIMITS } from '../../platform/limits.ts';
import { type SnapshotFile, snapshotSource } from './snapshot.ts';

const TIMEOUT_MS = 120_000;

export function isGitUrl(location: string): boolean {
  return /^(git\+)?(https?|ssh|git|file):\/\/|^[\w.-]+@[\w.-]+:|\.git\/?(#.*)?$/.test(location);
}

/** A URL without its password or token, for showing. */
export function redact(text: string): string {
  return text.replace(/(https?:\/\/)[^/@\s]+@/g, '$1');
}

async function git(args: string[], env: Env, input?: string): Promise<Buffer> {
  const child = Bun.spawn(['git', '-c', 'core.hooksPath=/dev/null', ...args], {
    env: { ...env, GIT_TERMINAL_PROMPT: '0', GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh' },
    stdin: input === undefined ? 'ignore' : Buffer.from(input),
    stderr: 'pipe',
    timeout: TIMEOUT_MS,
  });
  const [out, err] = await Promise.all([new Response(child.stdout).arrayBuffer(), new Response(child.stderr).text()]);
  if ((await child.exited) === 0) return Buffer.from(out);
  const cause = /^fatal: (.*)/m.exec(err)?.[1] ?? (child.signalCode ? 'it timed out' : err.trim());
  throw new RegistryError(`git failed: ${redact(cause)}`);
}

/** Reads the blobs of a bare clone. With no checkout, no hook, filter, link or submodule of the repository can act. */
async function readTree(clone: string, commit: string, env: Env): Promise<SnapshotFile[]> {
  const tree = (await git(['--git-dir', clone, 'ls-tree', '-rlz', commit], env)).toString();
  const blobs = [...tree.matchAll(/(?:^|\0)100\d+ blob (\w+) +(\d+)\t([^\0]+)/g)]
    .map(([, id = '', size, key = '']) => ({ id, size: Number(size), key }))
    .filter(({ key }) => ANY_AGENT_FILE.test(posix.basename(key)));
  if (blobs.length > LIMITS.agents) throw new RegistryError(`it holds more than the limit of ${LIMITS.agents} files`);
  const small = blobs.filter(({ size }) => size <= LIMITS.fileBytes);
  const batch = await git(['--git-dir', clone, 'cat-file', '--batch'], env, small.map(({ id }) => `${id}\n`).join(''));
  let at = 0;
  return blobs.map(({ key, size }) => {
    if (size > LIMITS.fileBytes) return { key };
    const start = batch.indexOf('\n', at) + 1;
    at = start + size + 1;
    return { key, bytes: batch.subarray(start, start + size) };
  });
}

/** Gets one commit into a shallow clone. Some servers hand out only the tips of branches, and then it takes all. */
async function fetchCommit(clone: string, commit: string, env: Env): Promise<void> {
  const run = (...args: string[]): Promise<Buffer> => git(['--git-dir', clone, ...args], env);
  await run('fetch', '--quiet', '--depth=1', 'origin', commit)
    .catch(() => run('fetch', '--quiet', '--depth=2147483647', 'origin', '+refs/heads/*:refs/all/*'))
    .then(() => run('cat-file', '-e', `${commit}^{commit}`))
    .catch(() => {
      throw new RegistryError(`it has no commit ${commit}`);
    });
}

/**
 * A repository, as `URL` or `URL#branch`, read at `commit` or else at its tip. `scratch` is a folder for the short-lived
 * clone.
 */
export function gitSource(
  { id, scope, location, commit }: Pick<Upstream, 'id' | 'scope' | 'location' | 'commit'>,
  env: Env,
  scratch: string,
): Upstream {
  const [url = '', branch] = location.replace(/^git\+/, '').split('#');
  const load = async (): Promise<SnapshotFile[]> => {
    if (!Bun.which('git', { PATH: env.PATH })) throw new RegistryError('git is not installed, or not on PATH');
    fs.mkdirSync(scratch, { recursive: true });
    const clone = fs.mkdtempSync(join(scratch, 'git-'));
    try {
      // A recorded commit outlives its branch.
      const wanted = branch && !commit ? [`--branch=${branch}`] : [];
      await git(['clone', '--quiet', '--bare', '--depth=1', '--template=', ...wanted, '--', url, clone], env);
      if (commit) await fetchCommit(clone, commit, env);
      upstream.commit = commit ?? (await git(['--git-dir', clone, 'rev-parse', 'HEAD'], env)).toString().trim();
      return await readTree(clone, upstream.commit, env);
    } finally {
      fs.rmSync(clone, { recursive: true, force: true });
    }
  };
  const upstream: Upstream = {
    ...snapshotSource({ id, kind: 'git', location: redact(location) }, load),
    scope,
    commit,
  };
  return upstream;
}
