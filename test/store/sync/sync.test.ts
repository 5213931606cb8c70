import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '~/.claude/agent-registry';
const archive = (w) => Object.values(tree(w.at(`${HOME}/archive`))).join('');

describe('names', () => {
  test('every bearer of a name is kept and reachable, and the bare name is the one that the client runs', async () => {
    const w = world();
    w.agent('a/reviewer', 'One');
    w.agent('b/reviewer', 'Two');
    w.write('~/.claude/agents/b/other.md', agentFile('reviewer', 'Three'));
    w.write('~/.claude/agents/owl.md', agentFile('../ops/Night Owl', 'Four'));
    await w.json('init --all --yes');
    const { agents } = await w.json('list');
    expect(agents.map(({ summary }) => summary).sort()).toEqual(['Four', 'One', 'Three', 'Two']);
    for (const { id, name, summary } of agents) {
      expect(id).toMatch(/^[\w.:-]+$/);
      for (const word of [id, name]) expect((await w.json(['get', word])).summary).toBe(summary);
    }
    expect((await w.json('get reviewer')).summary).toBe('Two');

    w.delete('~/.claude/agents/b');
    expect((await w.json('get a:reviewer')).id).toBe('reviewer');
  });

  test("project beats user, and a project's agents never show in another", async () => {
    const w = world();
    w.agent('shared', 'Mine');
    w.write('.claude/agents/shared.md', agentFile('shared', 'Ours'));
    w.write('src/deep/file.txt', '');
    w.write('../other/.git/HEAD', '');
    await w.json('init --all --yes');
    expect((await w.json('get shared', { cwd: w.at('src/deep') })).summary).toBe('Ours');
    expect((await w.json('get user:shared')).summary).toBe('Mine');
    expect((await w.json('list', { cwd: w.at('../other') })).agents).toMatchObject([{ id: 'shared', summary: 'Mine' }]);
    expect(w.exists('../other/.claude')).toBe(false);
  });

  test("an import takes no name from a built-in agent or from one of the user's own", async () => {
    const w = world();
    w.agent('native');
    for (const name of ['native', 'Plan']) w.write(`../pack/x/${name}.md`, agentFile(name));
    await w.json('init --yes --from ../pack');
    expect(await w.ids()).toEqual(['x:Plan', 'x:native']);
  });
});

describe('a sync never deletes bytes', () => {
  test('a deleted original is archived, and one command brings it back', async () => {
    const w = world();
    w.agent('kept');
    w.agent('ops/tidied', 'Precious');
    const before = tree(w.at('~/.claude/agents'));
    await w.json('init --all --yes');
    w.delete('~/.claude/agents/ops');
    expect(await w.cli('list -s')).toMatchObject({ out: 'kept\n', err: expect.stringContaining('restore tidied') });
    await w.json('restore tidied --yes');
    expect(tree(w.at('~/.claude/agents'))).toEqual(before);
    expect(await w.ids()).toEqual(['kept', 'tidied']);
  });

  test('with the whole folder gone so are its agents, and restore brings them back', async () => {
    const w = world();
    w.agent('one');
    const before = tree(w.at('~/.claude/agents'));
    await w.json('init --all --yes');
    w.delete('~/.claude/agents');
    expect(await w.ids()).not.toContain('one');
    expect((await w.json('uninstall --yes')).restored).toEqual([]);
    await w.json('restore --all --yes');
    expect(tree(w.at('~/.claude/agents'))).toEqual(before);
  });

  test("an emptied original, or an edit of the registry's copy, costs nothing", async () => {
    const w = world();
    w.agent('one', 'Good');
    await w.json('init --all --yes');
    w.write(`${HOME}/agents/one.md`, agentFile('one', 'Edited in the store'));
    expect((await w.json('get one')).summary).toBe('Good');
    expect(archive(w)).toContain('Edited in the store');
    w.write('~/.claude/agents/one.md', '');
    expect((await w.cli('list')).err).toContain(`its last good version is ${w.at(`${HOME}/agents/one.md`)}`);
    expect(w.read(`${HOME}/agents/one.md`)).toBe(agentFile('one', 'Good'));
  });

  test('new files are registered only where the user chose all, but a renamed one stays', async () => {
    const w = world();
    w.agent('picked');
    await w.json('init --select picked --yes');
    w.agent('new');
    fs.renameSync(w.at('~/.claude/agents/picked.md'), w.at('~/.claude/agents/renamed.md'));
    expect(await w.cli('list -s')).toMatchObject({ out: 'picked\n', err: '' });
  });

  test('a removed agent stays out, keeps its original or a copy, and can be restored', async () => {
    const w = world();
    w.agent('copied');
    w.agent('moved', 'The only copy');
    w.agent('stays');
    const before = tree(w.at('~/.claude/agents'));
    await w.json('init --all --yes');
    await w.json('init --select moved --move --yes');
    const untouched = tree(w.root);
    await w.json('remove copied moved --dry-run');
    expect((await w.cli('remove copied cop')).status).toBe(1);
    expect(tree(w.root)).toEqual(untouched);

    await w.json('remove copied moved');
    await w.json('init --all --yes');
    expect(await w.ids()).toEqual(['stays']);
    expect(archive(w)).toContain('The only copy');
    await w.json('restore copied moved --yes');
    expect(await w.ids()).toEqual(['copied', 'moved', 'stays']);
    expect(tree(w.at('~/.claude/agents'))).toEqual(before);
  });
});

describe("a project's home", () => {
  test('is fit to commit: no path of this machine, and no churn in a clone', async () => {
    const w = world();
    w.agent('shared');
    for (const name of ['shared', 'ops/pager'])
      w.write(`.claude/agents/${name}.md`, agentFile(name.replace('ops/', '')));
    await w.json('init --all --yes');
    const home = tree(w.at('.claude/agent-registry'));
    expect(Object.keys(home).sort()).toEqual(['manifest.json', 'references/registry.json']);
    expect(JSON.stringify(home)).not.toContain(w.root);

    const teammate = world();
    fs.cpSync(w.at('.claude'), teammate.at('.claude'), { recursive: true });
    teammate.agent('pager');
    await teammate.json('init --all --yes');
    await teammate.json('rebuild --force');
    expect(tree(teammate.at('.claude/agent-registry'))).toEqual(home);
  });

  test('cannot make us read or write outside the project', async () => {
    const w = world();
    const secret = agentFile('secret', 'SECRET');
    w.write('../outside/secret.md', secret);
    const hash = Bun.SHA256.hash(agentFile('bait'), 'hex');
    const entry = { source: 'project', mode: 'move', format: 'claude', hash };
    const original = { hash, permissions: 0o644, folder: w.at('../outside') };
    for (const name of ['a', 'b', 'c']) w.write(`.claude/agent-registry/agents/${name}.md`, agentFile('bait'));
    w.write('.claude/agent-registry/manifest.json', {
      version: 1,
      all: true,
      sources: [{ id: 'outside', kind: 'folder', location: w.at('../outside') }],
      entries: [
        { ...entry, path: '../../../../outside/secret.md', key: 'x.md' },
        { ...entry, path: 'a.md', key: '../../../outside/planted.md', pending: 'restore' },
        { ...entry, path: 'b.md', key: 'planted.md', original },
        { ...entry, path: 'c.md', key: 'door/planted.md', pending: 'restore' },
        { ...entry, path: 'link.md', key: 'link.md' },
      ],
    });
    w.link('.claude/agent-registry/agents/link.md', w.at('../outside/secret.md'));
    w.link('.claude/agents/door', w.at('../outside'));
    w.link('.claude/agents/leak.md', w.at('../outside/secret.md'));
    const outputs = [];
    for (const line of ['list -d', 'init --all --move --yes', 'restore --all --yes', 'get secret'])
      outputs.push((await w.cli(line)).out);
    expect(outputs[0]).toContain('bait');
    expect(outputs.join('') + JSON.stringify(tree(w.project)) + JSON.stringify(tree(w.home))).not.toContain('SECRET');
    expect(tree(w.at('../outside'))).toEqual({ 'secret.md': `644 ${secret}` });
  });

  test.each([
    '.claude',
    '.claude/agent-registry',
    '.claude/agent-registry/agents',
    '.claude/agent-registry/references',
  ])("with %s a link out of the project, is refused while the user's agents go on", async (path) => {
    const w = world();
    w.agent('mine');
    await w.json('init --all --yes');
    w.write('../outside/keep.txt', 'x');
    w.link(path, w.at('../outside'));
    expect(await w.cli('list -s')).toMatchObject({ out: 'mine\n', err: expect.stringContaining('leads outside') });
    expect((await w.cli('register - --project', { stdin: agentFile('temp') })).status).toBe(1);
    expect(Object.keys(tree(w.at('../outside')))).toEqual(['keep.txt']);
  });
});
