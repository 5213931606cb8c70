import { expect, test } from 'bun:test';
import { digest } from '../../../lib/platform/paths.ts';
import { ask } from '../../support/client.ts';
import { agentFile, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const AGENTS = '~/.claude/agents';
const byId = async (w) => Object.fromEntries((await w.json('list')).agents.map(({ id, summary }) => [id, summary]));

/** Writes files that all declare one name. Each one's description is its key. */
function namesakes(w, name, ...keys) {
  for (const key of keys) w.write(`${AGENTS}/${key}.md`, agentFile(name, key));
}

test('the bare name is the file that the real client lists, before and after a move', async () => {
  const w = world();
  const groups = {
    cased: ['Zed', 'apple'],
    folder: ['zz/x', 'b'],
    prefix: ['p/x', 'p', 'p-q'],
    numbered: ['n10', 'n9'],
    deep: ['d/a', 'd/z/a', 'd/zz'],
    dropped: ['e1'],
  };
  for (const [name, keys] of Object.entries(groups)) namesakes(w, name, ...keys);
  w.write(`${AGENTS}/e2.md`, `\n${agentFile('dropped', 'e2')}`);
  const { first } = await ask(w, 'hi');
  for (const flag of ['--copy', '--move']) {
    await w.json(`init --all --yes ${flag}`);
    const ids = await byId(w);
    for (const name of Object.keys(groups)) expect(first.raw).toContain(`- ${name}: ${ids[name]} (Tools`);
    expect(Object.keys(ids)).toHaveLength(14);
  }
});

test("a file that the client loads has the name before a higher scope's that it does not", async () => {
  const w = world();
  namesakes(w, 'rev', 'mine');
  namesakes(w, 'Plan', 'planner');
  w.write('.claude/agents/broken.md', `\n${agentFile('rev', 'dropped')}`);
  w.write('.gemini/agents/rev.md', agentFile('rev', 'other tool'));
  await w.json('init --all --yes');
  expect(await byId(w)).toEqual({
    rev: 'mine',
    Plan: 'planner',
    'broken:rev': 'dropped',
    'project-gemini:rev': 'other tool',
  });
});

test('a qualified id keeps its meaning when its agent gets the bare name from a higher scope', async () => {
  const w = world();
  namesakes(w, 'rev', 'a/rev');
  w.write('.claude/agents/a/rev.md', `\n${agentFile('rev', 'dropped')}`);
  await w.json('init --all --yes');
  expect(await byId(w)).toEqual({ rev: 'a/rev', 'project:rev': 'dropped' });
  expect((await w.json('get a:rev')).summary).toBe('a/rev');
});

test('an unregistered namesake keeps the name only where the client would run it', async () => {
  const w = world();
  namesakes(w, 'one', 'a/one', 'b/one');
  namesakes(w, 'two', 'b/two', 'c/two');
  await w.json('init --yes --select b');
  expect(await byId(w)).toEqual({ one: 'b/one', 'b:two': 'b/two' });
});

test('imports that the client would not load leave the bare name to neither', async () => {
  const w = world();
  for (const folder of ['a', 'b']) w.write(`../pack/${folder}/rev.md`, agentFile('rev', folder));
  await w.json('init --yes --from ../pack');
  expect(await w.cli('get rev')).toMatchObject({ status: 1, err: expect.stringContaining('a:rev, b:rev') });
});

test('no id is a hash, however alike the paths', async () => {
  const w = world();
  namesakes(w, 'rev', 'x/a/rev', 'x/b/rev', 'y/a/rev', 'y/b/rev', '甲/rev', '乙/rev', 'rev');
  await w.json('init --all --yes');
  const ids = await byId(w);
  expect(ids).toEqual({
    rev: '甲/rev',
    'x-a-rev:rev': 'x/a/rev',
    'x-b-rev:rev': 'x/b/rev',
    'y-a-rev:rev': 'y/a/rev',
    'y-b-rev:rev': 'y/b/rev',
    'user-rev:rev': 'rev',
    'user-2:rev': '乙/rev',
  });
});

test('when an updater writes a moved file again, the newest has the name and gets the path back', async () => {
  const w = world();
  for (const version of ['first', 'second', 'third']) {
    w.agent('rev', version);
    await w.json('init --all --yes');
    expect((await w.json('get rev')).summary).toBe(version);
    if (version === 'second') expect(await byId(w)).toEqual({ rev: 'second', 'moved:rev': 'first' });
    await w.json('init --all --move --yes');
    expect((await w.json('get rev')).summary).toBe(version);
  }
  await w.json('restore --all --yes');
  const files = ['rev', 'rev.earlier', 'rev.earlier-2'].map((stem) => w.read(`${AGENTS}/${stem}.md`));
  expect(files).toEqual(['third', 'second', 'first'].map((version) => agentFile('rev', version)));
  expect((await w.json('get rev')).summary).toBe('third');
});

test('the ids of the first release go on working, in settings too', async () => {
  const w = world();
  namesakes(w, 'rev', 'a/rev', 'b/rev');
  namesakes(w, 'lint', 'x/a/lint', 'x/b/lint', 'y/a/lint', 'y/b/lint');
  const hashed = (key) => `${digest(`user/${key}.md`).slice(0, 12)}:lint`;
  w.write('~/.claude/agent-registry/settings.json', {
    pins: ['b:rev'],
    exclude: [hashed('y/b/lint')],
    overrides: { 'b:rev': { tier: 'L2' }, [hashed('x/a/lint')]: { tier: 'L3' } },
    teams: { core: { members: ['b:rev'] } },
  });
  await w.json('init --all --yes');
  expect(await w.json('get b:rev')).toMatchObject({
    id: 'rev',
    summary: 'b/rev',
    pinned: true,
    tier: 'L2',
    team: 'core',
  });
  expect(await w.json('get a:rev')).toMatchObject({ id: 'a:rev', pinned: false });
  expect(await w.json(['get', hashed('x/a/lint')])).toMatchObject({ summary: 'x/a/lint', tier: 'L3', excluded: false });
  expect(await w.json('get lint')).toMatchObject({ summary: 'y/b/lint', excluded: true });
});
