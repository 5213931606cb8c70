import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { isReadOnlyCommand } from '../../../../lib/clients/claude/hooks/approve-hook.ts';
import { writeNote } from '../../../../lib/conversation/state.ts';
import { until } from '../../../support/until.ts';
import { ROOT, useWorlds } from '../../../support/world.ts';

const world = useWorlds();

test('the next conversation picks up edited, added and deleted originals, and tells the user', async () => {
  const w = world();
  for (const name of ['edited', 'deleted']) w.agent(name);
  await w.json('init --all --yes');
  w.agent('edited', 'Restores antique harpsichords and tunes them');
  w.agent('added');
  w.delete('~/.claude/agents/deleted.md');
  const { systemMessage } = await w.hook('session_start', { source: 'startup' });
  expect(await w.suggest('Use the added agent for this')).toContain('- added (');
  expect(systemMessage).toContain('agent-registry restore deleted');
  expect(await w.suggest('Restore and tune my antique harpsichord')).toContain('- edited (');
  expect(await w.hook('session_start', { source: 'startup' })).toBeUndefined();
});

describe('approval', () => {
  test.each([
    'list',
    'list --json -d',
    'search "slow; query & more" --top 3',
    "search 'a $(b)' 翻译",
    'get a:b --raw',
    'search C# c++',
    'search-paged x --page=2',
  ])('%s is approved', (rest) => {
    expect(isReadOnlyCommand(`agent-registry ${rest}`, ['agent-registry'])).toBe(true);
  });

  test.each([
    ...[
      'list; rm x',
      'list && x',
      'list | sh',
      'list > f',
      'list < f',
      'list &',
      'list\nrm x',
      'get $(x)',
      'get `x`',
      'get "$HOME"',
      'get "a\\"; x; \\""',
    ],
    ...[
      'get *',
      'get ~',
      'get {a,b}',
      "get 'a",
      "get $'a'",
      'get <(x)',
      "get # '\nrm x #'",
      'listen',
      'init --all',
      'remove x',
      'eval .',
      'config set enforce false',
    ],
  ])('%j is not', (rest) => {
    expect(isReadOnlyCommand(`agent-registry ${rest}`, ['agent-registry'])).toBe(false);
  });

  test('nor is our name under another path, or behind a variable', () => {
    for (const command of ['./agent-registry list', 'PATH=. agent-registry list'])
      expect(isReadOnlyCommand(command, ['agent-registry'])).toBe(false);
  });
});

test('with no mod, a first prompt picks up a new agent at once, and a later one in the background', async () => {
  const w = world();
  await w.json('init --all --yes');
  w.agent('early');
  expect(await w.suggest('Use the early agent', 'one', { env: { CLAUDECODE: '1' } })).toContain('- early (');
  w.agent('tuner', 'Restores antique harpsichords and tunes them');
  const suggest = (env) => w.suggest('Restore and tune my antique harpsichord', 'one', { env });
  expect(await suggest({ CLAUDECODE: '1' })).toBe('');
  await until('it is suggested', async () => (await suggest()).includes('- tuner ('));
  // The lock is free once the background process has finished.
  await w.json('rebuild --force');
});

test('without the mod, the hook that people add enforces the registry', async () => {
  const w = world();
  w.agent('known');
  await w.json('init --yes --select known');
  w.agent('stranger');
  await w.json('config set enforce true');
  const call = async (subagent_type) => {
    const stdin = JSON.stringify({ cwd: w.project, tool_input: { subagent_type } });
    return (await w.spawn([process.execPath, join(ROOT, 'hooks/agent_call.js')], { stdin })).out;
  };
  expect(await Promise.all(['known', 'Known', 'Explore'].map(call))).toEqual(['', '', '']);
  expect(JSON.parse(await call('stranger')).hookSpecificOutput.permissionDecision).toBe('deny');
  const start = () => w.hook('session_start', { source: 'startup' }, { env: { CLAUDECODE: '1' } });
  await start();
  expect((await start()).systemMessage).toContain('"enforce" needs the mod');
});

test("after a compaction under a policy, the names fit the client's cap and keep their total", async () => {
  const w = world();
  await w.json('init --all --yes');
  const total = 'Agent Registry holds 2,000 more agents.';
  await writeNote(w.context(), 'one', { names: `- kept: Described.\nother: ${'some-name '.repeat(2000)}\n${total}` });
  const { additionalContext } = (await w.hook('session_start', { source: 'compact' })).hookSpecificOutput;
  expect(additionalContext.length).toBeWithin(8000, 10_000);
  expect(additionalContext).toStartWith('- kept: Described.');
  expect(additionalContext).toEndWith(total);
});
