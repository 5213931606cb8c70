import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { cloneInto, commitAll, git, projectAgent, status } from '../../support/git.ts';
import { agentFile, generated, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '.claude/agent-registry';
const start = (w, options) => w.hook('session_start', { source: 'startup' }, options);

describe('a moved agent that git ignores', () => {
  test.each([
    ['its own line', '.git/info/exclude', '/.claude/agents/private.md'],
    ['all of .claude', '.git/info/exclude', '.claude/'],
    ["the project's .gitignore", '.gitignore', 'private*'],
  ])('by %s survives git clean and an older branch, and git never takes it', async (_, file, line) => {
    const w = world();
    commitAll(w);
    w.write(file, `${line}\n`);
    commitAll(w);
    git(w, 'branch older');
    projectAgent(w, 'private', 'Secret plans');
    expect((await w.json('init --all --move --yes')).moved).toEqual(['private']);
    commitAll(w);
    expect(git(w, 'log -p -- .claude')).not.toMatch(/private|Secret/);
    for (const line of ['clean -fd', 'clean -fd', 'checkout -q older', 'clean -fdx']) {
      git(w, line);
      expect(await w.ids()).toEqual(['private']);
    }
    await w.json('restore --all --yes');
    expect(w.read('.claude/agents/private.md')).toBe(agentFile('private', 'Secret plans'));
  });

  test('follows its project to another disk, while a second copy of the project does not get it', async () => {
    const w = world();
    w.write('../work/.gitignore', 'private.md\n');
    commitAll(w, '../work');
    projectAgent(w, 'private', undefined, '../work');
    await w.json('init --all --move --yes', { cwd: w.at('../work') });
    for (const copy of ['../second', '../disk']) fs.cpSync(w.at('../work'), w.at(copy), { recursive: true });
    expect(await w.ids({ cwd: w.at('../second') })).not.toContain('private');
    w.delete('../work');
    expect(await w.ids({ cwd: w.at('../disk') })).toEqual(['private']);
    await w.json('uninstall --yes');
    expect(w.exists('../disk/.claude/agents/private.md')).toBe(true);
  });

  test('is in no catalogue, and no check of the project', async () => {
    const w = world();
    w.write('.gitignore', 'private.md\n');
    commitAll(w);
    projectAgent(w, 'shared');
    w.write('.claude/agents/private.md', agentFile('private', 'Secret', 'dependencies: [nobody]'));
    await w.json('init --all --move --yes');
    await w.json('catalog');
    expect(w.read('AGENT_REGISTRY.md')).not.toContain('private');
    await w.json('check --project --strict');
  });

  test('is still found in a package that git clean empties', async () => {
    const w = world();
    w.write('pkg/index.js', '');
    w.write('.gitignore', 'private.md\n');
    commitAll(w);
    projectAgent(w, 'private', undefined, 'pkg');
    const options = { cwd: w.at('pkg') };
    await w.json('init --all --move --yes', options);
    w.delete('pkg/.claude/agents');
    git(w, 'clean -fd');
    expect(await w.ids(options)).toEqual(['private']);
  });
});

test('a move that was not committed yet survives git clean, as the tracked original would have', async () => {
  const w = world();
  projectAgent(w, 'rev');
  commitAll(w);
  projectAgent(w, 'rev', 'Edited');
  await w.json('init --all --move --force --yes');
  git(w, 'clean -fd');
  expect(await w.json('get rev')).toMatchObject({ summary: 'Edited', mode: 'move' });
  await w.json('restore --all --yes');
  expect(w.read('.claude/agents/rev.md')).toBe(agentFile('rev', 'Edited'));
});

test('a moved agent follows the branch, and can still be restored when git puts back an older manifest', async () => {
  const w = world();
  projectAgent(w, 'first');
  await w.json('init --all --yes');
  commitAll(w);
  git(w, 'branch older');
  projectAgent(w, 'second');
  await w.json('init --select second --move --yes');
  git(w, 'stash -q');
  expect(await w.json('get second')).toMatchObject({ mode: 'move', path: w.at(`${HOME}/agents/second.md`) });
  commitAll(w);
  git(w, 'checkout -q older');
  expect(await w.ids()).toEqual(['first']);
  git(w, 'checkout -q main');
  expect((await w.json('restore --all --yes')).restored).toMatchObject([{ name: 'second', outcome: 'restored' }]);
  expect(Object.keys(tree(w.at(HOME))).sort()).toEqual(['manifest.json', 'references/registry.json']);
});

test("a moved agent outlasts a merge that kept the other side's manifest, in a fresh clone too", async () => {
  const [w, mate] = [world(), world()];
  projectAgent(w, 'rev');
  await w.json('init --all --yes');
  const older = commitAll(w);
  await w.json('init --all --move --force --yes');
  git(w, `checkout -q ${older} -- ${HOME}/manifest.json`);
  commitAll(w);
  cloneInto(mate, w);
  for (const user of [w, mate]) expect((await user.json('get rev')).mode).toBe('move');
});

describe('git status stays as it is', () => {
  async function team(cloneOptions) {
    const [w, mate] = [world(), world()];
    for (const name of ['copied', 'moved']) projectAgent(w, name);
    await w.json('init --all --yes');
    await w.json('init --select moved --move --yes');
    commitAll(w);
    cloneInto(mate, w, cloneOptions);
    return { w, mate };
  }

  test.each(['-q', '-q -c core.autocrlf=true'])('for a teammate who pulls edits (clone %s)', async (options) => {
    const { w, mate } = await team(options);
    await start(mate);
    await mate.json('init --all --yes');
    expect(status(mate)).toBe('');
    projectAgent(w, 'copied', 'Edited');
    projectAgent(w, 'added');
    w.write(`${HOME}/agents/moved.md`, agentFile('moved', 'Edited too'));
    commitAll(w);
    git(mate, 'pull -q');
    await start(mate);
    expect((await mate.json('list')).agents.map(({ summary }) => summary)).toEqual([
      'Handles added matters',
      'Edited',
      'Edited too',
    ]);
    expect(status(mate)).toBe('');
  });

  test('between git stash -u and git stash pop', async () => {
    const { w } = await team();
    projectAgent(w, 'draft');
    projectAgent(w, 'copied', 'Edited');
    await w.json('rebuild');
    const before = status(w);
    git(w, 'stash -q -u');
    await start(w);
    expect([status(w), await w.ids()]).toEqual(['', ['copied', 'moved']]);
    git(w, 'stash pop -q');
    expect([status(w), await w.ids()]).toEqual([before, ['copied', 'draft', 'moved']]);
  });

  test("through commands that change only the user's own agents", async () => {
    const { w, mate } = await team();
    projectAgent(w, 'copied', 'Edited');
    commitAll(w);
    git(mate, 'pull -q');
    mate.write('../pack/mine.md', agentFile('mine'));
    for (const line of [
      'init --yes --from ../pack',
      'pin mine',
      'config set threshold 0.6',
      'remove mine',
      'sources sync',
    ])
      await mate.json(line);
    expect(status(mate)).toBe('');
    await mate.json('rebuild');
    expect(status(mate)).toBe(` M ${HOME}/manifest.json\n M ${HOME}/references/registry.json\n`);
  });

  test('when a generated file is missing or a runtime agent expires', async () => {
    const { w } = await team();
    await w.json('pin moved');
    await w.json('register - --project --expires 1h', { stdin: agentFile('temp') });
    w.delete('.claude/agents/.agent-registry');
    commitAll(w);
    w.now = new Date(Date.now() + 2 * 3600_000);
    expect(await w.cli('list -s')).toMatchObject({ out: 'copied\nmoved\n', err: '' });
    expect(status(w)).toBe('');
    await w.json('rebuild');
    expect(Object.keys(generated(w.at('.claude/agents')))).toEqual(['moved']);
    expect(w.exists(`${HOME}/agents/runtime`)).toBe(false);
  });

  test('while removals and restores reach the teammate', async () => {
    const { w, mate } = await team();
    expect(await mate.ids()).toEqual(['copied', 'moved']);
    await w.json('remove copied moved');
    commitAll(w);
    git(mate, 'pull -q');
    expect([await mate.cli('list -s').then(({ out }) => /copied|moved/.test(out)), status(mate)]).toEqual([false, '']);
    await mate.json('restore copied moved --yes');
    commitAll(mate);
    git(w, `pull -q ${mate.project}`);
    expect((await w.json('list')).agents.map(({ id, mode }) => `${id} ${mode}`)).toEqual(['copied copy', 'moved copy']);
    expect(status(w)).toBe('');
  });
});

test("each row of the project's registry.json names a file in the project", async () => {
  const w = world();
  for (const name of ['copied', 'moved']) projectAgent(w, name);
  await w.json('init --all --yes');
  await w.json('init --select moved --move --yes');
  const { agents } = JSON.parse(w.read(`${HOME}/references/registry.json`));
  expect(agents.map(({ path }) => w.read(`${HOME}/${path}`))).toEqual([agentFile('copied'), agentFile('moved')]);
});

describe('uninstall', () => {
  test.each([
    ['beside its old place', '../renamed'],
    ['into another folder', '../old/projects/renamed'],
  ])('restores the agents of a project that was renamed %s', async (_, target) => {
    const w = world();
    w.write('../work/.gitignore', 'private.md\n');
    commitAll(w, '../work');
    for (const name of ['private', 'shared']) projectAgent(w, name, undefined, '../work');
    const before = tree(w.at('../work/.claude/agents'));
    await w.json('init --all --move --yes', { cwd: w.at('../work') });
    fs.mkdirSync(w.at(`${target}/..`), { recursive: true });
    fs.renameSync(w.at('../work'), w.at(target));
    // Another project takes the old path, and gets none of them.
    projectAgent(w, 'newcomer', undefined, '../work');
    await w.json('init --all --yes', { cwd: w.at('../work') });
    expect(await w.ids({ cwd: w.at('../work') })).toEqual(['newcomer']);
    expect(await w.json('uninstall --yes')).toMatchObject({ missing_projects: [], failed: [] });
    expect(tree(w.at(`${target}/.claude/agents`))).toEqual(before);
  });

  test.each([true, false])('succeeds after git clean dropped a draft (the only agent: %p)', async (isOnly) => {
    const w = world();
    if (!isOnly) projectAgent(w, 'kept');
    await w.json('init --all --project --yes');
    commitAll(w);
    projectAgent(w, 'draft');
    await w.json('rebuild');
    git(w, 'clean -fd');
    expect(await w.json('uninstall --yes')).toMatchObject({ restored: [], failed: [], archived: [{ agents: 1 }] });
  });
});

test("the user hears once that a project's settings hide their own agents", async () => {
  const w = world();
  w.agent('mine');
  await w.json('init --all --yes');
  w.write(`${HOME}/settings.json`, { exclude: ['*'] });
  expect((await start(w)).systemMessage).toMatch(/"exclude" hides 1 agent of your own.*settings\.json/);
  w.agent('another');
  expect((await start(w))?.systemMessage ?? '').not.toContain('"exclude"');
});

test.each(['.claude', '.claude/agents'])(
  'with %s a link to a shared folder, its agents are read and left alone',
  async (link) => {
    const w = world();
    projectAgent(w, 'rev', undefined, '../shared');
    w.link(link, w.at(`../shared/${link}`));
    const before = tree(w.at('../shared'));
    expect(await w.json('init --all --move --force --yes')).toMatchObject({ moved: [], kept: [{ name: 'rev' }] });
    await w.json('rebuild');
    expect(tree(w.at('../shared'))).toEqual(before);
    projectAgent(w, 'later', undefined, '../shared');
    expect(await w.ids()).toEqual(['later', 'rev']);
  },
);
