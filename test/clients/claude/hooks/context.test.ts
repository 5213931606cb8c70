import { describe, expect, test } from 'bun:test';
import { isReadOnlyCommand } from '../../../../lib/clients/claude/hooks/approve-hook.ts';
import { permits } from '../../../../lib/clients/claude/hooks/grants.ts';
import { addManyAgents } from '../../../support/fleet.ts';
import { agentFile, useWorlds } from '../../../support/world.ts';

const world = useWorlds();
const catalogue = async (w) =>
  (await w.hook('session_start', { source: 'startup' }))?.hookSpecificOutput?.additionalContext ?? '';

test('the catalogue shrinks gradually, keeps the most used names, and accounts for the rest', async () => {
  const w = world();
  const names = addManyAgents(w, 300);
  await w.json('init --all --yes');
  await w.json('get video-tester');
  const shown = [];
  for (const budget of [8000, 4000, 2000, 600]) {
    await w.json(`config set catalog_budget ${budget}`);
    const text = await catalogue(w);
    const visible = names.filter((name) => text.includes(name)).length;
    const counted = [...text.matchAll(/\(\+?(\d+) (?:more|agents?)\)/g)].reduce((total, [, n]) => total + Number(n), 0);
    expect(text.length).toBeLessThanOrEqual(budget);
    expect(text).toContain('video-tester');
    expect(visible + counted).toBe(300);
    if (visible < 300) expect(text.length).toBeGreaterThan(budget * 0.9);
    shown.push(visible);
  }
  expect(shown[0]).toBe(300);
  await w.json('config set catalog_budget 0');
  expect(await catalogue(w)).toBe('');
});

test('the next conversation picks up edited, added and deleted originals, and tells the user', async () => {
  const w = world();
  for (const name of ['edited', 'deleted']) w.agent(name);
  await w.json('init --all --yes');
  w.agent('edited', 'Restores antique harpsichords and tunes them');
  w.agent('added');
  w.delete('~/.claude/agents/deleted.md');
  const { systemMessage, hookSpecificOutput } = await w.hook('session_start', { source: 'startup' });
  expect(hookSpecificOutput.additionalContext).toEndWith('general: added edited');
  expect(systemMessage).toContain('agent-registry restore deleted');
  expect(await w.suggest('Restore and tune my antique harpsichord')).toContain('- edited (');
  expect((await w.hook('session_start', { source: 'startup' })).systemMessage).toBeUndefined();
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

test('with no mod, a prompt has a new agent picked up in the background', async () => {
  const w = world();
  await w.json('init --all --yes');
  w.agent('tuner', 'Restores antique harpsichords and tunes them');
  const suggest = (env) => w.suggest('Restore and tune my antique harpsichord', undefined, { env });
  expect(await suggest({ CLAUDECODE: '1' })).toBe('');
  while (!(await suggest()).includes('- tuner (')) await Bun.sleep(100);
  // The lock is free once the background process has finished.
  await w.json('rebuild --force');
});

describe('the fallback', () => {
  test.each([
    [{ tools: ['Read'] }, 'Write', false],
    [{ tools: [] }, 'Read', false],
    [{ tools: ['Bash(git *)'] }, 'Bash', false],
    [{ disallowedTools: ['Bash(rm *)'] }, 'Bash', false],
    [{ disallowedTools: ['Write'] }, 'Read', true],
    [{ tools: ['mcp__db'] }, 'mcp__db__query', true],
    [{ tools: ['mcp__db'] }, 'mcp__dba__drop', false],
  ])('%j lets %s through: %p', (grant, tool, expected) => {
    expect(permits(grant, tool)).toBe(expected);
  });

  test('a subagent that cannot be identified is refused, in a conversation that ran a limited one', async () => {
    const w = world();
    w.write('../pack/a.md', agentFile('reader', 'Reads', 'tools: Read'));
    await w.json('init --yes --from ../pack');
    await w.hook('agent_call', { tool_use_id: 'call', tool_input: { subagent_type: 'reader', prompt: 'x' } });
    const call = {
      agent_id: 'a1',
      agent_type: 'general-purpose',
      tool_name: 'Write',
      transcript_path: w.at('missing.jsonl'),
    };
    expect((await w.hook('tool_guard', call)).hookSpecificOutput.permissionDecision).toBe('deny');
    expect(await w.hook('tool_guard', { ...call, session_id: 'other' })).toBeUndefined();
  });

  test.each([
    ['Read, Grep, Glob', 'no Grep or Glob'],
    ['WebSearch', 'kept from reading'],
  ])('an agent with tools %s is declined, with how to pin it', async (tools, reason) => {
    const w = world();
    w.write('../pack/a.md', agentFile('limited', 'Looks', `tools: ${tools}`));
    await w.json('init --yes --from ../pack');
    const { hookSpecificOutput } = await w.hook('agent_call', {
      tool_use_id: 'call',
      tool_input: { subagent_type: 'limited', prompt: 'x' },
    });
    expect(hookSpecificOutput.permissionDecisionReason).toMatch(new RegExp(`${reason}.*agent-registry pin limited`));
  });

  test('an agent that would lose its permission mode is declined, with how to pin it', async () => {
    const w = world();
    w.write('../team/a.md', agentFile('planner', 'Plans', 'permissionMode: plan'));
    await w.json('sources add ../team --trust');
    const { hookSpecificOutput } = await w.hook('agent_call', {
      tool_use_id: 'call',
      tool_input: { subagent_type: 'planner', prompt: 'x' },
    });
    expect(hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('agent-registry pin planner'),
    });
  });
});
