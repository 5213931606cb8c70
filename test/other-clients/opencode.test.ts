import { expect, test } from 'bun:test';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import {
  addOpenCodeAgent,
  addOpenCodeAgents,
  addSkills,
  installFor,
  replaceBun,
  SKILL,
  usesOf,
} from '../support/other-clients/home.ts';
import { askClient } from '../support/other-clients/run.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const ask = (w, prompt, options) => askClient('opencode', w, prompt, options);
const task = (type) => ({ name: 'task', args: { subagent_type: type, description: 'A task', prompt: 'THE_TASK' } });
const THATCHER = 'Repairs a thatched roof with water reed.';
const THATCH_PROMPT = 'Repair the thatched roof with water reed';

function withAgents(total) {
  const w = world();
  addOpenCodeAgent(w, 'thatcher', THATCHER);
  return { w, names: addOpenCodeAgents(w, total) };
}

test('a subagent is named, suggested and run as before, and is described from the next conversation', async () => {
  const { w, names } = withAgents(100);
  const native = await ask(w, THATCH_PROMPT, { calls: [task('thatcher')] });
  await installFor(w, 'opencode');
  const ours = await ask(w, THATCH_PROMPT, { calls: [task('thatcher')] });
  expect(native.first.prefix.length - ours.first.prefix.length).toBeGreaterThan(15_000);
  expect(names.filter((name) => !ours.first.prefix.includes(`- ${name}: `))).toEqual([]);
  expect(ours.first.prefix).not.toContain(THATCHER);
  expect(ours.first.messages[0]).toMatch(/task tool runs one .*\n- thatcher \(/);
  const [before, after] = [native, ours].map(({ requests: [, { prefix, messages }] }) => ({ prefix, messages }));
  expect(after.prefix).toContain('You are thatcher.');
  expect(after).toEqual(before);
  expect((await usesOf(w, 'agent', 'thatcher')).uses).toBe(1);
  const { net_saving: saving } = (await w.json('stats')).clients[0];
  expect(Math.abs(saving.bytes / (native.first.prefix.length - ours.first.prefix.length) - 1)).toBeLessThan(0.05);
  expect((await ask(w, 'go on', { resume: true })).first.prefix).toBe(ours.first.prefix);
  expect((await ask(w, 'hello')).first.prefix).toContain(`- thatcher: ${THATCHER}`);
  replaceBun(w);
  expect((await ask(w, 'hello')).first.prefix).toBe(native.first.prefix);
});

test('a few agents beside many skills stay as they are, and a subagent that cannot search keeps descriptions', async () => {
  const { w } = withAgents(3);
  addSkills(w, 60);
  addOpenCodeAgent(w, 'reader', 'Reads.', 'mode: subagent\npermission:\n  "*": deny\n  skill: allow');
  const native = await ask(w, THATCH_PROMPT, { calls: [task('reader')] });
  await installFor(w, 'opencode');
  const ours = await ask(w, THATCH_PROMPT, { calls: [task('reader')] });
  expect(ours.first.prefix).toContain('Agent Registry holds');
  expect(ours.first.prefix).toContain(`\\n- thatcher: ${THATCHER}`);
  expect(ours.first.messages[0]).toContain('- thatcher (');
  expect(ours.requests[1].tools).toEqual(['skill']);
  expect(ours.requests[1].prefix).toBe(native.requests[1].prefix);
});

test('what its rules deny is neither named, suggested nor found', async () => {
  const { w } = withAgents(100);
  addSkills(w, 60);
  w.write('~/.config/opencode/opencode.json', {
    permission: { skill: { 'terra*': 'deny' }, task: { thatcher: 'deny' } },
  });
  await installFor(w, 'opencode');
  const prompt = `${TERRAFORM_PROMPT}. ${THATCH_PROMPT}`;
  const { last } = await ask(w, prompt, {
    calls: [{ name: 'agent_registry_search', args: { query: `${prompt} kafka` } }],
  });
  expect(last.messages.at(-1)).toContain('- kafka-');
  expect(last.raw).not.toMatch(new RegExp(`${SKILL}|thatcher`));
});

test('agents keep their descriptions where a main agent cannot search', async () => {
  const { w } = withAgents(100);
  addOpenCodeAgent(w, 'boss', 'Delegates.', 'mode: primary\npermission:\n  "*": deny\n  task: allow');
  const native = await ask(w, 'hello', { args: ['--agent', 'boss'] });
  await installFor(w, 'opencode');
  expect(native.first.tools).toEqual(['task']);
  expect((await ask(w, 'hello', { args: ['--agent', 'boss'] })).first.prefix).toBe(native.first.prefix);
});

test('when Bun is lost after the start, the descriptions of agents return', async () => {
  const { w } = withAgents(100);
  await installFor(w, 'opencode');
  replaceBun(w, `rm "$0"; exec '${process.execPath}' "$@"`);
  const { prefix, tools } = (await ask(w, 'hello')).first;
  expect(prefix).toContain('\\n- thatcher: "');
  expect(prefix.match(/^- \S+: (Reference on|Repairs)/gm)).toHaveLength(101);
  expect(tools).not.toContain('agent_registry_search');
});
