import { describe, expect, test } from 'bun:test';
import { findSlips } from '../../lib/clients/claude/files/lint.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();

async function check(w, flags = '') {
  const { status, out } = await w.cli(`check --json${flags}`);
  const { errors, warnings } = JSON.parse(out);
  const brief = (findings) => findings.map(({ code, path }) => `${code} ${path.replace(/.*\.claude\//, '')}`).sort();
  const kept = warnings.filter(({ code }) => code !== 'unregistered');
  return { status, errors: brief(errors), warnings: brief(kept), out };
}

describe.each([false, true])('registered: %p', (isRegistered) => {
  test('what the client drops or misreads is an error, and a slip is a warning with the near name', async () => {
    const w = world();
    w.write('.claude/agents/typo.md', '---\nname: typo\ndescripton: Tunes\n---\nTune.');
    w.write('.claude/agents/typos.md', '---\nnmae: typos\ndescripton: Tunes\n---\nTune.');
    w.write('.claude/agents/open.md', '---\nname: open\ndescription: Tunes\nTune.');
    w.write('.claude/agents/cut.md', agentFile('cut', 'Trims --- and rotates', 'tools: Read'));
    w.write('.claude/agents/slips.md', agentFile('slips', 'Bakes', 'tools: Reed\nmodel: sonet'));
    w.write('.claude/agents/README.md', '# Our agents');
    w.write('.claude/skills/broken/SKILL.md', '---\ndescription: Ships\nat once\n---\nShip.');
    w.write('.claude/commands/go.md', '---\ndisable_model_invocation: true\n---\nGo.');
    w.write('.claude/commands/plain.md', 'Say hello.');
    if (isRegistered) await w.json('init --all --yes');
    const { out, ...result } = await check(w);
    expect(result).toEqual({
      status: 1,
      errors: [
        'client-drops agents/open.md',
        'client-drops agents/typo.md',
        'client-drops agents/typos.md',
        'client-misreads agents/cut.md',
        'client-misreads skills/broken/SKILL.md',
      ],
      warnings: ['unknown-field commands/go.md', 'unknown-model agents/slips.md', 'unknown-tool agents/slips.md'],
    });
    for (const near of ['description', 'Read', 'sonnet', 'disable-model-invocation'])
      expect(out).toContain(`\\"${near}\\"`);
  });
});

test('--strict fails on a warning, also in a moved agent, and passes a sound fleet', async () => {
  const w = world();
  w.agent('sound', 'Tunes pianos', 'tools: Read, mcp__git__log\ncolor: teal');
  await w.json('init --all --yes');
  expect((await check(w, ' --strict')).status).toBe(0);
  w.agent('slip', 'Bakes bread', 'effort: hihg');
  await w.json('init --all --move --yes');
  expect([(await check(w)).status, (await check(w, ' --strict')).status]).toEqual([0, 1]);
  expect((await check(w, ' --strict --project')).status).toBe(0);
});

test('a skill with a circular or huge header is reported, and stops nothing', async () => {
  const w = world();
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`);
  w.write('.claude/commands/ring.md', '---\nhooks: &a [*a]\n---\nGo.');
  w.write('.claude/commands/bomb.md', `---\nl0: &l0 [a]\n${levels.join('\n')}\nmodel: *l12\n---\nGo.`);
  expect((await check(w)).errors).toEqual(['client-misreads commands/bomb.md', 'client-misreads commands/ring.md']);
});

test("another tool's restriction that we cannot read is a warning, and a disabled agent is none", async () => {
  const w = world();
  w.write('.cursor/agents/boxed.md', agentFile('boxed', 'Bakes', 'sandbox: strict'));
  w.write('.cursor/agents/off.md', agentFile('off', 'Sleeps', 'disabled: true'));
  expect((await w.json('check')).warnings).toMatchObject([{ code: 'unread-restriction' }]);
});

test.each([
  [{ max_turns: 3 }, '"maxTurns"'],
  [{ 'allowed-tools': 'Read' }, '"tools"'],
  [{ modle: 'opus' }, '"model"'],
  [{ trigers: ['ship it'] }, '"triggers"'],
  [{ tools: 'read, Grep' }, '"Read"'],
  [{ disallowedTools: ['Bahs'] }, '"Bash"'],
  [{ tools: 'kubectl, helm' }, 'refuse to run'],
  [{ model: 'claude-sonet-4-5' }, '"sonnet"'],
  [{ model: 'Claude Opus 4.5' }, '"opus"'],
  [{ model: 'haiku-4.5' }, '"haiku"'],
  [{ permissionMode: 'Plan' }, '"plan"'],
  [{ memory: 'global' }, 'user, project, local'],
  [{ color: 'purpel' }, '"purple"'],
  [{ background: 'yes' }, 'ignores background'],
  [{ mcpServers: { git: {} } }, 'as a map'],
  [{ hooks: { PreTooluse: [] } }, '"PreToolUse"'],
])('%j is a slip that mentions %s', (fields, text) => {
  expect(findSlips(fields, 'agent')).toMatchObject([{ message: expect.stringContaining(text) }]);
});

test.each([
  { tools: 'Read, MultiEdit, LS, Task, docker, Bash(git log, git diff), mcp__a__b' },
  { model: 'us.anthropic.claude-sonnet-4-5-20250929-v1:0' },
  { model: 'opus[1m]', effort: 'Low', maxTurns: '3', background: false, color: '#aa00ff' },
  { model: 'my-gateway/fast', mode: 'subagent', vibe: 'calm', 'safety-critical': true, hooks: null },
])('%j has no slip', (fields) => {
  expect(findSlips(fields, 'agent')).toEqual([]);
});
