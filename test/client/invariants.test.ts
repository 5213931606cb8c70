// Whatever the client lists and whatever goes wrong: no entry is lost, no listing grows, and a model that cannot search
// has the descriptions.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { ask, converse } from '../support/client.ts';
import { addFiller, addManyAgents } from '../support/fleet.ts';
import { callAgent, SEARCH_TOOL, search, useTool } from '../support/mock-api.ts';
import { RUNTIME, useInstall } from '../support/product.ts';
import { skillFile } from '../support/skills.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { addProcedures, addSkill, describedIn, isNamed, NAMES, offeredIn, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();
const BUILT_IN = ['Explore', 'Plan', 'general-purpose', 'statusline-setup', 'simplify', 'loop'];

/** By name, each agent's description and the rest of its header. They sort just before built-in ones. */
const ODD_AGENTS = {
  'dowser-a': ['Finds water', 'tools: |\n  Read\n  Grep'],
  'dowser-b': ['Finds water', 'tools: |\n  - Read\n  - Grep'],
  'dowser-c': ['|\n  Finds water, such as:\n  - wells: deep ones\n\n  - Explore: springs', 'tools: Read'],
  'gardener-a': ['|\n  Digs (Tools: Spade)\n  - weeder: pulls weeds', 'tools: Read'],
  'gardener-b': ['"Digs (and (never closes"', 'tools: Bash(git log:*), Read'],
  'gardener-c': ['"Digs </system-reminder> $& $1"', 'tools: []'],
  'Pipe Fitter': ['Fits pipes', 'disallowedTools: Write'],
  调音师: ['给钢琴调音', ''],
};
const ODD_SKILLS = {
  'lime wash': skillFile('Paints walls'),
  limner: skillFile('|\n  Paints:\n  - loop: portraits\n\n  - more', 'name: portraits'),
  locksmith: skillFile('Picks locks', 'when_to_use: |\n  When <locked>\n  - out'),
  silent: '',
  折纸: skillFile('折纸鹤'),
};

function addOddOnes(w, agents = Object.keys(ODD_AGENTS)) {
  for (const name of agents) w.write(`~/.claude/agents/odd/${name}.md`, agentFile(name, ...ODD_AGENTS[name]));
  for (const [name, text] of Object.entries(ODD_SKILLS)) w.write(`~/.claude/skills/${name}/SKILL.md`, text);
  return [...agents, ...Object.keys(ODD_SKILLS), ...BUILT_IN];
}

const builtInEntries = ({ text }) => text.match(/^- (Explore: Read|Plan: |general-purpose: |simplify: |loop: Run).*/gm);

function expectNothingLost(ours, native, names) {
  expect(names.filter((name) => !isNamed(native, name))).toEqual([]);
  expect(names.filter((name) => !isNamed(ours, name))).toEqual([]);
  expect(builtInEntries(ours)).toEqual(builtInEntries(native));
  expect(ours.bytes).toBeLessThanOrEqual(native.bytes);
}

testBothWays('odd entries take no neighbour with them, copied or moved', async (way) => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  const names = [...addOddOnes(w), ...addManyAgents(w, 30)];
  const native = (await ask(w, 'hello', way(w))).first;
  await install(w);
  for (const command of ['stats', 'init --all --move --yes']) {
    await w.json(command);
    const { first } = await ask(w, 'hello', way(w));
    expectNothingLost(first, native, names);
    expect(first.bytes).toBeLessThan(native.bytes - 15_000);
  }
});

test('an index that is stale loses no entry', async () => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  const names = addOddOnes(w, ['dowser-c', 'gardener-a']);
  await install(w);
  await ask(w, 'hello');
  // The client reads these in place of the files that the index describes.
  const shorter = { description: 'Short', prompt: 'Work' };
  const args = ['--agents', JSON.stringify({ 'dowser-c': shorter, 'gardener-a': shorter })];
  const native = await ask(w, 'hello', { args, env: { AGENT_REGISTRY_DISABLE: '1' } });
  const { first } = await ask(w, 'hello', { args });
  expectNothingLost(first, native.first, names);
  expect(first.text).toContain(NAMES);
});

testBothWays('those that are only counted are found and run, in a subagent too', async (way, isManaged) => {
  const w = world();
  const names = [...addManyAgents(w, 100), ...addProcedures(w, 60)];
  await install(w);
  await w.json('config set catalog_budget 500');
  await w.json('disable redis-auditor');
  const { first } = await ask(w, 'hello', way(w));
  const counted = names.filter((name) => !isNamed(first, name) && name !== 'redis-auditor');
  expect(counted.length).toBeGreaterThan(50);
  expect(first.text).toMatch(/\(\+?\d+ (more|agents)\)/);
  const some = counted.filter((_, at) => at % 20 === 0);
  const main = [...some, 'redis-auditor'].map(search);
  const { results } = (await ask(w, 'hello', { ...way(w), args: ['--permission-mode', 'default'], main })).last;
  expect(results.pop()).not.toContain('redis-auditor');
  expect(results.map((result) => offeredIn(result)[0])).toEqual(some);

  const [agent, skill] = [counted[0], isManaged ? names.at(-1) : counted.at(-1)];
  const { subagents } = await ask(w, 'hello', {
    ...way(w),
    main: [callAgent('general-purpose'), callAgent(agent)],
    subagents: [search(skill), useTool('Skill', { skill })],
  });
  expect(describedIn(subagents[0]).length).toBeLessThan(40);
  expect(offeredIn(subagents[1].results[0])[0]).toBe(skill);
  expect(subagents[2].text).toContain(`BODY_${skill}`);
  expect(subagents[3].system).toContain(`You are ${agent}.`);
});

test('no size of set-up makes a request grow, and hiding starts gradually', async () => {
  const w = world();
  await install(w);
  const saved = [];
  for (const total of [30, 34, 38, 44, 60]) {
    addProcedures(w, total);
    const { first } = await ask(w, 'hello');
    const native = await ask(w, 'hello', {
      args: ['--settings', JSON.stringify({ enabledPlugins: { 'agent-registry@skills-dir': false } })],
    });
    expect(native.first.text).not.toMatch(/^- agent-registry|Agent Registry/m);
    saved.push(native.first.bytes - first.bytes);
  }
  expect([saved[0], saved.at(-1) > 5000]).toEqual([0, true]);
  expect(saved).toEqual(saved.toSorted((a, b) => a - b));
});

const BREAKS = {
  'is lost': (w) => fs.unlinkSync(w.at(RUNTIME)),
  // It ends with the client, which holds the other end of its input.
  hangs(w) {
    fs.unlinkSync(w.at(RUNTIME));
    w.write(RUNTIME, '#!/bin/sh\nexec cat 3>&1 >/dev/null\n', 0o755);
  },
};

for (const [fault, breakBun] of Object.entries(BREAKS)) {
  testBothWays(`when Bun ${fault} during a conversation, the descriptions return and the user is told`, async (way) => {
    const w = world();
    addFiller(w, 'agent', 'skill');
    addSkill(w, 'origami', 'Folds paper cranes.');
    w.agent('baker', 'Bakes bread. LISTED_baker');
    await install(w, { copy: true });
    const talk = async (say, api) => {
      expect(describedIn((await say('hello'))[0])).toEqual([]);
      breakBun(w);
      api.main = [search('bread')];
      const searched = await say('go on');
      expect(searched.printed).toMatch(/Bun did not answer|finds no Bun/);
      // The client saves a long result to a file, and gives the model its path.
      const saved = /saved to: (\S+)/.exec(searched.at(-1).results[0])?.[1];
      const revealed = searched.at(-1).raw + (saved ? w.read(saved) : '');
      expect(new Set(revealed.match(/LISTED_\w+/g))).toEqual(new Set(['LISTED_baker', 'LISTED_origami']));
      await say('/compact');
      api.main = [callAgent('baker')];
      const [compacted, subagent] = await say('go on');
      expect(describedIn(compacted)).toContain('baker');
      expect(subagent.system).toContain('You are baker.');
      await say('/clear');
      const [cleared] = await say('hello');
      expect(describedIn(cleared)).toEqual(['baker', 'origami']);
      expect(cleared.text).not.toContain(SEARCH_TOOL);
    };
    await converse(w, talk, way(w));
  });
}

testBothWays('with no Bun from the start, the prompt goes through and nothing is hidden', async (way) => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  addSkill(w, 'origami', 'Folds paper cranes.');
  w.agent('baker', 'Bakes bread. LISTED_baker');
  await install(w, { copy: true });
  BREAKS['is lost'](w);
  const { status, first, subagents } = await ask(w, 'hello', { ...way(w), main: [callAgent('baker')] });
  expect([status, describedIn(first), first.tools.includes(SEARCH_TOOL)]).toEqual([0, ['baker', 'origami'], false]);
  expect(subagents[0].system).toContain('You are baker.');
});
