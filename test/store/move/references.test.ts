import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const REV = '~/.claude/agents/rev.md';
const PLUGIN = '~/.claude/plugins/cache/kit';
const MOVE = 'init --all --move --force --yes';

const skill = (header) => `---\ndescription: Checks things\n${header}\n---\nCheck it.`;
const onEvent = (event, matcher, more = {}) => ({
  hooks: { [event]: [{ matcher, hooks: [{ type: 'command', command: 'true', ...more }] }] },
});
const modes = async (w, options) =>
  Object.fromEntries((await w.json('list', options)).agents.map(({ id, mode }) => [id, mode]));

/** A user with the agents `rev` and `other`, and an enabled plugin, at work in a package of a repository. */
function setUp() {
  const w = world();
  w.agent('rev', 'Reviews', 'tools: Read');
  w.agent('other');
  w.write('~/.claude/plugins/installed_plugins.json', { plugins: { 'kit@shop': [{ installPath: w.at(PLUGIN) }] } });
  w.write(`${PLUGIN}/.claude-plugin/plugin.json`, { name: 'kit', hooks: './more.json', commands: ['./extra/go.md'] });
  w.write('pkg/.claude/settings.local.json', { enabledPlugins: { 'kit@shop': true } });
  return { w, here: { cwd: w.at('pkg') } };
}

const REFERENCES = [
  ["a skill's agent", '~/.claude/skills/audit/SKILL.md', skill('context: fork\nagent: rev')],
  ["a command's agent", 'pkg/.claude/commands/team/audit.md', skill('context: fork\nagent: "rev" # reads only')],
  ['a header that is not valid YAML', '~/.claude/commands/a.md', '---\ndescription: Use: often\nagent: rev\n---\nGo'],
  [
    'a UTF-16 file',
    '~/.claude/commands/a.md',
    Buffer.from(`\ufeff${skill('agent: rev').replaceAll('\n', '\r\n')}`, 'utf16le'),
  ],
  ["a parent folder's skill", '.claude/skills/audit/SKILL.md', skill('agent: rev')],
  ["a plugin's skill", `${PLUGIN}/skills/audit/SKILL.md`, skill('agent: rev')],
  ["a command that a plugin's manifest names", `${PLUGIN}/extra/go.md`, skill('agent: rev')],
  ['allowed-tools', '~/.claude/commands/a.md', skill('allowed-tools: [Read, Task(x, rev)]')],
  ["an agent's tools", '~/.claude/agents/lead.md', agentFile('lead', 'Leads', 'tools: Read, Agent(x, rev)')],
  ["an agent's observer", '~/.claude/agents/lead.md', agentFile('lead', 'Leads', 'observer: x, rev')],
  ['a matcher', '~/.claude/settings.json', onEvent('SubagentStart', 'rev')],
  ['a list in a matcher', 'pkg/.claude/settings.json', onEvent('SubagentStop', 'x|y, rev')],
  ['a regular expression', '~/.claude/settings.json', onEvent('SubagentStop', '^r.v')],
  ["a plugin's hook", `${PLUGIN}/hooks/hooks.json`, onEvent('SubagentStart', 'rev')],
  ["a hook that a plugin's manifest names", `${PLUGIN}/more.json`, onEvent('SubagentStart', 'rev')],
  ["a skill's hook", '~/.claude/skills/a/SKILL.md', skill('hooks:\n  SubagentStop:\n    - matcher: rev')],
  ["a hook's if", '~/.claude/settings.json', onEvent('PreToolUse', 'Agent', { if: 'Agent(rev)' })],
  ['an ask rule', '~/.claude/settings.json', { permissions: { ask: ['Agent(rev)'] } }],
  ['an allow rule', '~/.claude/settings.json', { permissions: { allow: ['Task(rev)'] } }],
  ['a deny rule on the parameter', '~/.claude/settings.json', { permissions: { deny: ['Agent(subagent_type:re*)'] } }],
  ['the agent setting', 'pkg/.claude/settings.json', { agent: 'rev' }],
  ["a plugin's agent setting", `${PLUGIN}/settings.json`, { agent: 'rev' }],
  ['a workflow', '~/.claude/workflows/a.js', "await agent('other', { agentType: 'rev' })"],
  ['a workflow that computes it', '.claude/workflows/a.js', 'for (const agentType of ["rev"]) agent(x, { agentType })'],
];

describe.each(REFERENCES)('an agent named by %s', (_, path, content) => {
  test('stays a copy, and the reason names the file', async () => {
    const { w, here } = setUp();
    const file = w.write(path, content);
    const { moved, kept, mentions } = await w.json(MOVE, here);
    expect(moved).toEqual(['other']);
    expect(kept.find(({ name }) => name === 'rev').reason).toContain(`${file} names it`);
    expect(mentions).toEqual([{ path: file, names: ['rev'] }]);
  });

  test('comes back when that is written after the move', async () => {
    const { w, here } = setUp();
    const before = w.read(REV);
    expect((await w.json(MOVE, here)).moved).toEqual(['other', 'rev']);
    const file = w.write(path, content);
    const { err } = await w.cli('list', here);
    expect(err).toContain('Put rev back');
    expect(err).toContain(file);
    expect(w.read(REV)).toBe(before);
    expect(await modes(w, here)).toMatchObject({ rev: 'copy', other: 'move' });
    expect((await w.cli('list', here)).err).toBe('');
  });
});

test('prose, other spellings and rules for every agent keep nothing back', async () => {
  const { w, here } = setUp();
  w.write('CLAUDE.md', 'Ask rev, or the other one.');
  w.write('~/.claude/commands/a.md', `${skill('agent: Rev\nallowed-tools: Agent, Bash(rev)')}\nagent: rev\nAgent(rev)`);
  w.write('~/.claude/skills/a/examples/SKILL.md', skill('agent: rev'));
  w.write('~/.claude/skills/broken/SKILL.md', '---\nagent: [');
  w.write('~/.claude/plugins/cache/disabled/skills/a/SKILL.md', skill('agent: rev'));
  w.write('~/.claude/settings.json', {
    permissions: { deny: ['Agent(rev)'], ask: ['Agent(re*)', 'Agent(subagent_type:*)'] },
    hooks: {
      SubagentStart: ['', '*', '.*', '^(?!Explore)', 're', 'rev(', null].map((matcher) => ({ matcher })),
      PreToolUse: [{ matcher: 'rev' }],
    },
  });
  expect(await w.json(MOVE, here)).toMatchObject({ moved: ['other', 'rev'], kept: [], mentions: [] });
});

const OWN_FIELDS = [
  ['memory: project', 'lose its memory'],
  ['observer: x', '"observer" field'],
  ['experimental:\n  cacheTtl: 1h', '"experimental" field'],
  ['initialPrompt: Hello', 'claude --agent'],
  ['tools: Agent(x)', 'claude --agent'],
];

test.each(OWN_FIELDS)('an agent with %j stays a copy, and comes back if it was moved', async (header, reason) => {
  const w = world();
  w.agent('keeps', 'Keeps', header);
  w.agent('rev');
  expect((await w.json(MOVE)).kept).toMatchObject([{ name: 'keeps', reason: expect.stringContaining(reason) }]);

  w.write('~/.claude/agent-registry/agents/rev.md', agentFile('rev', 'Reviews', header));
  const { systemMessage } = await w.hook('session_start', { source: 'startup' });
  expect(systemMessage).toContain(reason);
  expect(w.read(REV)).toBe(agentFile('rev', 'Reviews', header));
  expect((await w.hook('session_start', { source: 'startup' }))?.systemMessage ?? '').not.toContain(reason);
});

test("a project's moved agent comes back when the user adds one of its name", async () => {
  const w = world();
  w.write('.claude/agents/rev.md', agentFile('rev'));
  await w.json(MOVE);
  w.agent('rev', 'Mine');
  expect((await w.cli('list')).err).toContain(`${w.at(REV)} has the same name`);
  await w.json('rebuild');
  expect(w.read('.claude/agents/rev.md')).toBe(agentFile('rev'));
});

test("a parent folder's agent is moved only from that folder, and put back from either", async () => {
  const { w, here } = setUp();
  w.write('.claude/agents/top.md', agentFile('top'));
  await w.json('init --all --yes');
  expect((await w.json(MOVE, here)).moved).not.toContain('top');
  expect((await w.json(MOVE)).moved).toEqual(['top']);
  w.write('.claude/commands/audit.md', skill('agent: top'));
  expect((await w.cli('list', here)).err).toContain('"agent-registry rebuild" puts it back');
});

test('an agent stays where a namesake that stays would take its name', async () => {
  const w = world();
  w.agent('rev', 'Remembers', 'memory: user');
  w.write('.claude/agents/rev.md', agentFile('rev'));
  const { moved, kept } = await w.json(MOVE);
  expect(moved).toEqual([]);
  expect(kept[1].reason).toBe(`${w.at(REV)} has the same name, and would run in its place`);
});

test("a project's agent is put back by rebuild, and never by a look-up or a dry run", async () => {
  const w = world();
  w.write('.claude/agents/rev.md', agentFile('rev'));
  await w.json(MOVE);
  w.write('.claude/commands/audit.md', skill('agent: rev'));
  const before = tree(w.project);
  expect((await w.cli('list')).err).toMatch(/audit\.md names it.*"agent-registry rebuild"/);
  await w.json('rebuild --dry-run');
  expect(tree(w.project)).toEqual(before);
  expect((await w.cli('rebuild')).err).toContain('Put rev back');
  expect(w.read('.claude/agents/rev.md')).toBe(agentFile('rev'));
  expect((await w.cli('list')).err).toBe('');
});

test('a newer file at the old path is left as the only one', async () => {
  const w = world();
  w.agent('rev', 'Old');
  await w.json(MOVE);
  w.agent('rev', 'New');
  w.write('~/.claude/commands/audit.md', skill('agent: rev'));
  await w.json('list');
  expect(fs.readdirSync(w.at('~/.claude/agents'))).toEqual(['rev.md']);
  expect(w.read(REV)).toBe(agentFile('rev', 'New'));
});

test('while nothing is moved, a new workflow leaves the index as it is', async () => {
  const w = world();
  w.agent('rev');
  await w.json('init --all --yes');
  w.write('~/.claude/workflows/a.js', "agent('x', { agentType: 'rev' })");
  expect((await w.json('rebuild')).rebuilt).toBe(false);
});
