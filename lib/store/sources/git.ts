import fs from 'node:fs';
import { join } from 'node:path';
import type { Upstream } from '../../catalog/upstream.ts';
import type { Env } from '../../platform/context.ts';
import { RegistryError } from '../../platform/errors.ts';
import { redact, runGit } from '../../platform/git.ts';
import { type InClone, readTree } from './git-tree.ts';
import { type SnapshotFile, snapshotSource } from './snapshot.ts';

/** A URL, ssh's `[user@]host:path`, or a path that ends in `.git`. One letter before a colon is a Windows drive. */
export function isGitUrl(location: string): boolean {
  return /^(git\+)?(https?|ssh|git|file):\/\/|^[\w.@-]{2,}:(?!:|\/\/)|\.git\/?(#.*)?$/.test(location);
}

async function commitOf(git: InClone, revision: string): Promise<string> {
  return (await git(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`])).toString().trim();
}

/** Gets a branch, tag or commit into a shallow clone. It names the URL, as the user's settings decide a remote's name. */
async function fetchRevision(git: InClone, url: string, revision: string): Promise<string> {
  const fetch = (depth: number, ...refs: string[]): Promise<Buffer> =>
    git(['fetch', '--quiet', '--no-recurse-submodules', `--depth=${depth}`, '--', url, ...refs]);
  try {
    await fetch(1, revision);
    return await commitOf(git, 'FETCH_HEAD');
  } catch {
    if (!/^[0-9a-f]{4,64}$/i.test(revision)) throw new RegistryError(`it has no branch or tag "${revision}"`);
  }
  // No server hands out a commit by a shortened id, and some hand out only the tips of branches.
  await fetch(2 ** 31 - 1, '+refs/heads/*:refs/all/heads/*', '+refs/tags/*:refs/all/tags/*');
  return commitOf(git, revision).catch(() => {
    throw new RegistryError(`it has no commit ${revision}`);
  });
}

/**
 * A repository, as `URL` or `URL#revision`, read at `commit` or else at that branch, tag or commit. `scratch` is a folder
 * for the short-lived clone.
 */
export function gitSource(
  { id, scope, location, commit }: Pick<Upstream, 'id' | 'scope' | 'location' | 'commit'>,
  env: Env,
  scratch: string,
): Upstream {
  const [url = '', named] = location.replace(/^git\+/, '').split('#');
  const load = async (): Promise<SnapshotFile[]> => {
    fs.mkdirSync(scratch, { recursive: true });
    const clone = fs.mkdtempSync(join(scratch, 'git-'));
    const git: InClone = (args, input) => runGit(['--git-dir', clone, ...args], env, input);
    try {
      await runGit(
        ['-c', 'clone.rejectShallow=false', 'clone', '--quiet', '--bare', '--depth=1', '--template=', '--', url, clone],
        env,
      );
      // A recorded commit outlives its branch.
      const revision = commit ?? named;
      upstream.commit = revision
        ? await fetchRevision(git, url, revision)
        : await commitOf(git, 'HEAD').catch(() => {
            throw new RegistryError('it is empty, or has no default branch; name a branch with URL#branch');
          });
      upstream.paths = String(await git(['ls-tree', '-rz', '--name-only', upstream.commit])).split('\0');
      return await readTree(git, upstream.commit);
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
