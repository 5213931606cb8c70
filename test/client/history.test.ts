import { expect, test } from 'bun:test';
import { readRuns, updateUse } from '../../lib/store/use/update.ts';
import { ask } from '../support/client.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { skillFile } from '../support/skills.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

test("each use in the client's own history counts once, through resume and fork", async () => {
  const w = world();
  for (const name of ['reviewer', 'runner', 'leader']) w.agent(name);
  for (const name of ['thatch', 'inner']) w.write(`~/.claude/skills/${name}/SKILL.md`, skillFile(name));
  w.write('~/.claude/skills/forked/SKILL.md', skillFile('Forks', 'context: fork\nagent: runner'));
  w.write('~/.claude/commands/ops/ship.md', skillFile('Ships'));
  const args = ['--allowedTools', 'Skill,Agent'];
  const skill = (name) => useTool('Skill', { skill: name });
  const main = [skill('thatch'), skill('missing'), callAgent('Reviewer'), callAgent('nobody')];
  await ask(w, 'go', { args, main, subagents: [skill('inner')] });
  updateUse(w.context());
  await ask(w, '/thatch again', { args: ['--continue'] });
  await ask(w, '/ops:ship', { args: ['--continue', '--fork-session'] });
  await ask(w, 'lead', { args: [...args, '--agent', 'leader'], main: [skill('forked')] });

  const { use } = updateUse(w.context());
  const counts = (kind, names) => names.map((name) => [use(kind, name).uses, use(kind, name).usesHere].join('/'));
  expect(counts('skill', ['thatch', 'inner', 'ops:ship', 'forked', 'missing'])).toEqual([
    '2/2',
    '1/1',
    '1/1',
    '1/1',
    '0/0',
  ]);
  expect(counts('agent', ['reviewer', 'runner', 'leader', 'Reviewer', 'nobody'])).toEqual([
    '1/1',
    '1/1',
    '1/1',
    '0/0',
    '0/0',
  ]);
  expect(readRuns(w.context())[0]).toMatchObject({ name: 'reviewer', ended: expect.any(Number) });
});

test('an agent that a workflow starts counts, and so does a skill that it preloads', async () => {
  const w = world();
  w.agent('baker', 'Bakes', 'skills: [kneading]');
  w.write('~/.claude/skills/kneading/SKILL.md', skillFile('Kneads'));
  const script =
    "export const meta = { name: 'job', description: 'A job' }\nreturn agent('Bake', { agentType: 'baker' })";
  await ask(w, 'go', { args: ['--allowedTools', 'Workflow'], main: [useTool('Workflow', { script })] });
  const { use } = updateUse(w.context());
  expect([use('agent', 'baker'), use('skill', 'kneading')]).toMatchObject([
    { uses: 1, usesHere: 1 },
    { uses: 1, usesHere: 1 },
  ]);
});

test.each([[[]], [['--model', 'claude-haiku-4-5']]])(
  'stats knows the size of a whole request from it (%j)',
  async (args) => {
    const w = world();
    w.agent('baker');
    const { first } = await ask(w, 'hello', { args });
    const { request } = await w.json('stats');
    expect(Math.abs(request.without.bytes / first.bytes - 1)).toBeLessThan(0.05);
  },
);
