// test/fixtures/release-0.1 has a user's home folder and a project as release 0.1 (commit dfb7c43) left them. They are
// never regenerated.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { unpack } from '../../support/fixtures.ts';
import { cloneInto, commitAll, git, projectAgent, status } from '../../support/git.ts';
import { agentFile, generated, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '.claude/agent-registry';
const SHARED = ['copied copy', 'copilot copy', 'imported import', 'moved move', 'pinned move', 'temporary runtime'];
const modesIn = ({ agents }) => agents.map(({ id, mode }) => `${id} ${mode}`).sort();

function committedProject() {
  const w = world();
  unpack(w, 'release-0.1/project', '.');
  commitAll(w);
  return w;
}

test("a user's home opens whole, and can then move to another path", async () => {
  const w = world();
  unpack(w, 'release-0.1/user', '~');
  expect(modesIn(await w.json('list'))).toEqual(['copied copy', 'followed copy', 'moved move', 'packed move']);
  expect((await w.json('stats')).usage).toContainEqual(expect.objectContaining({ id: 'moved', used: 1 }));
  fs.renameSync(w.home, w.at('../new'));
  await w.json('restore --all --yes', { env: { HOME: w.at('../new') } });
  expect([w.read('../new/pack/packed.md'), w.read('../new/.claude/agents/ops/moved.md')]).toEqual([
    agentFile('packed'),
    agentFile('moved'),
  ]);
});

test("a project's home opens whole and unchanged, for its author and in a clone", async () => {
  const [w, mate] = [committedProject(), world()];
  cloneInto(mate, w);
  for (const [user, own] of [
    [w, ['private-copied copy', 'private-moved move']],
    [mate, []],
  ]) {
    const before = tree(user.project);
    const { out, err } = await user.cli('list --json');
    expect([modesIn(JSON.parse(out)), err]).toEqual([[...SHARED, ...own].sort(), '']);
    expect((await user.json('get pinned')).pinned).toBe(true);
    expect(await user.json('config get threshold')).toBe(0.7);
    expect(tree(user.project)).toEqual(before);
    await user.json('restore removed vanished moved --yes');
    for (const key of ['removed', 'vanished', 'ops/moved'])
      expect(user.read(`.claude/agents/${key}.md`)).toBe(agentFile(key.replace('ops/', '')));
  }
  // Only the author can tell what has become of the files that git ignores.
  expect(mate.read(`${HOME}/manifest.json`)).toContain('private-moved');
  expect(JSON.stringify(tree(w.at(`${HOME}/agents`))) + w.read(`${HOME}/manifest.json`)).not.toContain('private');
  expect((await w.json('get private-moved')).mode).toBe('move');
});

test('an ignored agent that it moved is safe from git clean after one look', async () => {
  const w = committedProject();
  await w.json('list');
  git(w, 'clean -fdx');
  await w.json('restore private-moved --yes');
  expect(w.read('.claude/agents/private-moved.md')).toBe(agentFile('private-moved'));
});

test('the copies and pins that it committed go with the first rebuild', async () => {
  const w = committedProject();
  projectAgent(w, 'copied', 'Edited');
  expect((await w.json('get copied')).summary).toBe('Edited');
  await w.json('rebuild');
  expect(status(w)).toContain(` D ${HOME}/agents/copied.md`);
  expect(status(w)).toContain(' D .claude/agents/agent-registry-pins/pinned.md');
  expect(generated(w.at('.claude/agents')).pinned.text).toContain('Handles pinned matters');
});
