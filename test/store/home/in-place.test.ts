import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { commitAll, git, projectAgent } from '../../support/git.ts';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '~/.claude/agent-registry';

function installPlugin(w, plugins = { 'kit@shop': [{ scope: 'user', installPath: w.at('../kit') }] }) {
  w.write('~/.claude/settings.json', { enabledPlugins: { 'kit@shop': true } });
  w.write('~/.claude/plugins/installed_plugins.json', { version: 2, plugins });
}

test('the file at "path" is the one to edit, whatever kind of agent it is', async () => {
  const w = world();
  for (const name of ['copied', 'moved']) {
    w.agent(name);
    projectAgent(w, `team-${name}`);
  }
  for (const file of ['~/.gemini/agents/theirs', '../pack/imported', '../shelf/followed', '../kit/agents/helper'])
    w.write(`${file}.md`, agentFile(file.replace(/.*\//, '')));
  installPlugin(w);
  for (const line of [
    'init --all --yes',
    'init --select *moved --move --yes',
    'init --yes --from ../pack',
    'sources add ../shelf',
  ])
    await w.json(line);
  const { agents } = await w.json('list');
  expect(agents).toHaveLength(8);
  for (const { path, declared_name } of agents) w.write(path, agentFile(declared_name, 'Edited'));
  await w.json('rebuild');
  for (const { id, path } of agents) expect(await w.json(['get', id])).toMatchObject({ path, summary: 'Edited' });
});

test("a plugin's agents leave nothing in the home", async () => {
  const w = world();
  w.agent('own');
  w.write('../kit/agents/helper.md', agentFile('helper'));
  installPlugin(w);
  await w.json('init --all --yes');
  expect(await w.json('get kit:helper')).toMatchObject({ mode: 'in-place', path: w.at('../kit/agents/helper.md') });
  installPlugin(w, {});
  expect(await w.ids()).toEqual(['own']);
  const files = Object.entries(tree(w.at(HOME))).filter(([path]) => !/^(cache|state)\//.test(path));
  expect(JSON.stringify(files)).not.toContain('helper');
});

test("removed worktrees' snapshots go, and a deleted project's moved private agent stays", async () => {
  const w = world();
  projectAgent(w, 'rev');
  await w.json('init --all --yes');
  commitAll(w);
  w.write('../gone/.gitignore', 'private.md\n');
  commitAll(w, '../gone');
  projectAgent(w, 'private', 'The only copy', '../gone');
  await w.json('init --all --move --yes', { cwd: w.at('../gone') });
  const homes = () => fs.readdirSync(w.at(`${HOME}/projects`));
  for (const name of ['a', 'b', 'c']) {
    git(w, `worktree add -q ../${name}`);
    await w.json('list', { cwd: w.at(`../${name}`) });
  }
  expect(homes()).toHaveLength(5);
  for (const name of ['a', 'b', 'c']) git(w, `worktree remove ../${name}`);
  w.delete('../gone');
  await w.json('list');
  expect(homes()).toHaveLength(2);
  expect(JSON.stringify(tree(w.at(`${HOME}/projects`)))).toContain('The only copy');
});

/** The files with this text that another user could read, were the sandbox's own folder open to them. */
function readableByOthers(w, text) {
  const isOpen = (folder) => folder === w.root || (fs.statSync(folder).mode & 0o011 && isOpen(dirname(folder)));
  return Object.entries(tree(w.root)).flatMap(([path, file]) =>
    file.includes(text) && Number.parseInt(file, 8) & 0o044 && isOpen(dirname(`${w.root}/${path}`)) ? path : [],
  );
}

const LOCKS = {
  'a 0600 file': (path) => fs.chmodSync(path, 0o600),
  'a 0700 folder': (path) => fs.chmodSync(dirname(path), 0o700),
};

test.each(Object.keys(LOCKS).flatMap((lock) => ['--copy', '--move'].map((flag) => [lock, flag])))(
  'nothing of an agent in %s can be read more widely after init %s',
  async (lock, flag) => {
    const w = world();
    const paths = [`~/.claude/agents/a/mine.md`, '.claude/agents/a/ours.md', '.gemini/agents/theirs.md'];
    for (const path of paths)
      LOCKS[lock](w.write(path, agentFile(path.replace(/.*\/|\.md/g, ''), 'SECRET', '', 'SECRET')));
    projectAgent(w, 'open', 'PUBLIC');
    for (const line of [`init --all --yes ${flag}`, 'pin mine ours theirs', 'remove ours']) {
      await w.json(line);
      expect([line, readableByOthers(w, 'SECRET')]).toEqual([line, []]);
    }
    expect(readableByOthers(w, 'PUBLIC')).not.toEqual([]);
  },
);

test("a token in a source's URL stays out of the manifest, and is still used", async () => {
  const w = world();
  const source = { id: 'team', kind: 'git', location: 'https://me:TOKEN@127.0.0.1:1/team.git' };
  w.write('../team.git/a.md', agentFile('fetched'));
  commitAll(w, '../team.git');
  w.write('~/.gitconfig', `[url "file://${w.root}/"]\ninsteadOf = https://me:TOKEN@127.0.0.1:1/\n`);
  w.write(`${HOME}/manifest.json`, { version: 1, all: true, sources: [source], entries: [] });
  await w.json('list');
  expect(w.read(`${HOME}/manifest.json`)).not.toContain('TOKEN');
  await w.json('sources sync');
  expect(await w.ids()).toEqual(['fetched']);
});
