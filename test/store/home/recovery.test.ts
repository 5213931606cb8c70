import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { LIMITS } from '../../../lib/platform/limits.ts';
import { agentFile, originals, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '~/.claude/agent-registry';

const mishaps = {
  'its file is renamed in the store': (w) =>
    fs.renameSync(w.at(`${HOME}/agents/ops/a.md`), w.at(`${HOME}/agents/b.md`)),
  'the store is away for a while': async (w) => {
    fs.renameSync(w.at(`${HOME}/agents`), w.at('../away'));
    expect((await w.cli('list')).err).toContain('missing');
    fs.renameSync(w.at('../away'), w.at(`${HOME}/agents`));
  },
  'the manifest and its backup are deleted': (w) =>
    ['manifest.json', 'state'].map((name) => w.delete(`${HOME}/${name}`)),
  'it is put back by hand': async (w) => {
    fs.renameSync(w.at(`${HOME}/agents/ops/a.md`), w.at('../a.md'));
    await w.json('list');
    fs.renameSync(w.at('../a.md'), w.at('~/.claude/agents/ops/a.md'));
  },
};

test.each(Object.keys(mishaps))('a moved agent still goes home when %s', async (mishap) => {
  const w = world();
  w.agent('ops/a');
  const before = tree(w.at('~/.claude/agents'));
  await w.json('init --all --move --yes');
  await mishaps[mishap](w);
  await w.json('restore --all --yes');
  expect(tree(w.at('~/.claude/agents'))).toEqual(before);
  expect(await w.ids()).toEqual(['a']);
});

test("a merge conflict in a project's manifest loses neither side's record", async () => {
  const w = world();
  w.write('.claude/agents/ours.md', agentFile('ours'));
  await w.json('init --all --yes');
  const path = '.claude/agent-registry/manifest.json';
  const line = w
    .read(path)
    .split('\n')
    .find((row) => row.includes('ours.md'));
  w.write('.claude/agent-registry/agents/theirs.md', agentFile('theirs'));
  const theirs = { ...JSON.parse(line), path: 'theirs.md', key: 'team/theirs.md', mode: 'move' };
  w.write(path, w.read(path).replace(line, `<<<<<<< HEAD\n${line}\n=======\n${JSON.stringify(theirs)}\n>>>>>>> other`));
  await w.json('restore --all --yes');
  expect(Object.keys(tree(w.at('.claude/agents'))).sort()).toEqual(['ours.md', 'team/theirs.md']);
});

test('a removed agent stays out, and another agent at its path does not', async () => {
  const w = world();
  const path = w.agent('a');
  await w.json('init --all --yes');
  await w.json('remove a');
  expect((await w.json('init --all --yes')).left_out).toEqual(['a']);
  fs.writeFileSync(path, agentFile('b'));
  expect(await w.ids()).toEqual(['b']);
  expect((await w.json('restore a --yes')).restored).toMatchObject([{ outcome: 'beside' }]);
});

test('a private file comes back from the archive private, also after a restore that failed', async () => {
  const w = world();
  w.write('~/.claude/agents/ops/a.md', agentFile('a'), 0o600);
  await w.json('init --all --yes');
  w.delete('~/.claude/agents/ops/a.md');
  await w.json('list');
  fs.mkdirSync(w.at(`${HOME}/agents/ops/a.md`), { recursive: true });
  expect((await w.cli('restore a --yes')).status).toBe(1);
  w.delete(`${HOME}/agents/ops`);
  await w.json('restore a --yes');
  expect(tree(w.at('~/.claude/agents'))).toEqual({ 'ops/a.md': `600 ${agentFile('a')}` });
});

test('a file can become a folder of the same name, and back', async () => {
  const w = world();
  for (const key of ['x', 'x.md/inner', 'x']) {
    fs.rmSync(w.at('~/.claude/agents/x.md'), { recursive: true, force: true });
    w.agent(key);
    await w.json('init --all --yes');
    expect((await w.json(['get', key.replace(/.*\//, '')])).content).toContain('You are');
  }
});

test('a moved agent that outgrew the size limit still goes home', async () => {
  const w = world();
  w.agent('a');
  await w.json('init --all --move --yes');
  const grown = agentFile('a', 'Large', '', 'x'.repeat(LIMITS.fileBytes));
  w.write(`${HOME}/agents/a.md`, grown);
  await w.json('restore --all --yes');
  expect(w.read('~/.claude/agents/a.md')).toBe(grown);
});

test('nothing that git would take holds or names an ignored agent', async () => {
  const w = world();
  await w.spawn(['git', 'init', '-q']);
  w.write('.gitignore', 'my *.md\n');
  w.write('.claude/agents/my [own].md', agentFile('private'));
  w.write('.claude/agents/shared.md', agentFile('shared'));
  await w.json('init --all --yes');
  w.write('.gitignore', '/.claude/agents/my *\n');
  const { out } = await w.spawn(['git', 'ls-files', '--others', '--exclude-standard']);
  expect(out).toContain('agent-registry/manifest.json');
  expect(out).not.toContain('[own]');
  const home = JSON.stringify(tree(w.at('.claude/agent-registry')));
  expect(home).toContain('shared.md');
  expect(home).not.toMatch(/own\]|private/);
});

test('a project whose home cannot be written takes no agent down', async () => {
  const w = world();
  w.agent('mine');
  w.write('.claude/agents/a.md', agentFile('a'));
  await w.json('init --all --yes');
  w.write('.claude/agents/b.md', agentFile('b'));
  fs.mkdirSync(w.at('.claude/agent-registry/.agent-registry.tmp'));
  expect(await w.cli('rebuild')).toMatchObject({ status: 1, err: expect.stringContaining('manifest.json') });
  expect(await w.cli('list -s')).toMatchObject({ status: 0, out: 'a\nb\nmine\n', err: '' });
});

test('restore brings back the agent that is meant, and lists the choices where a name leaves doubt', async () => {
  const w = world();
  for (const folder of ['a', 'b', 'c']) w.agent(`${folder}/rev`, `From ${folder}`);
  await w.json('init --all --move --yes');
  const { removed } = await w.json('remove a:rev c:rev');
  expect(await w.cli('restore rev --yes')).toMatchObject({ status: 1, err: expect.stringContaining('user:c/rev.md') });
  await w.json(['restore', 'a:rev', removed[1].restore_as, '--yes']);
  expect(Object.keys(originals(w.at('~/.claude/agents'))).sort()).toEqual(['a/rev.md', 'c/rev.md']);
});

test('a dry run knows of an original that has only just gone, and uninstall says where its copy is', async () => {
  const w = world();
  w.agent('a');
  await w.json('init --all --yes');
  w.delete('~/.claude/agents/a.md');
  expect((await w.json('restore a --dry-run')).restored).toMatchObject([{ name: 'a', outcome: 'restored' }]);
  expect((await w.cli('uninstall --yes')).out).toContain(`is only in ${w.at(`${HOME}/archive`)}`);
});

test.each(['--copy', '--move'])("a teammate's clone passes over an agent that git ignores (%s)", async (mode) => {
  const [w, mate] = [world(), world()];
  w.write('.gitignore', '/.claude/agents/private.md\n');
  for (const name of ['private', 'shared']) w.write(`.claude/agents/${name}.md`, agentFile(name));
  await w.spawn(['git', 'init', '-q']);
  await w.json(`init --all --yes ${mode}`);
  await w.spawn([
    'sh',
    '-ec',
    'git add -A; git -c user.name=t -c user.email=t@example.com commit -qm t; git clone -q . "$0"',
    mate.at('../clone'),
  ]);
  const cwd = mate.at('../clone');
  expect(await mate.cli('list -s', { cwd })).toMatchObject({ out: 'shared\n', err: '' });
  expect((await mate.spawn(['git', 'status', '--porcelain'], { cwd })).out).toBe('');
  expect(await w.ids()).toEqual(['private', 'shared']);
});
