import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { addSpecialists } from '../support/fleet.ts';
import { transcript } from '../support/history.ts';
import { CTRL_C, cli, DOWN, ENTER, onTerminal, TAB } from '../support/terminal.ts';
import { ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const QUESTIONS = ['Which agents', 'Go ahead?'];

test('install.sh goes on into the wizard, whose defaults copy everything', async () => {
  const w = world();
  addSpecialists(w);
  const { status, text } = await onTerminal(
    w,
    ['bash', join(ROOT, 'install.sh')],
    QUESTIONS.map((question) => [question, ENTER]),
  );
  expect(status).toBe(0);
  expect(text).toMatch(/infra +2 +\d+ +\d+/);
  expect(text).toMatch(/Registered 5 agents[\s\S]*\$ agent-registry search/);
  expect(Object.keys(tree(w.at('~/.claude/agents')))).toHaveLength(5);
});

test('typing filters the agents, and only the picked one moves', async () => {
  const w = world();
  addSpecialists(w);
  const steps = [
    ['Which agents', DOWN + DOWN + ENTER],
    ['Pick agents', 'helm'],
    ['1 match', TAB + ENTER],
    ['Go ahead?', ENTER],
  ];
  expect((await onTerminal(w, cli('init', '--move'), steps)).text).toContain('Moved 1 agent');
  expect(await w.ids()).toEqual(['kubernetes-operator']);
  expect(w.exists('~/.claude/agents/infra/kubernetes-operator.md')).toBe(false);
});

test('a category is picked as a whole', async () => {
  const w = world();
  addSpecialists(w);
  await onTerminal(w, cli('init', '--copy'), [
    ['Which agents', DOWN + ENTER],
    ['Pick categories', 'infra'],
    ['1 match', TAB + ENTER],
    ['Go ahead?', ENTER],
  ]);
  expect(await w.ids()).toEqual(['kubernetes-operator', 'terraform-engineer']);
});

test.each([0, 1])('Ctrl-C at question %i changes nothing', async (at) => {
  const w = world();
  addSpecialists(w);
  const before = tree(w.root);
  const steps = QUESTIONS.slice(0, at + 1).map((question, n) => [question, n === at ? CTRL_C : ENTER]);
  expect(await onTerminal(w, cli('init'), steps)).toMatchObject({
    status: 130,
    text: expect.stringContaining('Nothing was changed'),
  });
  expect(tree(w.root)).toEqual(before);
});

test('a terminal gets colour unless NO_COLOR is set', async () => {
  const w = world();
  expect((await onTerminal(w, cli('search', 'debug'), [])).screen).toContain('\x1b[');
  expect((await onTerminal(w, cli('search', 'debug'), [], { NO_COLOR: '1' })).screen).not.toContain('\x1b[');
});

const SKILL = '---\ndescription: Ships a release to production\n---\nShip it.';

test('the table adds up to the figure of stats, and duplicates and skipped files are pointed out', async () => {
  const w = world();
  w.agent('a/rev', 'Reviews code for style');
  w.agent('b/rev', 'Reviews code for bugs and leaks, with great care');
  w.write('~/.claude/agents/open.md', '---\nname: open\n');
  const steps = QUESTIONS.map((question) => [question, ENTER]);
  const { text } = await onTerminal(w, cli('init'), steps);
  const tokens = (await w.json('stats')).listing.token_estimate;
  expect(text).toMatch(new RegExp(`a +1 +0 .*\\s.*b +1 +${tokens} .*\\s.*All +2 +${tokens} `, 's'));
  expect(text).toMatch(new RegExp(`Without us[\\s\\S]*All +2 +0 +${tokens} `));
  expect(text).toMatch(/open\.md: its front matter has no closing/);
  expect(text).not.toMatch(/move/i);
  expect(text).toContain('1 set of duplicates');
});

test.each([
  [ENTER, true],
  ['n', false],
])('skills are asked about once, even with no new agent (%j)', async (key, saved) => {
  const w = world();
  w.write('~/.claude/skills/ship/SKILL.md', SKILL);
  const { text } = await onTerminal(w, cli('init'), [['Include skills?', key]]);
  expect(text).toMatch(/1 skill or slash command costs an estimated \d+ tokens/);
  expect(JSON.parse(w.read('~/.claude/agent-registry/settings.json')).skills).toBe(saved);
  expect((await onTerminal(w, cli('init'), [])).text).not.toContain('Include skills');
});

test('"All" takes in skills with no further question, and the last screen has the history', async () => {
  const w = world();
  w.agent('rev');
  w.write('~/.claude/skills/ship/SKILL.md', SKILL);
  transcript(w).agent('rev').skill('ship');
  const { text } = await onTerminal(w, cli('init'), [
    ['All 1, and 1 skill', ENTER],
    ['Go ahead?', ENTER],
  ]);
  expect(await w.json('config get skills')).toBe(true);
  expect(text.replaceAll('\r', '')).toEndWith((await w.cli('stats')).out);
  expect(text).toMatch(/user +1 +1 +\d+ +2 +\d{4}-/);
});
