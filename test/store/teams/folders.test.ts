import { expect, test } from 'bun:test';
import { currentIndex } from '../../../lib/store/index/current.ts';
import { ask } from '../../support/client.ts';
import { commitAll, git, projectAgent, status } from '../../support/git.ts';
import { useWorlds } from '../../support/world.ts';

const world = useWorlds();

/** Every layout that decides which folders count. Each agent's description is `at-<its folder>`. */
async function layouts() {
  const w = world();
  w.write('pkg/a/src/index.js', '');
  commitAll(w);
  for (const name of ['bare', 'own', 'nested']) git(w, `worktree add -q ../${name}`);
  w.write('vendor/lib/.git/HEAD', 'ref: refs/heads/main\n');
  const folders = ['..', '.', 'pkg', 'pkg/a', 'vendor/lib', '../own', '../nested/pkg/a', '../plain'];
  for (const [n, folder] of folders.entries()) {
    for (const name of [`only-${n}`, 'same']) projectAgent(w, name, `at-${n}`, folder);
  }
  return w;
}

const EXPECTED = {
  'pkg/a/src': ['only-1 at-1', 'only-2 at-2', 'only-3 at-3', 'same at-3'],
  'vendor/lib': ['only-4 at-4', 'same at-4'],
  '../bare': ['only-1 at-1', 'same at-1'],
  '../own': ['only-5 at-5', 'same at-5'],
  '../nested/pkg/a': ['only-1 at-1', 'only-6 at-6', 'same at-6'],
  '../plain': ['only-0 at-0', 'only-7 at-7', 'same at-7'],
};

test('the real client loads what this file expects', async () => {
  const w = await layouts();
  for (const [folder, expected] of Object.entries(EXPECTED)) {
    const { first } = await ask(w, 'hello', { cwd: w.at(folder) });
    const listed = [...JSON.stringify(first).matchAll(/- (only-\d|same): (at-\d)/g)].map(
      ([, name, at]) => `${name} ${at}`,
    );
    expect([folder, [...new Set(listed)].sort()]).toEqual([folder, expected]);
  }
});

test('the index has the same, once the outermost folder or the main checkout chose "all"', async () => {
  const w = await layouts();
  for (const folder of ['..', '.', 'vendor/lib']) await w.json('init --all --yes', { cwd: w.at(folder) });
  const before = ['.', '../own', '../bare'].map((folder) => status(w, folder));
  for (const [folder, expected] of Object.entries(EXPECTED)) {
    const { index } = await currentIndex(w.context({ cwd: w.at(folder) }));
    const agents = index.agents().filter(({ id }) => !id.includes(':'));
    const listed = agents.map(({ internal, summary }) => `${internal.listed?.name} ${summary}`);
    expect([folder, listed.sort()]).toEqual([folder, expected]);
    expect(await w.ids({ cwd: w.at(folder) })).toEqual(
      index
        .agents()
        .map(({ id }) => id)
        .sort(),
    );
  }
  expect(['.', '../own', '../bare'].map((folder) => status(w, folder))).toEqual(before);
});

test('a worktree has what its main checkout selected, and nothing else', async () => {
  const w = world();
  for (const name of ['chosen', 'other']) projectAgent(w, name);
  commitAll(w);
  await w.json('init --select chosen --yes');
  git(w, 'worktree add -q ../tree');
  projectAgent(w, 'chosen', 'Edited there', '../tree');
  expect((await w.json('list', { cwd: w.at('../tree') })).agents).toMatchObject([
    { id: 'chosen', summary: 'Edited there' },
  ]);
});

test.each([true, false])(
  'moved agents show once in a package and in a worktree (committed: %p)',
  async (isCommitted) => {
    const w = world();
    commitAll(w);
    projectAgent(w, 'moved');
    await w.json('init --all --move --yes');
    if (isCommitted) commitAll(w);
    git(w, 'worktree add -q ../tree');
    projectAgent(w, 'packaged', undefined, 'pkg');
    expect(await w.ids({ cwd: w.at('../tree') })).toEqual(['moved']);
    expect(await w.ids({ cwd: w.at('pkg') })).toEqual(['moved', 'packaged']);
    projectAgent(w, 'later');
    await w.json('restore moved --yes', { cwd: w.at('pkg') });
    expect(w.exists('.claude/agents/moved.md')).toBe(true);
    expect(await w.ids({ cwd: w.at('pkg') })).toEqual(['later', 'moved', 'packaged']);
  },
);

test("a folder that only claims to be a worktree gets none of that checkout's agents", async () => {
  const w = world();
  projectAgent(w, 'private');
  await w.json('init --all --yes');
  commitAll(w);
  git(w, 'worktree add -q ../tree');
  w.write('../stranger/.git', w.read('../tree/.git'));
  expect(await w.ids({ cwd: w.at('../stranger') })).not.toContain('private');
});
