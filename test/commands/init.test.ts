import { expect, test } from 'bun:test';
import { readUse } from '../../lib/store/use/record.ts';
import { transcript } from '../support/history.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SETTINGS = '~/.claude/agent-registry/settings.json';
const saved = (w) => (w.exists(SETTINGS) ? JSON.parse(w.read(SETTINGS)).skills : undefined);

function withSkill() {
  const w = world();
  w.agent('rev');
  w.write('pack/one.md', agentFile('one'));
  w.write('~/.claude/skills/ship/SKILL.md', '---\ndescription: Ships a release\n---\nShip it.');
  return w;
}

test.each([
  ['--all', true],
  ['--yes', true],
  ['--all --yes --no-skills', false],
  ['--select rev --skills', true],
  ['--select rev --yes', undefined],
  ['--yes --from pack', undefined],
  ['--all --project', undefined],
])('init %s saves skills as %p', async (flags, value) => {
  const w = withSkill();
  const { skills } = await w.json(`init ${flags}`);
  expect(saved(w)).toBe(value);
  expect(skills).toMatchObject({ count: 1, unlisted: value === true, changed: value !== undefined });
  expect(skills.listing_tokens).toBeGreaterThan(0);
});

test('a "no" outlasts --all, until --skills', async () => {
  const w = withSkill();
  expect((await w.json('init --no-skills')).added).toEqual([]);
  await w.json('init --all --yes');
  expect(saved(w)).toBe(false);
  expect((await w.cli('init --skills')).out).toContain('Included 1 skill');
  expect(saved(w)).toBe(true);
  expect((await w.cli('init --skills --no-skills')).status).toBe(2);
});

test('a dry run tells of skills, and saves nothing', async () => {
  const w = withSkill();
  const before = tree(w.root);
  expect((await w.cli('init --all --dry-run')).out).toContain('Would include 1 skill');
  expect(tree(w.root)).toEqual(before);
});

test('settings that do not parse are left alone, and the agents are still registered', async () => {
  const w = withSkill();
  w.write(SETTINGS, '{"skills": fals');
  const { status, err } = await w.cli('init --all --yes');
  expect([status, w.read(SETTINGS)]).toEqual([0, '{"skills": fals']);
  expect(err).toContain('was not saved');
  expect(await w.ids()).toEqual(['rev']);
});

test.each(['--copy', '--move'])('the estimate of init %s is that of stats', async (mode) => {
  const w = world();
  w.agent('a/rev', 'Reviews code for style');
  w.agent('b/rev', 'Reviews code for bugs and leaks, with great care');
  w.write('.claude/agents/rev.md', agentFile('rev', 'Reviews this project'));
  w.agent('Explore');
  w.agent('solo', 'Works alone # and the client stops reading at that sign');
  w.write('~/.claude/agents/dropped.md', `\n${agentFile('dropped')}`);
  w.write('.github/agents/theirs.agent.md', agentFile('theirs'));
  const planned = await w.json(`init --all ${mode} --dry-run`);
  const done = await w.json(`init --all ${mode} --yes`);
  const { listing } = await w.json('stats');
  expect(listing.token_estimate).toBeGreaterThan(0);
  expect([planned.listing_tokens, done.listing_tokens]).toEqual([listing.token_estimate, listing.token_estimate]);
  expect(done.duplicates).toBe(1);
});

test("the skills' cost stops at the client's budget, and init ends on the saving that stats gives", async () => {
  const w = world();
  for (let n = 0; n < 40; n++)
    w.write(`~/.claude/skills/s${n}/SKILL.md`, `---\ndescription: ${'Ships a release. '.repeat(60)}\n---\nGo`);
  const { skills } = await w.json('init --all --dry-run');
  const { out } = await w.cli('init --all --yes');
  const { by_kind, net_saving } = await w.json('stats');
  expect(skills.listing_tokens).toBe(by_kind.skill.listing.token_estimate);
  expect(skills.listing_tokens).toBeLessThan(40 * 200);
  expect(out).toContain('Included 40 skills');
  expect(out).toContain(`saving about ${net_saving.token_estimate.toLocaleString('en')} tokens`);
});

test("init reads the client's history, so that the first conversation has it", async () => {
  const w = withSkill();
  transcript(w, { daysAgo: 2 }).skill('ship');
  await w.json('init --all --yes');
  expect(readUse(w.context())('skill', 'ship').usesHere).toBe(1);
});
