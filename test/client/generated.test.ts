// Nothing of the product is installed in these tests: a moved agent needs only its generated file.
import { expect, test } from 'bun:test';
import { ask } from '../support/client.ts';
import { callAgent } from '../support/mock-api.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();

test('a moved agent runs as it did, by its bare name and with --agent, and its description is not sent', async () => {
  const w = world();
  const hook = `hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo ran >> ${w.at('../hook.log')}`;
  const header = `tools: Read, Grep\nmodel: haiku\nmemory: user\npermissionMode: plan\n${hook}`;
  w.write(
    '~/.claude/agents/ops/owl.md',
    agentFile('Night Owl', 'WATCHES: batches', header, 'Line one.\n---\nLine two.').replaceAll('\n', '\r\n'),
  );
  const observe = async () => {
    const called = await ask(w, 'hi', { main: [callAgent('Night Owl')] });
    const started = await ask(w, 'hi', { args: ['--agent', 'Night Owl'] });
    const runs = [called.subagents[0], started.first].map(({ system, tools, model }) => ({
      system: system.slice(system.indexOf('Line one')),
      tools,
      model,
    }));
    const hookRuns = w.read('../hook.log');
    w.delete('../hook.log');
    return { runs, hookRuns, isDescribed: called.first.raw.includes('WATCHES') };
  };
  const before = await observe();
  expect([before.isDescribed, before.runs[0].system]).toEqual([true, expect.stringContaining('Line two')]);
  expect((await w.json('init --all --move --yes')).moved).toEqual(['Night Owl']);
  expect(await observe()).toEqual({ ...before, isDescribed: false });
});

test("another tool's agent and an import that shares a name both run", async () => {
  const w = world();
  w.agent('rev');
  w.write('~/.codex/agents/coder.toml', 'name = "coder"\ndescription = "Codes"\ndeveloper_instructions = "FROM CODEX"');
  w.write('../pack/rev.md', agentFile('rev', 'Reviews', '', 'FROM THE PACK'));
  for (const line of ['init --all --yes', 'init --yes --from ../pack']) await w.json(line);
  const [, imported] = /- ([\w-]+-rev-\w+): -/.exec((await ask(w, 'hi')).first.raw);
  const { subagents } = await ask(w, 'hi', { main: ['coder', imported, 'rev'].map((name) => callAgent(name)) });
  expect(subagents.map(({ system }) => /FROM [A-Z ]+|You are rev/.exec(system)[0])).toEqual([
    'FROM CODEX',
    'FROM THE PACK',
    'You are rev',
  ]);
});
