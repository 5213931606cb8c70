import { expect, test } from 'bun:test';
import { pluginAmongSkills, skillFile } from '../support/skills.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SETTINGS = '~/.claude/agent-registry/settings.json';
const having = async (w, field, cwd = w.project) =>
  (await w.json('list --kind all', { cwd })).agents.flatMap((item) => (item[field] ? item.id : [])).sort();

/** Two projects, each with its own agent `deployer` and skill `ship`. Returns the second's folder too. */
async function twoProjects() {
  const w = world();
  const other = w.at('../other');
  w.write('../other/.git/HEAD', '');
  for (const cwd of [w.project, other]) {
    w.write(`${cwd}/.claude/agents/ops/deployer.md`, agentFile('deployer'));
    w.write(`${cwd}/.claude/skills/ship/SKILL.md`, skillFile('Ships'));
    await w.json('init --all --yes', { cwd });
  }
  return { w, other };
}

test.each([
  ['deployer ship', ['deployer', 'ship']],
  ['dep*', ['deployer']],
  ['ops', ['deployer']],
])('disable %s stays in its project, and writes nothing there', async (names, ids) => {
  const { w, other } = await twoProjects();
  const before = tree(w.project);
  expect((await w.cli(`disable ${names}`)).out).toContain('in this project');
  expect([await having(w, 'excluded'), await having(w, 'excluded', other)]).toEqual([ids, []]);
  expect(tree(w.project)).toEqual(before);

  await w.json(`enable ${names}`, { cwd: other });
  expect(await having(w, 'excluded')).toEqual(ids);
  await w.json(`enable ${names}`);
  expect(JSON.parse(w.read(SETTINGS)).exclude).toEqual([]);
});

test("an exception and a pin for a project's item stay there too", async () => {
  const { w, other } = await twoProjects();
  await w.json('config set exclude dep*');
  await w.json('enable deployer');
  await w.json('pin sh*');
  expect([await having(w, 'excluded'), await having(w, 'excluded', other)]).toEqual([[], ['deployer']]);
  expect([await having(w, 'pinned'), await having(w, 'pinned', other)]).toEqual([['ship'], []]);
});

test('a pinned glob covers later skills, gives way to an unpin, and can be the project’s', async () => {
  const w = world();
  const plugin = pluginAmongSkills(w, 'powers');
  const add = (name) => w.write(`${plugin}/skills/${name}/SKILL.md`, skillFile(name));
  for (const name of ['plan', 'debug']) add(name);
  w.write('~/.claude/skills/other/SKILL.md', skillFile('Other'));
  await w.json('init --all --yes');
  expect((await w.json('pin powers:*')).pinned.sort()).toEqual(['powers:debug', 'powers:plan']);
  add('verify');
  expect(await w.json('unpin powers:plan')).toEqual({ unpinned: ['powers:plan'] });
  expect(await having(w, 'pinned')).toEqual(['powers:debug', 'powers:verify']);
  await w.json('unpin powers:*');

  await w.json('pin other --project');
  expect(JSON.parse(w.read('.claude/agent-registry/settings.json')).pins).toEqual(['other']);
  expect([await having(w, 'pinned'), await having(w, 'pinned', w.home)]).toEqual([['other'], []]);
  expect((await w.cli('pin nothing-*')).status).toBe(1);
});

test('search and get cover skills, an exact id comes first, and get prefers the agent', async () => {
  const w = world();
  w.write('~/.claude/skills/voice/SKILL.md', skillFile('Writes in our house voice'));
  w.write('~/.claude/skills/scythe/SKILL.md', skillFile('Sharpens blades', 'name: whetting'));
  w.write('~/.claude/skills/mower/SKILL.md', skillFile('Mows'));
  w.agent('mower', 'Cuts grass with a scythe; a scythe expert');
  await w.json('init --all --yes');
  expect((await w.json(['search', 'house voice']))[0]).toMatchObject({ id: 'voice', kind: 'skill' });
  expect((await w.json('search-paged scythe')).results.map(({ id }) => id)).toEqual(['scythe', 'mower']);
  expect((await w.json('search scythe --kind agent')).map(({ id }) => id)).toEqual(['mower']);
  const kinds = ['voice', 'VOI', 'mower', 'mow', 'mower --kind skill'].map((line) => `get ${line}`);
  expect(await Promise.all(kinds.map(async (line) => (await w.json(line)).kind))).toEqual([
    'skill',
    'skill',
    'agent',
    'agent',
    'skill',
  ]);
  expect(await w.ids()).toEqual(['mower']);
});

test('sources add says that skills are skills, and how the client installs them', async () => {
  const w = world();
  for (const name of ['a', 'b']) w.write(`~/kit/skills/${name}/SKILL.md`, skillFile(name));
  const kit = w.at('~/kit');
  const folder = await w.cli(['sources', 'add', kit]);
  expect([folder.status, folder.err]).toEqual([1, expect.stringMatching(/holds 2 skills.*\.claude\/skills/)]);

  w.write('~/kit/.claude-plugin/marketplace.json', { name: 'kit', plugins: [] });
  const commit = 'git init -q && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm kit';
  await w.spawn(['sh', '-c', commit], { cwd: kit });
  const advice = `claude plugin marketplace add file://${kit}`;
  expect((await w.cli(['sources', 'add', `file://${kit}`, '--project'])).err).toContain(advice);
  expect(JSON.stringify(await w.json('sources'))).not.toContain('kit');

  w.write('~/kit/agents/one.md', agentFile('one'));
  expect((await w.cli(['sources', 'add', kit])).out).toMatch(/with 1 agent\.\n.*holds 2 skills.*marketplace add/);
});

test('the help opens with the everyday commands, and fits 80 columns', async () => {
  const { out } = await world().cli('--help');
  const everyday = out.split('\n\n')[1].split('\n');
  expect(everyday.map((line) => line.trim().split(' ')[0]).slice(0, 3)).toEqual(['Everyday', 'stats', 'search']);
  expect(everyday).toHaveLength(9);
  expect(out.split('\n').filter((line) => line.length > 80)).toEqual([]);
});
