import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { DAY, transcript } from '../support/history.ts';
import { skillFile } from '../support/skills.ts';
import { CTRL_C, cli, DOWN, ENTER, onTerminal } from '../support/terminal.ts';
import { agentFile, outsideHome, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const LONG = 'Check every query plan, index and lock before you answer. '.repeat(5);
const TUNES = 'Tunes slow Postgres queries, indexes, vacuum settings, replication lag, connection pools and backups';

/** Two collections with a repeated name, a renamed copy and a near copy. The client runs `beta/rev`. */
async function setUp() {
  const w = world();
  w.agent('alpha/rev', 'Reviews Rust code for unsafe blocks', '', 'ALPHA');
  w.agent('beta/rev', 'Proofreads prose for grammar', '', 'BETA');
  w.agent('alpha/dba', 'Runs databases', '', LONG);
  w.agent('beta/db-admin', 'Administers storage', '', LONG);
  w.agent('alpha/tuner', TUNES);
  w.agent('beta/pg-tuner', `${TUNES} safely`);
  w.agent('beta/solo', 'Draws maps');
  await w.json('init --all --yes');
  return w;
}

/** Every file but those of the record of use, which a report brings up to date. */
const outsideUse = (w) => Object.entries(tree(w.root)).filter(([path]) => !path.includes('/state/v1/use/'));
const idsIn = (sets) => sets.map(({ reason, members }) => [reason, ...members.map(({ id }) => id)].join(' '));
const disabled = async (w) =>
  (await w.json('list --kind all')).agents.flatMap(({ id, excluded }) => (excluded ? id : [])).sort();

test('without a terminal it reports each kind of duplicate with its cost, and changes nothing', async () => {
  const w = await setUp();
  const before = outsideUse(w);
  const { duplicates, near_duplicates, usage_since, undo } = await w.json('tidy --yes');
  expect(idsIn(duplicates)).toEqual(['same_content db-admin dba', 'same_name rev alpha:rev']);
  expect(idsIn(near_duplicates)).toEqual(['similar pg-tuner tuner']);
  expect(duplicates[1].members.map((item) => [item.collection, item.listing_token_estimate > 0])).toEqual([
    ['beta', true],
    ['alpha', false],
  ]);
  expect([usage_since, undo]).toEqual([null, null]);
  expect((await w.cli('tidy')).out).toMatch(/Same name: 1 set.*\n +\[beta\] rev, \[alpha\] alpha:rev/);
  expect((await w.cli('tidy --prefer alpha')).status).toBe(2);
  expect((await w.cli('tidy --prefer alpha --dry-run')).out).toContain('Would disable 3 agents');
  expect(outsideUse(w)).toEqual(before);
});

test('a preferred collection is what is offered, no file changes, and the printed command undoes it', async () => {
  const w = await setUp();
  const before = outsideHome(w);
  const { out } = await w.cli('tidy --prefer Alpha --yes');
  expect(await disabled(w)).toEqual(['db-admin', 'pg-tuner', 'rev']);
  expect(out).toContain('under its full id, such as alpha:rev');
  expect((await w.json('search rev')).map(({ id }) => id)).toEqual(['alpha:rev']);
  expect(outsideHome(w)).toEqual(before);
  expect((await w.cli('tidy')).out).toContain('No duplicates');
  await w.json(/To undo it: agent-registry (.*)/.exec(out)[1]);
  expect(await disabled(w)).toEqual([]);
});

test('a name beats a collection, and what is pinned stays', async () => {
  const w = await setUp();
  await w.json('pin pg-tuner');
  expect((await w.json('tidy --prefer alpha --keep rev --yes')).disabled).toEqual([
    { id: 'alpha:rev', kind: 'agent', kept: 'rev' },
    { id: 'db-admin', kind: 'agent', kept: 'dba' },
  ]);
});

test('--project saves the choice in the project, and its undo takes it out there', async () => {
  const w = await setUp();
  const { undo } = await w.json('tidy --keep dba --project --yes');
  expect(JSON.parse(w.read('.claude/agent-registry/settings.json')).exclude).toEqual(['db-admin']);
  await w.json(undo.split(' ').slice(1));
  expect(await disabled(w)).toEqual([]);
});

test("two plugins' agents and skills of one name are a set, and a marketplace is a collection", async () => {
  const w = world();
  const plugins = { 'one@north': 'Plans sprints', 'two@south': 'Draws charts' };
  for (const [id, description] of Object.entries(plugins)) {
    w.write(`~/${id}/agents/rev.md`, `---\nname: rev\ndescription: ${description}\n---\n${id}`);
    w.write(`~/${id}/skills/ship/SKILL.md`, `---\ndescription: ${description}\n---\n${id}`);
  }
  const each = (value) => Object.fromEntries(Object.keys(plugins).map((id) => [id, value(id)]));
  w.write('~/.claude/plugins/installed_plugins.json', { plugins: each((id) => [{ installPath: w.at(`~/${id}`) }]) });
  w.write('~/.claude/settings.json', { enabledPlugins: each(() => true) });
  await w.json('init --all --yes');
  await w.json('tidy --prefer south --yes');
  expect(await disabled(w)).toEqual(['one:rev', 'one:ship']);
});

test('--keep-first keeps the most used, and leaves the merely similar', async () => {
  const w = await setUp();
  await w.json('get dba');
  await w.json('tidy --keep-first --yes');
  expect(await disabled(w)).toEqual(['alpha:rev', 'db-admin']);
});

test('--unused waits for weeks of history, and then spares the used', async () => {
  const w = await setUp();
  transcript(w, { daysAgo: 10 }).agent('solo');
  await w.json('get solo');
  expect(await w.cli('tidy --unused --yes')).toMatchObject({ status: 1, err: expect.stringContaining('3 weeks') });
  expect((await w.json('tidy')).unused).toEqual([]);
  transcript(w, { daysAgo: 25 }).reply();
  await w.json('tidy --unused --keep dba --yes');
  expect(await disabled(w)).toEqual(['alpha:rev', 'db-admin', 'pg-tuner', 'rev', 'tuner']);
});

test("--unused spares what the client has counted, what is new, and what a project's namesake hides", async () => {
  const w = world();
  const skill = (name) => w.write(`~/.claude/skills/${name}/SKILL.md`, skillFile(`About ${name}`));
  const longAgo = new Date(Date.now() - 90 * DAY);
  const old = [
    skill('counted'),
    skill('idle'),
    w.agent('reviewer'),
    w.write('.claude/agents/r.md', agentFile('reviewer', 'Ours')),
  ];
  for (const path of old) fs.utimesSync(path, longAgo, longAgo);
  skill('new');
  w.write('~/.claude.json', { skillUsage: { counted: { usageCount: 240, lastUsedAt: longAgo.getTime() } } });
  w.write('../other/.git/HEAD', '');
  for (const daysAgo of [28, 1]) transcript(w, { cwd: w.at('../other'), daysAgo }).agent('reviewer');
  await w.json('init --all --yes');
  await w.json('tidy --unused --yes');
  expect(await disabled(w)).toEqual(['idle']);
});

test("what gives way to a project's own stays on in other projects", async () => {
  const w = world();
  w.agent('reviewer', 'Mine');
  w.write('.claude/agents/reviewer.md', agentFile('reviewer', 'Ours'));
  w.write('../other/.git/HEAD', '');
  await w.json('init --all --yes');
  const project = tree(w.project);
  const { undo } = await w.json('tidy --keep-first --yes');
  expect(await disabled(w)).toEqual(['user:reviewer']);
  expect(await w.json('get reviewer', { cwd: w.at('../other') })).toMatchObject({ summary: 'Mine', excluded: false });
  expect(tree(w.project)).toEqual(project);
  await w.json(undo.split(' ').slice(1));
  expect(await disabled(w)).toEqual([]);
});

test.each([
  ['--prefer gamma', 'There are: '],
  ['--keep nobody', 'nobody'],
])('%s is an error, and nothing changes', async (flags, message) => {
  const w = await setUp();
  expect(await w.cli(`tidy --keep-first ${flags} --yes`)).toMatchObject({
    status: 1,
    err: expect.stringContaining(message),
  });
  expect(await disabled(w)).toEqual([]);
});

test('a skill that the client never runs cannot be preferred over the one that it does', async () => {
  const w = world();
  w.agent('ship', 'Ships');
  w.write('~/.claude/skills/ship/SKILL.md', '---\ndescription: Ships by rsync\n---\nOne');
  w.write('.claude/skills/ship/SKILL.md', '---\ndescription: Deploys with Helm\n---\nTwo');
  await w.json('init --all --yes');
  expect(idsIn((await w.json('tidy')).duplicates)).toEqual(['same_name ship project:ship']);
  expect((await w.json('tidy --kind agent')).duplicates).toEqual([]);
  expect((await w.cli('tidy --prefer project --yes')).err).toContain('never runs the skill');
  expect((await w.cli('tidy --keep project:ship --yes')).status).toBe(1);
  expect(await disabled(w)).toEqual([]);
});

test('on a terminal the user prefers a collection', async () => {
  const w = await setUp();
  const steps = [
    ['What do you want', ENTER],
    ['Which collection', DOWN + ENTER],
    ['Go ahead?', ENTER],
  ];
  expect((await onTerminal(w, cli('tidy'), steps)).text).toContain('To undo it: agent-registry enable');
  expect(await disabled(w)).toEqual(['alpha:rev', 'dba', 'tuner']);
});

test.each([
  [ENTER, 0, ['dba', 'rev']],
  [CTRL_C, 130, []],
])('on a terminal the user chooses one by one, then %j', async (last, status, expected) => {
  const w = await setUp();
  const steps = [
    ['What do you want', DOWN + ENTER],
    ['1/3 Same content', ENTER],
    ['2/3 Same name: rev', DOWN + ENTER],
    ['3/3 Similar', DOWN + DOWN + ENTER],
    ['What next?', DOWN + DOWN + ENTER],
    ['Go ahead?', last],
  ];
  expect((await onTerminal(w, cli('tidy'), steps)).status).toBe(status);
  expect(await disabled(w)).toEqual(expected);
});

test('it says that agents which are not registered are left out', async () => {
  const w = world();
  w.agent('early');
  await w.json('init --select early --yes');
  expect((await w.cli('tidy')).err).toBe('');
  w.agent('late');
  expect((await w.cli('tidy')).err).toContain('1 agent is not registered');
});
