import { expect, test } from 'bun:test';
import { ask, converse } from '../support/client.ts';
import { addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { canHaveManagedSettings, underManagedSettings } from '../support/managed.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const STREAM = ['--verbose', '--output-format', 'stream-json', '--include-hook-events'];
const isManageable = await canHaveManagedSettings();

test('the start line and the note reach the user alone, agree with stats, and can be turned off', async () => {
  const w = world();
  addManyAgents(w, 300);
  await w.install('--yes');
  const prompt = 'Have the kafka-debugger find out why our kafka consumers stall';
  const { out, first } = await ask(w, prompt, { args: STREAM });
  const saved = (await w.json('stats')).net_saving.token_estimate.toLocaleString('en');
  expect(out).toContain(`300 agents unlisted, saving about ${saved} tokens a request.`);
  expect(out).toContain('/context, still count the hidden ones');
  expect(out).toContain('Agent Registry suggested kafka-debugger');
  expect(first.raw).not.toMatch(/saving about|Registry suggested|agent-registry-status/);
  expect((await ask(w, prompt)).out).toBe('done\n');

  await w.json('config set start_line false');
  await w.json('config set suggestion_note false');
  const quiet = await ask(w, prompt, { args: STREAM });
  expect(quiet.out).not.toMatch(/saving about|Registry suggested/);
  expect(quiet.first.raw).toContain('- kafka-debugger (');
});

test("the slash command shows this conversation's suggestions and runs, and adds them to no request", async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await converse(w, async (say, api) => {
    api.main = [callAgent('react-builder')];
    await say(TERRAFORM_PROMPT);
    expect(await say('/agent-registry-status')).toEqual([]);
    expect((await say('thanks'))[0].raw).not.toContain('Suggested here');
  });
  const [transcript] = new Bun.Glob('projects/*/*.jsonl').scanSync(w.at('~/.claude'));
  expect(w.read(`~/.claude/${transcript}`)).toMatch(
    /5 agents unlisted.*Suggested here: terraform-engineer\\nRan here: react-builder/,
  );
});

test('an agent that is removed or was never registered counts as still listed', async () => {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  const before = await w.json('stats');
  await w.json('remove react-builder');
  const after = await w.json('stats');
  expect([before.still_listed.bytes, after.listing.bytes]).toEqual([0, before.listing.bytes]);
  expect(after.still_listed.bytes).toBe(before.costliest.find(({ id }) => id === 'react-builder').bytes);
});

test('calls of loaded agents and tools start no Bun, and a mistyped name gets only the near ones', async () => {
  const w = world();
  addManyAgents(w, 60);
  await w.install('--yes');
  const runtime = '~/.claude/agent-registry/runtime/bun';
  w.delete(runtime);
  w.write(runtime, `#!/bin/sh\necho "$*" >> '${w.at('started')}'\nexec '${process.execPath}' "$@"\n`, 0o755);
  const calls = [callAgent('kafka-architect'), callAgent('Redis Auditor'), useTool('Bash', { command: 'echo' })];
  expect((await ask(w, 'hello', { main: calls })).subagents).toHaveLength(2);
  expect(w.read('started').match(/\w+(?=\.js)/g)).toEqual(['session_start', 'user_prompt_search']);

  const [error] = (await ask(w, 'hello', { main: [callAgent('kafka-arkitect')] })).last.results;
  expect(error).toMatch(/not found\. Near names: kafka-architect/);
  expect(error.match(/-(architect|auditor)/g).length).toBeLessThanOrEqual(5);
});

test.skipIf(!isManageable)(
  'under managed settings, the search tool works, and doctor and stats say which way is at work',
  async () => {
    const w = world();
    addSpecialists(w);
    for (let n = 0; n < 12; n++) w.write(`~/.claude/commands/job${n}.md`, `Does job ${n}`);
    await w.install('--yes');
    const { first, last } = await ask(w, 'hello', {
      launcher: underManagedSettings(w),
      args: ['--permission-mode', 'default'],
      main: [useTool('mcp__agent-registry__search', { query: 'slow postgres queries' })],
    });
    expect(last.results[0]).toContain('- postgres-tuner (');
    expect(first.raw).toContain('infra: kubernetes-operator terraform-engineer');
    expect(first.raw).not.toContain('Helm charts');
    expect(await w.json('stats')).toMatchObject({
      mod: 'loaded',
      hiding: 'policy',
      by_kind: { agent: { unlisted: 5 }, skill: { unlisted: 0 } },
    });
    expect((await w.cli('doctor')).out).toMatch(/organisation's policy.*skillListingBudgetFraction/s);
  },
);
