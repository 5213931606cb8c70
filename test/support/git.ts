import { agentFile, type Sandbox } from './sandbox.ts';

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main'];

/** Runs git in a folder of the sandbox. The line is split at spaces. */
export function tryGit(w: Sandbox, line: string, folder = '.'): { ok: boolean; out: string } {
  const { exitCode, stdout, stderr } = Bun.spawnSync(['git', ...IDENTITY, ...line.split(' ')], {
    cwd: w.at(folder),
    env: { ...w.env, GIT_CONFIG_NOSYSTEM: '1' },
  });
  return { ok: exitCode === 0, out: exitCode === 0 ? stdout.toString() : `${stdout}${stderr}` };
}

/** The same, failing if git does. */
export function git(w: Sandbox, line: string, folder = '.'): string {
  const { ok, out } = tryGit(w, line, folder);
  if (!ok) throw new Error(`git ${line}: ${out}`);
  return out;
}

/** Commits everything in a folder, making the repository if need be. Returns the commit. */
export function commitAll(w: Sandbox, folder = '.'): string {
  for (const line of ['init -q', 'add -A', 'commit -q --allow-empty -m change']) git(w, line, folder);
  return git(w, 'rev-parse HEAD', folder).trim();
}

/** What git shows, ignored files too, but for the generated ones. */
export function status(w: Sandbox, folder = '.'): string {
  return git(w, 'status --porcelain --untracked-files=all --ignored', folder).replace(
    /^!! .*\/\.agent-registry\/.*\n/gm,
    '',
  );
}

/** Makes `mate`'s project a clone of `w`'s. */
export function cloneInto(mate: Sandbox, w: Sandbox, options = '-q'): void {
  mate.delete('.git');
  git(mate, `clone ${options} ${w.project} .`);
}

/** Writes one of a project's agents. */
export function projectAgent(w: Sandbox, name: string, description?: string, folder = '.'): string {
  return w.write(`${folder}/.claude/agents/${name}.md`, agentFile(name, description));
}
