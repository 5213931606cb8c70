import { expect, test } from 'bun:test';
import { AGENT_FILE_NAMES, openRegistry } from '../../lib/index.ts';
import { KINDS } from '../api/kinds.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();

test("init --all finds every well-known source, and --move touches only Claude Code's own", async () => {
  const w = world();
  const kinds = Object.values(KINDS).filter(({ id }) => !['team', 'repo', 'mine'].includes(id));
  for (const [n, kind] of kinds.entries()) {
    kind.put(w, `agent${n}`, 'Works');
    kind.add?.(w);
  }
  w.write('~/.gemini/agents/_draft.md', agentFile('draft'));
  const others = () => Object.entries(tree(w.root)).filter(([path]) => !/\.claude\/agent/.test(path));
  const before = others();
  const { added, moved } = await w.json('init --all --move --yes');
  expect([added.length, moved]).toEqual([kinds.length, ['agent0', 'agent1']]);
  expect(others()).toEqual(before);
  expect((await w.json('sources list')).sources.map(({ id }) => id).sort()).toEqual(kinds.map(({ id }) => id).sort());
});

test("a workspace's private files are never mirrored or indexed, from any kind of source", async () => {
  const w = world();
  for (const root of ['~/.openclaw/workspace', '../team/helper', '../pack/assistant']) {
    for (const name of AGENT_FILE_NAMES)
      w.write(`${root}/${name}`, /USER|MEMORY/.test(name) ? 'You are ZANZIBAR' : `Shared ${name} gardening`);
    w.write(`${root}/memory/today.md`, 'You are ZANZIBAR');
  }
  await w.json('init --all --yes');
  await w.json('sources add ../team');
  await w.json('init --all --yes --from ../pack/assistant');
  expect((await w.json('search gardening')).map(({ id }) => id).sort()).toEqual(['assistant', 'helper', 'workspace']);

  const source = (await openRegistry({ cwd: w.project, env: w.env })).sources.get('team');
  await source.writeFile('helper.md', 'MEMORY.md', 'More ZANZIBAR');
  expect([await source.readFile('helper.md', 'MEMORY.md'), w.read('../team/helper/MEMORY.md')]).toEqual([
    'More ZANZIBAR',
    'More ZANZIBAR',
  ]);
  expect(JSON.stringify(tree(w.at('~/.claude')))).not.toMatch(/zanzibar/i);
});

test('a git source syncs, runs nothing, goes away, still answers, and can be removed', async () => {
  const w = world();
  const { git } = KINDS;
  w.write('../repo/.gitattributes', '*.md filter=evil');
  w.write('~/.gitconfig', `[filter "evil"]\n smudge = touch ${w.at('ran')}`);
  w.link('../repo/leak.md', w.write('../secret.md', agentFile('secret')));
  w.write('../repo/package.json', { name: 'no-agent' });
  await git.put(w, 'alpha', 'Bakes sourdough');
  await git.add(w);
  await git.put(w, 'beta', 'Tunes pianos');
  expect(await w.ids()).toEqual(['alpha']);
  expect((await w.json('sources sync')).sources).toMatchObject([{ id: 'repo', upserted: 1, archived: 0 }]);
  expect(w.exists('ran')).toBe(false);

  git.cut(w);
  expect((await w.cli('sources sync repo')).status).toBe(1);
  expect((await w.json('sources list')).sources).toMatchObject([
    { agents: 2, trusted: false, health: { ok: false, lastSyncedAt: expect.any(String) } },
  ]);
  expect((await w.json('search pianos'))[0].id).toBe('beta');
  await w.json('sources remove repo');
  expect(await w.ids()).not.toContain('beta');
  await w.json('restore beta --yes');
  expect(await w.ids()).toEqual(['beta']);
});

test('a source that cannot be read, or is there already, is refused and not recorded', async () => {
  const w = world();
  w.agent('mine');
  for (const location of ['../missing', `file://${w.at('../missing')}`, w.at('~/.claude/agents'), w.home]) {
    expect(await w.cli(['sources', 'add', location])).toMatchObject({
      status: 1,
      err: expect.stringContaining(w.root),
    });
  }
  expect((await w.json('sources list')).sources.map(({ id }) => id)).toEqual(['user']);
});

test("a plugin shows only where it is enabled, in that project's own version", async () => {
  const w = world();
  const install = (version, more) => {
    w.write(`~/cache/${version}/agents/a.md`, agentFile('a', version));
    return { installPath: w.at(`~/cache/${version}`), ...more };
  };
  install('lingering');
  const installs = [
    install('for-user', { scope: 'user' }),
    install('for-project', { scope: 'project', projectPath: w.project }),
  ];
  w.write('~/.claude/plugins/installed_plugins.json', { version: 2, plugins: { 'kit@market': installs } });
  w.write('~/.claude/settings.json', { enabledPlugins: { 'kit@market': true } });
  w.write('.claude/settings.json', {});
  await w.json('init --all --yes');
  expect((await w.json('get kit:a')).summary).toBe('for-project');
  expect((await w.json('get kit:a', { cwd: w.home })).summary).toBe('for-user');
  w.write('.claude/settings.local.json', { enabledPlugins: { 'kit@market': false } });
  expect(await w.ids()).not.toContain('kit:a');
});
