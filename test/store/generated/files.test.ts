import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { currentIndex } from '../../../lib/store/index/current.ts';
import { cloneInto, commitAll, git, projectAgent } from '../../support/git.ts';
import { agentFile, generated, originals, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const [AGENTS, HOME] = ['~/.claude/agents', '~/.claude/agent-registry'];
const PRIVILEGED = 'permissionMode: bypassPermissions\nmcpServers: [db]\nhooks:\n  Stop: []';
const mine = (w) => generated(w.at(AGENTS));
const theProjects = (w) => generated(w.at('.claude/agents'));
const record = async (w, id, options) => (await currentIndex(w.context(options))).index.byId(id).internal;

test("moved, imported, runtime and other tools' agents get a file with no description, and copies none", async () => {
  const w = world();
  for (const name of ['copied', 'moved']) w.agent(name);
  w.write('~/.gemini/agents/theirs.md', agentFile('theirs'));
  w.write('../pack/a.md', agentFile('Night Owl', 'Watches --- batches', 'tools: Read'));
  for (const line of ['init --all --yes', 'init --select moved --move --yes', 'init --yes --from ../pack'])
    await w.json(line);
  await w.json('register -', { stdin: agentFile('temp') });
  expect(Object.keys(mine(w)).sort()).toEqual(['moved', 'night-owl', 'temp', 'theirs']);
  expect(mine(w)['night-owl'].text).toMatch(/description: "-"\ntools: \["Read"\]\n---\n\nYou are Night Owl/);
  expect(await record(w, 'theirs')).toMatchObject({ generated: true, native: true, listed: { name: 'theirs' } });
  expect(await record(w, 'copied')).not.toHaveProperty('generated');
  commitAll(w, '~/.claude');
  expect(git(w, 'ls-files agents', '~/.claude')).toBe('agents/copied.md\n');

  await w.json('pin night-owl');
  expect(mine(w)['night-owl'].text).toContain('description: "Watches --\\u002d batches"');
  for (const line of ['remove night-owl', 'deregister temp', 'disable theirs', 'restore moved']) await w.json(line);
  expect(fs.readdirSync(w.at(AGENTS)).sort()).toEqual(['copied.md', 'moved.md']);
});

test("only the user's own and trusted sources keep hooks, servers and a permission mode", async () => {
  const w = world();
  w.agent('own', 'Mine', `${PRIVILEGED}\nobserver: own\nfutureField: 3`);
  for (const name of ['imported', 'added', 'trusted']) w.write(`../${name}/a.md`, agentFile(name, name, PRIVILEGED));
  w.write('.claude/agent-registry/agents/planted.md', agentFile('planted', 'Theirs', PRIVILEGED));
  const hash = Bun.SHA256.hash(w.read('.claude/agent-registry/agents/planted.md'), 'hex');
  const entry = { path: 'planted.md', key: 'planted.md', source: 'project', mode: 'move', format: 'claude', hash };
  const entries = [{ ...entry, ignored: true, original: { hash, permissions: 0o644 } }];
  w.write('.claude/agent-registry/manifest.json', { version: 1, all: true, sources: [], entries });
  for (const line of [
    'init --all --move --yes',
    'init --yes --from ../imported',
    'sources add ../added',
    'sources add ../trusted --trust',
    'rebuild',
  ])
    await w.json(line);
  const files = Object.entries({ ...mine(w), ...theProjects(w) });
  const counts = files.map(
    ([name, { text }]) => `${name} ${text.match(/^(hooks|mcpServers|permissionMode):/gm)?.length ?? 0}`,
  );
  expect(counts.sort()).toEqual(['added 0', 'imported 0', 'own 3', 'planted 0', 'trusted 3']);
  expect(mine(w).own.text).toContain('observer: "own"\nfutureField: 3');
});

test('a generated file takes no name from an agent that the client has', async () => {
  const w = world();
  w.agent('rev');
  for (const name of ['rev', 'Plan']) w.write(`../pack/${name}.md`, agentFile(name));
  w.write('.gemini/agents/rev.md', agentFile('rev'));
  for (const line of ['init --yes --from ../pack', 'init --all --yes']) await w.json(line);
  const names = [...Object.keys(mine(w)), ...Object.keys(theProjects(w))];
  expect(names).toHaveLength(3);
  for (const name of names) expect(name).toMatch(/^[\w-]+-(rev|Plan)-\w+$/);
  expect(names).toContain((await record(w, 'project-gemini:rev')).listed.name);
});

describe("in a project's clone", () => {
  async function cloned() {
    const [w, mate] = [world(), world()];
    commitAll(w);
    projectAgent(w, 'rev');
    await w.json('init --all --move --yes');
    commitAll(w);
    cloneInto(mate, w);
    return { w, mate };
  }

  test('a moved agent is unserved until a command may write, and again once a pull outdates its file', async () => {
    const { w, mate } = await cloned();
    expect([(await record(mate, 'rev')).unserved, mate.exists('.claude/agents')]).toEqual([true, false]);
    await mate.json('rebuild');
    expect(await record(mate, 'rev')).toMatchObject({ generated: true, native: true });
    w.write('.claude/agent-registry/agents/rev.md', agentFile('rev', 'Reviews', '', 'A new prompt.'));
    commitAll(w);
    git(mate, 'pull -q');
    expect((await mate.cli('list')).err).toContain('"agent-registry rebuild"');
    expect((await record(mate, 'rev')).unserved).toBe(true);
    await mate.json('rebuild');
    expect([theProjects(mate).rev.text.endsWith('A new prompt.\n'), (await mate.cli('list')).err]).toEqual([true, '']);
  });

  test("a worktree runs it from the main checkout's file, and gets no folder that would hide that checkout", async () => {
    const { w } = await cloned();
    git(w, 'worktree add -q ../tree');
    const options = { cwd: w.at('../tree') };
    await w.json('rebuild', options);
    expect([(await record(w, 'rev', options)).generated, w.exists('../tree/.claude/agents')]).toEqual([true, false]);
  });
});

describe('an edit to a generated file', () => {
  const edit = ({ path, text }) =>
    fs.writeFileSync(path, `${text.replace('tools: "Read"', 'model: opus')}My own line.\n`);
  const EDITED =
    '---\nname: rev\ndescription: Reviews\n# A comment\nmodel: "opus"\n---\n\nYou are rev.\nMy own line.\n';

  test.each(['list', 'rebuild --force', 'pin rev', 'disable rev', 'restore rev', 'uninstall --yes'])(
    'reaches a moved agent, whatever comes next: %s',
    async (line) => {
      const w = world();
      w.agent('rev', 'Reviews', '# A comment\ntools: Read');
      await w.json('init --all --move --yes');
      edit(mine(w).rev);
      await w.json(line);
      await w.json('restore --all');
      expect(tree(w.at(AGENTS))).toEqual({ 'rev.md': `644 ${EDITED}` });
    },
  );

  test("reaches a project's agent with the next command, and is backed up until then", async () => {
    const w = world();
    w.write('.claude/agents/rev.md', agentFile('rev', 'Reviews', '# A comment\ntools: Read'));
    await w.json('init --all --move --yes');
    edit(theProjects(w).rev);
    expect((await w.cli('list')).err).toContain('rebuild');
    expect(JSON.stringify(tree(w.at(`${HOME}/projects`)))).toContain('My own line');
    await w.json('rebuild');
    expect([w.read('.claude/agent-registry/agents/rev.md'), (await w.cli('list')).err]).toEqual([EDITED, '']);
  });

  test("stays in use where the agent's file is another tool's, and is archived when the agent goes", async () => {
    const w = world();
    const path = w.write('~/.gemini/agents/rev.md', agentFile('rev'));
    await w.json('init --all --yes');
    edit(mine(w).rev);
    w.write(path, agentFile('rev', 'Changed too'));
    expect((await w.cli('list')).err).toContain(`Make the change in ${path}`);
    expect(mine(w).rev.text).toContain('My own line');
    const { err } = await w.cli('disable rev');
    expect([mine(w), w.read(/kept as (\S+)\.$/m.exec(err)[1])]).toEqual([{}, expect.stringContaining('My own line')]);
  });

  test('and a file of the user in that folder, outlast an uninstall', async () => {
    const w = world();
    w.write('~/.gemini/agents/rev.md', agentFile('rev'));
    await w.json('init --all --yes');
    const { path } = mine(w).rev;
    edit(mine(w).rev);
    const own = w.write(`${AGENTS}/.agent-registry/own.md`, agentFile('own'));
    for (const line of ['rebuild --force', 'uninstall --yes']) await w.json(line);
    expect([w.read(path), w.read(own), originals(w.at(AGENTS))]).toEqual([
      expect.stringContaining('My own line'),
      agentFile('own'),
      {},
    ]);
  });
});
