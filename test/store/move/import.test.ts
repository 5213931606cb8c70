import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const FROM = 'init --yes --from ../kit';

test('importing again updates the same agent, and adds another that took its path', async () => {
  const w = world();
  w.write('../kit/a.md', agentFile('first', 'Old'));
  await w.json(FROM);
  w.write('../kit/a.md', agentFile('first', 'New'));
  expect((await w.json(FROM)).updated).toEqual(['first']);
  w.write('../kit/a.md', agentFile('second'));
  await w.json(FROM);
  expect(await w.ids()).toEqual(['first', 'second']);
  expect((await w.json('get first')).summary).toBe('New');
});

test('importing again keeps an edit made in the store, and a moved agent', async () => {
  const w = world();
  w.write('../kit/a.md', agentFile('edited'));
  await w.json(FROM);
  fs.writeFileSync((await w.json('get edited')).path, agentFile('edited', 'Mine now'));
  w.write('../kit/b.md', agentFile('moved', 'Only copy'));
  await w.json(`${FROM} --select moved --move`);
  w.write('../kit/b.md', agentFile('moved', 'A newcomer'));
  await w.json(FROM);
  expect((await w.json('list')).agents.map(({ summary }) => summary).sort()).toEqual([
    'A newcomer',
    'Mine now',
    'Only copy',
  ]);
});

test('from a configuration folder, only its agents are taken, and each once', async () => {
  const w = world();
  w.agent('real');
  for (const path of ['output-styles/terse.md', 'projects/x/memory/note.md'])
    w.write(`~/.claude/${path}`, agentFile('lookalike'));
  const before = tree(w.at('~/.claude/projects'));
  expect((await w.json(['init', '--yes', '--move', '--from', w.at('~/.claude')])).moved).toEqual(['real']);
  await w.json(['init', '--yes', '--move', '--from', w.home]);
  expect(await w.ids()).toEqual(['real']);
  expect(tree(w.at('~/.claude/projects'))).toEqual(before);
});

test('the target of a linked agent is neither imported again nor moved from under it', async () => {
  const w = world();
  w.link('~/.claude/agents/linked.md', w.write('../kit/linked.md', agentFile('linked')));
  await w.json('init --all --yes');
  await w.json(`${FROM} --move`);
  expect(await w.ids()).toEqual(['linked']);
  expect(w.read('../kit/linked.md')).toBe(agentFile('linked'));
});

test("a repository's .claude folder gives every folder of agents, and nothing else", async () => {
  const w = world();
  for (const folder of ['agents', 'agents-fr', 'memory', 'agent-memory'])
    w.write(`../kit/.claude/${folder}/a.md`, agentFile(folder));
  await w.json(FROM);
  expect(await w.ids()).toEqual(['agents', 'agents-fr']);
});
