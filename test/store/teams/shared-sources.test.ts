import { expect, test } from 'bun:test';
import { openRegistry } from '../../../lib/index.ts';
import { cloneInto, commitAll, git, status } from '../../support/git.ts';
import { agentFile, generated, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const FILE = '.claude/agent-registry/sources.json';
const start = async (w) => (await w.hook('session_start', { source: 'startup' }))?.systemMessage ?? '';

/** A project that shares a source, whose repository has moved on since, and a teammate's clone of the project. */
async function team() {
  const [w, mate] = [world(), world()];
  w.write('../pack/rev.md', agentFile('rev', 'First', 'permissionMode: bypassPermissions'));
  const commit = commitAll(w, '../pack');
  const url = `file://${w.at('../pack')}`;
  w.write('.claude/agents/lead.md', agentFile('lead', 'Leads', 'dependencies: [rev]'));
  await w.json('init --all --yes');
  commitAll(w);
  git(w, 'branch older');
  expect(await w.json(`sources add ${url} --project`)).toMatchObject({ id: 'pack', commit, agents: 1 });
  commitAll(w);
  w.write('../pack/rev.md', agentFile('rev', 'Second'));
  const later = commitAll(w, '../pack');
  cloneInto(mate, w);
  return { w, mate, url, commit, later };
}

test('the project records the URL and the commit, and holds none of the agents', async () => {
  const { w, url, commit } = await team();
  expect(git(w, 'diff --name-only older')).toBe(`${FILE}\n`);
  expect(JSON.parse(w.read(FILE))).toEqual({ version: 1, sources: [{ id: 'pack', url, commit, agents: ['rev'] }] });
  expect(await w.json('get rev')).toMatchObject({ scope: 'project', source: 'pack', summary: 'First' });
  expect(await w.ids({ cwd: w.home })).not.toContain('rev');
});

test('a teammate is told once, and one command fetches the recorded commit, untrusted', async () => {
  const { mate, url } = await team();
  expect((await mate.cli('list')).err).toContain('sources sync pack');
  expect((await mate.cli('list')).err).toBe('');
  expect(await start(mate)).toContain(`${url}, at commit`);
  await mate.json('rebuild --force');
  expect(await start(mate)).not.toContain(url);
  const registry = await openRegistry({ cwd: mate.project, env: mate.env });
  expect(registry.sources.list().map(({ id }) => id)).not.toContain('pack');
  expect(await mate.ids()).toEqual(['lead']);

  await mate.json('config set trusted_sources ["pack"]');
  await mate.json('sources sync');
  expect((await mate.json('get rev')).summary).toBe('First');
  expect((await mate.json('sources --project')).sources).toContainEqual(
    expect.objectContaining({ id: 'pack', trusted: false, agents: 1 }),
  );
  expect(await mate.json('check --project')).toEqual({ errors: [], warnings: [] });
  expect(status(mate)).toBe('');
});

test('check knows the agents of a source that is not fetched, and warns that it is not', async () => {
  const { mate } = await team();
  mate.write('.claude/agent-registry/settings.json', { teams: { core: { leader: 'rev', members: ['rev', 'lead'] } } });
  expect(await mate.json('check --project')).toMatchObject({ errors: [], warnings: [{ code: 'unfetched-source' }] });
  expect((await mate.cli('check --project --strict')).status).toBe(1);
  await mate.json('sources sync');
  await mate.json('check --project --strict');
});

test('--update moves the commit, and a teammate keeps the old one until they fetch', async () => {
  const { w, mate, later } = await team();
  await mate.json('sources sync');
  const before = tree(w.project);
  await w.json('sources sync --update --dry-run');
  expect(tree(w.project)).toEqual(before);
  expect((await w.json('sources sync --update')).sources).toContainEqual(expect.objectContaining({ commit: later }));
  commitAll(w);
  git(mate, 'pull -q');
  expect(await start(mate)).toContain(later.slice(0, 7));
  expect((await mate.json('get rev')).summary).toBe('First');
  await mate.json('sources sync pack');
  expect((await mate.json('get rev')).summary).toBe('Second');
});

test('with an older commit of the project checked out, every look says that the agents are of another', async () => {
  const { w, commit, later } = await team();
  await w.json('sources sync --update');
  commitAll(w);
  git(w, 'checkout -q HEAD~');
  for (const message of [await start(w), await start(w), (await w.cli('list')).err])
    expect(message).toContain(`at commit ${commit.slice(0, 7)}, but its agents here are those of ${later.slice(0, 7)}`);
  await w.json('sources sync pack');
  expect(generated(w.at('.claude/agents')).rev.text).toContain('You are rev');
  expect([(await w.json('get rev')).summary, (await w.cli('list')).err]).toEqual(['First', '']);
});

test('its agents come and go with the branch, and removing it takes --project', async () => {
  const { w } = await team();
  git(w, 'checkout -q older');
  expect(await w.ids()).toEqual(['lead']);
  await w.json('rebuild');
  expect(status(w)).toBe('');
  git(w, 'checkout -q main');
  expect(await w.ids()).toEqual(['lead', 'rev']);
  expect(await w.cli('sources remove pack')).toMatchObject({ status: 1, err: expect.stringContaining('--project') });
  await w.json('sources remove pack --project');
  expect([status(w), await w.ids()]).toEqual([` D ${FILE}\n`, ['lead']]);
});

test('what cannot be shared or fetched is refused with its cause', async () => {
  const { w, mate, url } = await team();
  w.write('../plain/one.md', agentFile('one'));
  for (const [line, status, cause] of [
    ['sources add https://me:token@127.0.0.1:1/x.git --project', 1, 'would be committed'],
    ['sources add ../plain --project', 1, 'not a git repository'],
    [`sources add ${url} --name other --project --trust`, 2, 'cannot be trusted'],
  ])
    expect(await w.cli(line)).toMatchObject({ status, err: expect.stringContaining(cause) });
  expect(status(w)).toBe('');

  mate.write(FILE, { version: 1, sources: [{ id: 'pack', url, commit: 'f'.repeat(40) }] });
  expect(await mate.cli('sources sync')).toMatchObject({ status: 1, out: expect.stringContaining('has no commit') });
  mate.write(FILE, { version: 1, sources: [{ id: 'project', url: '--upload-pack=x', commit: 'main' }] });
  expect(await mate.cli('list -s')).toMatchObject({ out: 'lead\n', err: expect.stringContaining('sources.0.id') });
  expect((await mate.cli(`sources add ${url} --project`)).err).toContain('mend it first');
  mate.write(FILE, { version: 2 });
  expect((await mate.cli(`sources add ${url} --project`)).err).toContain('format version 2');
});
