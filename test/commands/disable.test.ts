import { expect, test } from 'bun:test';
import { skillFile } from '../support/skills.ts';
import { agentFile, generated, outsideHome, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SETTINGS = '~/.claude/agent-registry/settings.json';
const saved = (w, path = SETTINGS) => Bun.JSONC.parse(w.read(path));
const having = async (w, field) =>
  (await w.json('list --kind all')).agents
    .filter((agent) => agent[field])
    .map(({ summary }) => summary)
    .sort();
const off = (w) => having(w, 'excluded');

/** Each agent's description is its key, which tells those of one name apart. */
async function fleet(...keys) {
  const w = world();
  for (const key of keys) w.agent(key, key);
  await w.json('init --all --yes');
  return w;
}

test('disable adds to the setting and keeps its comments, and enable undoes it', async () => {
  const w = await fleet('one', 'two', 'three');
  w.write(SETTINGS, '{\n  // mine\n  "exclude": ["three"]\n}');
  const files = outsideHome(w);
  expect(await w.json('disable one')).toMatchObject({ disabled: ['one'], unchanged: [] });
  expect(await w.json('disable TWO one')).toMatchObject({ disabled: ['two'], unchanged: ['one'] });
  expect(saved(w).exclude).toEqual(['three', 'one', 'two']);
  expect(w.read(SETTINGS)).toContain('// mine');
  expect(await w.json('search one two three')).toEqual([]);
  expect(await w.json('enable one two')).toMatchObject({ enabled: ['one', 'two'] });
  expect(saved(w)).toEqual({ version: 1, exclude: ['three'] });
  expect((await w.cli('enable one')).out).toContain('Not disabled: one');
  expect(outsideHome(w)).toEqual(files);
});

test('a name that matches nothing, a dry run and a faulty list change nothing', async () => {
  const w = await fleet('reviewer');
  const before = tree(w.root);
  for (const line of ['disable reviewer reviewr', 'disable reviewer x-*', 'enable nobody', 'disable review'])
    expect((await w.cli(line)).status).toBe(1);
  expect((await w.cli('disable reviewr')).err).toContain('Near names: reviewer');
  expect((await w.cli('disable reviewer --dry-run')).out).toContain('Would disable reviewer');
  for (const line of ['disable', 'disable !reviewer']) expect((await w.cli(line)).status).toBe(2);
  expect(tree(w.root)).toEqual(before);

  w.write(SETTINGS, '{"exclude": ["kept", 7]}');
  expect(await w.cli('disable reviewer')).toMatchObject({ status: 1, err: expect.stringContaining('was not changed') });
  expect(saved(w)).toEqual({ exclude: ['kept', 7] });
});

test('a glob covers later agents too, and enable makes an exception to it', async () => {
  const w = await fleet('seo-audit', 'seo-copy', 'other');
  expect((await w.json('disable seo-*')).disabled).toEqual(['seo-audit', 'seo-copy']);
  expect((await w.json('enable seo-copy')).enabled).toEqual(['seo-copy']);
  w.agent('seo-new', 'seo-new');
  expect(await off(w)).toEqual(['seo-audit', 'seo-new']);
  await w.json('disable seo-copy');
  expect(saved(w)).toEqual({ version: 1, skills: true, exclude: ['seo-*'] });
  await w.json('enable seo-audit');
  await w.json('enable seo-*');
  expect(saved(w)).toEqual({ version: 1, skills: true, exclude: [] });
});

test('a category is disabled by its name, unless an agent has that name', async () => {
  const w = await fleet('ops/pager', 'ops/deployer', 'data/etl', 'data');
  await w.json('disable ops data');
  expect(await off(w)).toEqual(['data', 'ops/deployer', 'ops/pager']);
  await w.json('enable *');
  expect(saved(w).exclude).toEqual([]);
});

test('of agents with one name, only the one meant is hit', async () => {
  const w = await fleet('a/rev', 'b/rev', 'rev');
  w.write('.claude/agents/rev.md', agentFile('rev', 'project'));
  await w.json('init --all --yes');
  for (const { id, summary } of (await w.json('list')).agents) {
    await w.json(['disable', id]);
    expect(await off(w)).toEqual([summary]);
    await w.json(['enable', id]);
    expect(saved(w).exclude).toEqual([]);
  }
  await w.json('config set exclude rev');
  await w.json('enable a:rev');
  expect(await off(w)).toEqual(['b/rev', 'project', 'rev']);
});

test("enable says when the other scope's settings still disable it", async () => {
  const w = await fleet('one');
  await w.json('disable one');
  await w.json('disable o* --project');
  expect(saved(w, '.claude/agent-registry/settings.json').exclude).toEqual(['o*']);
  const { status, out, err } = await w.cli('enable one --json');
  expect([status, JSON.parse(out)]).toMatchObject([1, { enabled: [], still_disabled: ['one'] }]);
  expect(err).toMatch(/project's settings still disable one[\s\S]*enable one\s+--project/);
  expect((await w.json('enable one --project')).enabled).toEqual(['one']);
  expect(await off(w)).toEqual([]);
});

test('an entry that has outlived its agent can be taken out', async () => {
  const w = await fleet('one', 'two');
  await w.json('disable one');
  w.delete('~/.claude/agents/one.md');
  await w.json('enable one');
  expect(saved(w).exclude).toEqual([]);
});

test('a name means the agent and the skill that have it, and --kind only one', async () => {
  const w = await fleet('deploy');
  w.write('~/.claude/skills/deploy/SKILL.md', skillFile('skill'));
  for (const [on, undo, field] of [
    ['disable', 'enable', 'excluded'],
    ['pin', 'unpin', 'pinned'],
  ]) {
    await w.json([on, 'deploy', '--kind', 'skill']);
    expect(await having(w, field)).toEqual(['skill']);
    await w.json([on, 'deploy']);
    expect(await having(w, field)).toEqual(['deploy', 'skill']);
    await w.json([undo, 'deploy', '--kind', 'skill']);
    expect(await having(w, field)).toEqual(['deploy']);
    await w.json([undo, 'deploy']);
    expect(await having(w, field)).toEqual([]);
  }
  await w.json('disable d* --kind agent');
  expect(await off(w)).toEqual(['deploy']);
});

test('a skill is pinned with no file, and takes overrides', async () => {
  const w = await fleet('one');
  w.write('~/.claude/commands/git/ship.md', skillFile('ship'));
  const files = outsideHome(w);
  await w.json('pin git:ship');
  await w.json(['config', 'set', 'overrides.git:ship.triggers', '["ship it"]']);
  expect(await w.json('get git:ship --kind skill')).toMatchObject({ pinned: true, triggers: ['ship it'] });
  expect(outsideHome(w)).toEqual(files);
  expect(JSON.stringify(await w.json('check'))).not.toContain('git:ship');
});

test('a disabled agent is not pinned until it is enabled again', async () => {
  const w = await fleet('one');
  const text = () => generated(w.at('~/.claude/agents')).one?.text;
  await w.json('init --all --move --yes');
  await w.json('pin one');
  expect(text()).toContain('description: "one"');
  await w.json('disable one');
  expect(text()).toBeUndefined();
  expect(await having(w, 'pinned')).toEqual([]);
  expect((await w.cli('pin one')).err).toContain('enable one');
  await w.json('enable one');
  expect(await having(w, 'pinned')).toEqual(['one']);
});

test('an agent that was removed, and so is listed again, can be disabled', async () => {
  const w = await fleet('one', 'two');
  await w.json('remove one');
  expect((await w.json('disable one --dry-run')).disabled).toEqual(['one']);
  expect((await w.cli('disable one nobody')).status).toBe(1);
  expect(await w.ids()).toEqual(['two']);
  await w.json('disable one');
  expect(await off(w)).toEqual(['one']);
});

test("a project's unregistered agent is taken only with --project", async () => {
  const w = await fleet('one');
  w.write('.claude/agents/ours.md', agentFile('ours', 'ours'));
  const before = tree(w.project);
  expect(await w.cli('disable ours')).toMatchObject({ status: 1, err: expect.stringContaining('--project') });
  expect((await w.json('disable o*')).disabled).toEqual(['one']);
  expect(tree(w.project)).toEqual(before);
  await w.json('disable ours --project');
  expect(await off(w)).toEqual(['one', 'ours']);
});

test('remove points to disable for a copied agent and for a skill, and not for a moved agent', async () => {
  const w = await fleet('moved');
  await w.json('init --all --move --yes');
  w.agent('copied');
  const skill = w.write('~/.claude/skills/notes/SKILL.md', skillFile('notes'));
  const { status, err } = await w.cli('remove copied notes');
  expect([status, w.exists(skill), await w.ids()]).toEqual([1, true, ['copied', 'moved']]);
  expect(err).toMatch(/is a skill[\s\S]*disable notes/);
  expect((await w.cli('remove copied')).out).toMatch(/back into the client's listing.*disable copied/);
  expect((await w.cli('remove moved')).out).not.toContain('disable');
});

test('until skills are included, a saved pattern leaves them alone, and disable still reaches them', async () => {
  const w = await fleet('seo-writer', 'deploy');
  for (const name of ['seo-audit', 'deploy']) w.write(`~/.claude/skills/${name}/SKILL.md`, skillFile(`${name} skill`));
  w.write(SETTINGS, { exclude: ['seo-*', 'deploy'] });
  expect(await off(w)).toEqual(['deploy', 'seo-writer']);
  await w.json('config set skills true');
  expect(await off(w)).toEqual(['deploy', 'deploy skill', 'seo-audit skill', 'seo-writer']);

  w.write(SETTINGS, {});
  await w.json('disable seo-* deploy');
  expect(await off(w)).toEqual(['deploy', 'deploy skill', 'seo-audit skill', 'seo-writer']);
  await w.json('enable seo-* deploy');
  expect(saved(w).exclude).toEqual([]);
});

test('a glob over a qualified id still covers the agent that has got the bare name', async () => {
  const w = await fleet('aa/rev', 'zz/rev');
  expect(await w.ids()).toEqual(['aa:rev', 'rev']);
  await w.json('config set exclude zz:*');
  expect(await off(w)).toEqual(['zz/rev']);
});

test('the undo that disable prints keeps what was disabled before', async () => {
  const w = await fleet('seo-a', 'seo-b', 'other');
  await w.json('config set exclude seo-a,*-b');
  const undo = /To undo it: agent-registry (.*)/.exec((await w.cli('disable *')).out)[1];
  await w.json((await w.spawn(['sh', '-c', `printf '%s\\n' ${undo}`])).out.trim().split('\n'));
  expect(saved(w).exclude).toEqual(['seo-a', '*-b']);
});
