// test/fixtures/release-0.2 is a home folder, with a project in `code`, as commit 96f56cc left it, less its cache.
// It is never regenerated.
import { expect, test } from 'bun:test';
import { unpack } from '../../support/fixtures.ts';
import { commitAll, git, status } from '../../support/git.ts';
import { agentFile, generated, originals, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const modesIn = ({ agents }) => agents.map(({ id, mode }) => `${id} ${mode}`).filter((row) => !row.includes(':'));
const plain = (name) => `644 ${agentFile(name)}`;

const USERS = [
  ...['coder copy', 'copied copy', 'crlf move', 'fetched copy', 'followed copy', 'imported import', 'linked move'],
  ...['moved move', 'packed move', 'pinned move', 'private-copied copy', 'private-moved move', 'temporary runtime'],
];
const TEAMS = [
  ...['team-copied copy', 'team-copilot copy', 'team-imported import', 'team-moved move', 'team-pinned move'],
  'team-temporary runtime',
];
const THIS_MACHINES = ['team-fetched copy', 'team-private-copied copy', 'team-private-moved move'];

function upgraded() {
  const w = world();
  unpack(w, 'release-0.2', '~');
  commitAll(w, '~/code');
  return { w, inProject: { cwd: w.at('~/code') } };
}

test('both homes open whole, and the project is not written', async () => {
  const { w, inProject } = upgraded();
  const before = tree(w.at('~/code'));
  for (const _ of ['first', 'again']) {
    const list = await w.json('list', inProject);
    expect(modesIn(list).sort()).toEqual([...USERS, ...TEAMS, ...THIS_MACHINES].sort());
    w.delete('~/.claude/agent-registry/cache');
  }
  for (const id of ['kit:helper', 'fetched', 'imported', 'team-fetched', 'team-imported', 'team-private-moved'])
    expect((await w.cli(`get ${id} --raw`, inProject)).out).toBe(agentFile(id.replace('kit:', '')));
  for (const id of ['pinned', 'team-pinned']) expect((await w.json(`get ${id}`, inProject)).pinned).toBe(true);
  expect(await w.json('config get threshold')).toBe(0.6);
  expect((await w.json('stats')).usage).toContainEqual({ id: 'moved', suggested: 0, used: 1 });
  expect((await w.json('log removed')).entries.map(({ event }) => event)).toEqual(['removed', 'added']);
  expect(tree(w.at('~/code'))).toEqual(before);
});

test("the user's moved and archived agents come back byte for byte", async () => {
  const { w } = upgraded();
  await w.json('restore removed --all --archived --yes');
  const names = ['copied', 'pinned', 'private-copied', 'private-moved', 'removed', 'vanished'];
  expect(originals(w.at('~/.claude/agents'))).toEqual({
    ...Object.fromEntries(names.map((name) => [`${name}.md`, plain(name)])),
    'ops/moved.md': plain('moved'),
    'crlf.md': `600 \xef\xbb\xbf${agentFile('crlf').replaceAll('\n', '\r\n')}`,
    'linked.md': `-> ${w.at('~/shelf/linked.md')}`,
  });
  expect(tree(w.at('~/pack'))).toEqual({ 'packed.md': plain('packed') });
});

test("so do the project's, and the ignored ones stay out of git", async () => {
  const { w, inProject } = upgraded();
  await w.json('rebuild', inProject);
  commitAll(w, '~/code');
  await w.json('restore team-removed team-dropped --all --archived --yes', inProject);
  const names = ['copied', 'dropped', 'moved', 'pinned', 'private-copied', 'private-moved', 'removed', 'vanished'];
  expect(originals(w.at('~/code/.claude/agents'))).toEqual(
    Object.fromEntries(names.map((name) => [`team-${name}.md`, plain(`team-${name}`)])),
  );
  commitAll(w, '~/code');
  expect(git(w, 'log -p -- .claude', '~/code')).not.toContain('private');
});

test('what it kept for plugins, pins and a second manifest goes, and generated files come', async () => {
  const { w, inProject } = upgraded();
  await w.json('rebuild', inProject);
  const files = Object.keys(tree(w.home)).filter((path) => !path.includes('/.git/'));
  expect(files.filter((path) => /agent-registry(-pins|\/agents\/kit|\/projects\/\w+\/manifest)/.test(path))).toEqual(
    [],
  );
  expect(generated(w.at('~/.claude/agents')).pinned.text).toContain('Handles pinned matters');
  expect(Object.keys(generated(w.at('~/code/.claude/agents'))).sort()).toEqual(
    ['copilot', 'fetched', 'imported', 'moved', 'pinned', 'private-moved', 'temporary'].map((name) => `team-${name}`),
  );
});

test.each([
  ['before', 'copy'],
  ['after', 'move'],
])('a move that it was killed in, %s removing the original, ends as a %s', async (when, mode) => {
  const { w } = upgraded();
  const path = '~/.claude/agent-registry/manifest.json';
  w.write(
    path,
    w.read(path).replace('"key":"ops/moved.md","mode":"move"', '"key":"ops/moved.md","mode":"copy","pending":"move"'),
  );
  w.delete('~/.claude/agent-registry/state');
  if (when === 'before') w.agent('ops/moved');
  expect((await w.json('get moved')).mode).toBe(mode);
});

test("a snapshot that it let git track gets none of its original's later changes", async () => {
  const { w } = upgraded();
  commitAll(w, '~/.claude');
  w.write('~/.codex/agents/coder.toml', `${w.read('~/.codex/agents/coder.toml')}# TOKEN\n`);
  expect((await w.json('get coder')).content).toContain('TOKEN');
  commitAll(w, '~/.claude');
  expect(git(w, 'log -p', '~/.claude')).not.toContain('TOKEN');
});

test("a teammate's clone has what the team shares, and can restore it", async () => {
  const [{ w }, mate] = [upgraded(), world()];
  mate.delete('.git');
  git(mate, `clone -q ${w.at('~/code')} .`);
  expect(modesIn(await mate.json('list')).sort()).toEqual(TEAMS);
  expect(status(mate)).toBe('');
  await mate.json('restore team-moved team-dropped --yes');
  for (const name of ['team-moved', 'team-dropped'])
    expect(mate.read(`.claude/agents/${name}.md`)).toBe(agentFile(name));
});
