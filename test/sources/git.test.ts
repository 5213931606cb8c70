import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { isGitUrl } from '../../lib/store/sources/git.ts';
import { commitAll, git } from '../support/git.ts';
import { agentFile } from '../support/sandbox.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const REPO = '../repo';

/** A repository that had `early`, and now has `late` too. Returns its URL and first commit. */
function twoCommits(w) {
  w.write(`${REPO}/early.md`, agentFile('early'));
  const first = commitAll(w, REPO);
  git(w, 'tag -a v1 -m one', REPO);
  git(w, 'branch cafe', REPO);
  w.write(`${REPO}/late.md`, agentFile('late'));
  commitAll(w, REPO);
  return { url: `file://${w.at(REPO)}`, first };
}

describe('URL#revision', () => {
  test.each([
    ['a commit', (first) => first],
    ['a shortened commit', (first) => first.slice(0, 7)],
    ['a tag', () => 'v1'],
    ['a branch whose name looks like a commit', () => 'cafe'],
  ])("is read at %s, whatever the user's git settings", async (_, revision) => {
    const w = world();
    const { url, first } = twoCommits(w);
    w.write(
      '~/.gitconfig',
      '[clone]\ndefaultRemoteName = upstream\nrejectShallow = true\n[safe]\nbareRepository = explicit',
    );
    await w.json(`sources add ${url}#${revision(first)} --name team`);
    expect(await w.ids()).toEqual(['early']);
  });

  test.each([
    ['nowhere', 'no branch or tag "nowhere"'],
    ['abcdef1', 'no commit abcdef1'],
  ])('%s is refused by name', async (revision, cause) => {
    const w = world();
    const { status, err } = await w.cli(`sources add ${twoCommits(w).url}#${revision}`);
    expect([status, err]).toEqual([1, expect.stringContaining(cause)]);
  });
});

test('a repository with no default branch says how to name one', async () => {
  const w = world();
  const { url } = twoCommits(w);
  git(w, 'symbolic-ref HEAD refs/heads/gone', REPO);
  expect((await w.cli(`sources add ${url}`)).err).toContain('URL#branch');
});

test("run from one of git's own hooks, it does not use that repository", async () => {
  const w = world();
  const { url } = twoCommits(w);
  Object.assign(w.env, { GIT_DIR: w.at('.git'), GIT_WORK_TREE: w.project, GIT_OBJECT_DIRECTORY: w.at('nothing') });
  await w.json(`sources add ${url} --name team`);
  expect(await w.ids()).toEqual(['early', 'late']);
});

test('host:path is a repository, unless a folder has that name', async () => {
  const w = world();
  twoCommits(w);
  w.write('~/.gitconfig', `[url "file://${w.at('..')}/"]\ninsteadOf = forge:`);
  await w.json('sources add forge:repo --name team');
  expect(await w.ids()).toEqual(['early', 'late']);

  w.write('notes:old/scribe.md', agentFile('scribe'));
  await w.json('sources add notes:old --name notes');
  expect(await w.json('get scribe')).toMatchObject({ source: 'notes' });
  expect(['C:\\agents', 'C:/agents', './a:b', 'ext::sh'].filter(isGitUrl)).toEqual([]);
});

test('links within a repository are followed, and what cannot be read is named', async () => {
  const w = world();
  w.write(`${REPO}/agents/plain.md`, agentFile('plain'));
  w.write(`${REPO}/drafts/one.txt`, agentFile('by-file-link'));
  w.write(`${REPO}/rules/more/two.md`, agentFile('by-folder-link'));
  w.write(
    `${REPO}/agents/large.md`,
    `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12\n`,
  );
  w.write('../secret.md', agentFile('outside'));
  const links = {
    'one.md': '../drafts/one.txt',
    more: '../rules/more/',
    'again.md': 'plain.md',
    up: '..',
    'out.md': '../../secret.md',
    'absolute.md': w.at('../secret.md'),
    'loop.md': 'loop.md',
  };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, w.at(`${REPO}/agents/${name}`));
  w.write(`${REPO}/vendor/inner.md`, agentFile('inner'));
  commitAll(w, `${REPO}/vendor`);
  commitAll(w, REPO);

  const { out, err } = await w.cli(`sources add file://${w.at(REPO)} --name team`);
  expect(await w.ids()).toEqual(['by-file-link', 'by-folder-link', 'plain']);
  for (const name of ['out', 'absolute', 'loop']) expect(out + err).toContain(`agents/${name}.md: it is a link`);
  expect(out + err).toContain('vendor: it is a submodule');
  expect(out + err).toMatch(/large\.md: .*Git LFS/);
});
