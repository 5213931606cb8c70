import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { commitAll, git, projectAgent } from '../../support/git.ts';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const CONFIG = '~/.claude';
const HOME = `${CONFIG}/agent-registry`;
const modes = async (w, options) =>
  (await w.json('list', options)).agents.map(({ id, mode }) => `${id} ${mode}`).sort();

describe('~/.claude in git', () => {
  test('holds no cache, state or Bun, also after git clean', async () => {
    const w = world();
    w.agent('one');
    projectAgent(w, 'theirs');
    w.write(`${HOME}/runtime/bun`, 'a program');
    await w.json('init --all --yes');
    commitAll(w, CONFIG);
    for (const line of ['clean -fd', 'clean -fd', 'add -A']) git(w, line, CONFIG);
    expect(git(w, 'ls-files agent-registry', CONFIG)).toMatch(
      /^agent-registry\/manifest.json\n(agent-registry\/settings.json\n)?$/,
    );
    expect(w.exists(`${HOME}/runtime/bun`)).toBe(true);
  });

  test.each(['--copy', '--move'])('holds nothing from elsewhere, nor what it ignores later (%s)', async (flag) => {
    const w = world();
    const secret = (name) => agentFile(name, 'Uses the TOKEN');
    w.agent('own');
    commitAll(w, CONFIG);
    w.write('~/.codex/agents/coder.toml', 'name = "coder"\ndescription = "TOKEN"\ndeveloper_instructions = "x"', 0o600);
    w.link(`${CONFIG}/agents/linked.md`, w.write('~/shelf/linked.md', secret('linked')));
    for (const name of ['imported', 'followed', 'fetched']) w.write(`../${name}/${name}.md`, secret(name));
    commitAll(w, '../fetched');
    for (const line of [
      `init --all --yes ${flag}`,
      `init --yes --from ../imported ${flag}`,
      'sources add ../followed',
      `sources add file://${w.at('../fetched')}`,
      'remove followed',
    ])
      await w.json(line);
    w.write(`${CONFIG}/agents/later.md`, secret('later'));
    expect(await w.ids()).toEqual(['coder', 'fetched', 'imported', 'later', 'linked', 'own']);
    w.write(`${CONFIG}/.gitignore`, '/agents/later.md\n');
    commitAll(w, CONFIG);
    expect(git(w, 'log -p', CONFIG)).not.toContain('TOKEN');
  });

  test('a moved agent that it ignores is neither committed nor cleaned, and the other machine passes over it', async () => {
    const [w, other] = [world(), world()];
    w.write(`${CONFIG}/.gitignore`, '/agents/private.md\n');
    w.agent('shared');
    w.agent('private', 'Secret plans');
    commitAll(w, CONFIG);
    await w.json('init --all --yes');
    await w.json('init --select private --move --yes');
    for (const _ of [1, 2]) git(w, 'clean -fd -e /agent-registry/manifest.json', CONFIG);
    commitAll(w, CONFIG);
    expect(git(w, 'log -p', CONFIG)).not.toContain('Secret');
    expect(await w.ids()).toEqual(['private', 'shared']);
    git(other, `clone -q ${w.at(CONFIG)} ${other.at(CONFIG)}`);
    expect(await other.cli('list -s')).toMatchObject({ out: 'shared\n', err: '' });
  });

  test.each(['.gitignore', '.git/info/exclude'])(
    'a moved agent that %s names later is private from the next look',
    async (file) => {
      const w = world();
      w.write(`${CONFIG}/CLAUDE.md`, '');
      commitAll(w, CONFIG);
      for (const name of ['shared', 'private']) w.agent(name);
      await w.json('init --all --move --yes');
      w.write(`${CONFIG}/${file}`, '/agents/private.md\n');
      await w.json('list');
      commitAll(w, CONFIG);
      expect(git(w, 'ls-files agent-registry/agents', CONFIG)).toBe('agent-registry/agents/shared.md\n');
    },
  );

  test('two machines merge', async () => {
    const [a, b] = [world(), world()];
    for (const name of ['one', 'two']) a.agent(name);
    await a.json('init --all --yes');
    commitAll(a, CONFIG);
    git(b, `clone -q ${a.at(CONFIG)} ${b.at(CONFIG)}`);
    for (const [w, name] of [
      [a, 'from-a'],
      [b, 'from-b'],
    ]) {
      w.agent(name);
      w.write(`~/${name}-pack/packed-${name}.md`, agentFile(`packed-${name}`));
      await w.json(`sources add ${w.at(`~/${name}-pack`)}`);
    }
    await a.json('init --select two --move --force --yes');
    b.agent('one', 'Edited');
    await b.json('list');
    for (const w of [a, b]) commitAll(w, CONFIG);
    git(b, 'pull -q --no-rebase', CONFIG);
    expect((await b.cli('list')).err).toBe('');
    expect(await modes(b)).toEqual(
      ['from-a', 'from-b', 'one', 'packed-from-b'].map((id) => `${id} copy`).concat('two move'),
    );
    expect(JSON.parse(b.read(`${HOME}/manifest.json`))).toMatchObject({ all: true, sources: [{}, {}] });
  });
});

test('a copy of ~/.claude at another path serves its own files', async () => {
  const w = world();
  w.agent('one', 'Old');
  await w.json('init --all --move --yes');
  await w.json('list');
  fs.cpSync(w.at(CONFIG), w.at('../copy'), { recursive: true, preserveTimestamps: true });
  w.write('../copy/agent-registry/agents/one.md', agentFile('one', 'New'));
  const options = { env: { CLAUDE_CONFIG_DIR: w.at('../copy') } };
  expect(await w.json('get one', options)).toMatchObject({
    summary: 'New',
    path: w.at('../copy/agent-registry/agents/one.md'),
  });
  await w.json('restore --all --yes', options);
  expect([w.exists('../copy/agents/one.md'), w.exists(`${CONFIG}/agents/one.md`)]).toEqual([true, false]);
});

test.each(['renameSync', 'cpSync'])(
  'after HOME has moved (%s), everything in it is found at the new place',
  async (how) => {
    const w = world();
    w.write('~/pack/packed.md', agentFile('packed'));
    w.write('~/followed/one.md', agentFile('one'));
    w.link(`${CONFIG}/agents/linked.md`, w.write('~/shelf/linked.md', agentFile('linked')));
    w.write('~/code/.gitignore', 'private.md\n');
    commitAll(w, '~/code');
    projectAgent(w, 'private', undefined, '~/code');
    await w.json('init --all --move --yes', { cwd: w.at('~/code') });
    await w.json(`init --all --move --yes --from ${w.at('~/pack')}`);
    await w.json(`sources add ${w.at('~/followed')}`);
    fs[how](w.home, w.at('../new'), { recursive: true });
    const old = tree(w.home);
    w.write('../new/followed/two.md', agentFile('two'));
    const options = { env: { HOME: w.at('../new') }, cwd: w.at('../new/code') };
    expect(await w.ids(options)).toEqual(['linked', 'one', 'packed', 'private', 'two']);
    await w.json('restore --all --yes', options);
    expect(w.read('../new/pack/packed.md')).toBe(agentFile('packed'));
    expect(w.read('../new/code/.claude/agents/private.md')).toBe(agentFile('private'));
    expect(fs.readlinkSync(w.at('../new/.claude/agents/linked.md'))).toBe(w.at('../new/shelf/linked.md'));
    expect(tree(w.home)).toEqual(old);
  },
);

describe('when two machines sync by "newer file wins"', () => {
  /** The first machine moves an agent, and then the second writes its own manifest, which replaces the first's. */
  async function crossed(isKnownToBoth, filter) {
    const [a, b] = [world(), world()];
    a.agent('other');
    if (isKnownToBoth) a.agent('rev');
    await a.json('init --all --yes');
    fs.cpSync(a.at(CONFIG), b.at(CONFIG), { recursive: true });
    a.agent('rev');
    await a.json('init --select rev --move --yes');
    b.agent('late');
    await b.json('list');
    fs.rmSync(b.at(`${CONFIG}/agents/rev.md`), { force: true });
    fs.cpSync(b.at(CONFIG), a.at(CONFIG), { recursive: true, filter });
    fs.cpSync(a.at(CONFIG), b.at(CONFIG), { recursive: true, filter });
    return [a, b];
  }

  test.each([true, false])('a moved agent stays one on both (registered on both before: %p)', async (isKnownToBoth) => {
    for (const w of await crossed(isKnownToBoth)) {
      expect(await modes(w)).toEqual(['late copy', 'other copy', 'rev move']);
      await w.json('restore --all --yes');
      expect(w.read(`${CONFIG}/agents/rev.md`)).toBe(agentFile('rev'));
    }
  });

  test('it can be restored by name where the sync leaves out the state', async () => {
    const [, b] = await crossed(false, (path) => !path.endsWith('/state'));
    await b.json('restore rev --yes');
    expect(b.read(`${CONFIG}/agents/rev.md`)).toBe(agentFile('rev'));
  });
});

test("a newer record of a project's local home is refused, and left as it is", async () => {
  const w = world();
  w.write('.claude/agents/rev.md', agentFile('rev'));
  await w.json('init --all --yes');
  const projects = `${HOME}/projects`;
  const path = `${projects}/${fs.readdirSync(w.at(projects))[0]}/project.json`;
  const newer = JSON.stringify({ ...JSON.parse(w.read(path)), version: 2 });
  w.write(path, newer);
  w.write('.claude/agents/late.md', agentFile('late'));
  expect((await w.cli('list')).err).toContain('project.json has format version 2');
  expect(w.read(path)).toBe(newer);
});
