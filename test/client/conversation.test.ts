// What Claude is told must stay true as a conversation goes on, is cut back, or starts again.
import { describe, expect, test } from 'bun:test';
import { ask, converse } from '../support/client.ts';
import { addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { canHaveManagedSettings, underManagedSettings } from '../support/managed.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { skillFile } from '../support/skills.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();
const isManageable = await canHaveManagedSettings();
const NAMES = 'Agent Registry holds';
const SUGGESTION = '- terraform-engineer (';
const times = (request, text) => request.text.split(text).length - 1;

async function installed(settings = {}) {
  const w = world();
  addSpecialists(w);
  w.write('~/.claude/settings.json', settings);
  await w.install('--yes');
  return w;
}

for (const isManaged of [false, true]) {
  test.skipIf(isManaged && !isManageable)(
    `what came with a blocked prompt is said again; policy: ${isManaged}`,
    async () => {
      const blocker = { type: 'command', command: 'if grep -q SECRET; then exit 2; fi' };
      const w = await installed({ hooks: { UserPromptSubmit: [{ hooks: [blocker] }] } });
      const talk = async (say) => {
        expect(await say(`${TERRAFORM_PROMPT} SECRET`)).toHaveLength(0);
        await say(TERRAFORM_PROMPT);
        const [request] = await say(TERRAFORM_PROMPT);
        expect([times(request, NAMES), times(request, SUGGESTION)]).toEqual([1, 1]);
      };
      await converse(w, talk, { launcher: isManaged ? underManagedSettings(w) : [] });
    },
  );
}

describe.skipIf(!isManageable)('under a policy', () => {
  const talkUnderPolicy = (w, talk, args) => converse(w, talk, { launcher: underManagedSettings(w), args });

  test('the names come again after /clear twice, and the mod still counts as loaded', async () => {
    const w = await installed();
    await talkUnderPolicy(w, async (say) => {
      for (const prompt of ['hello', '/clear', '/clear']) await say(prompt);
      expect((await w.json('stats')).hiding).toBe('policy');
      expect(times((await say('hello'))[0], NAMES)).toBe(1);
    });
  });

  test('an agent that Claude has been shown stays listed until /clear', async () => {
    const w = await installed();
    w.agent('glazier', 'Fits window panes');
    await w.json('pin glazier');
    await talkUnderPolicy(w, async (say) => {
      await say('hello');
      await w.json('unpin glazier');
      for (let n = 0; n < 3; n++) await say('hello');
      const [later] = await say('hello');
      expect([times(later, 'Fits window panes'), times(later, 'no longer available')]).toEqual([1, 0]);
      await say('/clear');
      const [cleared] = await say('hello');
      expect([times(cleared, 'Fits window panes'), times(cleared, 'glazier')]).toEqual([0, 1]);
    });
  });

  test('the main conversation is not told of an agent that a background subagent runs', async () => {
    const w = await installed();
    const sleep = (seconds) => useTool('Bash', { command: `sleep ${seconds}` });
    const talk = async (say, api) => {
      api.main = [callAgent('general-purpose', { run_in_background: true }), sleep(3), sleep(4)];
      api.subagents = [callAgent('react-builder'), sleep(5)];
      const requests = await say('go');
      expect(new Set(requests.map(({ subagent }) => subagent)).size).toBe(3);
      expect(requests.findLast(({ subagent }) => !subagent).text).not.toMatch(/New agent types|no longer available/);
    };
    await talkUnderPolicy(w, talk, ['--allowedTools', 'Bash']);
  }, 120_000);
});

test('a built-in skill that the user has cut to its name stays so', async () => {
  const w = world();
  for (let n = 0; n < 12; n++) w.write(`~/.claude/skills/chore${n}/SKILL.md`, skillFile(`Does chore ${n}`));
  w.write('~/.claude/settings.json', { skillOverrides: { loop: 'name-only' } });
  await w.install('--yes');
  const { first } = await ask(w, 'hello');
  expect(first.text).toContain('holds 12 more skills');
  expect(first.text).toMatch(/^- loop$/m);
});

test("the user is told what a project's unregistered agents cost, and what the rewrite really cut", async () => {
  const w = world();
  addManyAgents(w, 30);
  await w.install('--yes');
  for (let n = 0; n < 40; n++) w.write(`.claude/agents/own${n}.md`, agentFile(`own${n}`, 'Does a chore. '.repeat(20)));
  await converse(w, async (say) => {
    expect((await say('hello')).printed).toContain('Agents that are not registered take about');
    const [, before, after] = /went from ([\d,]+) characters to ([\d,]+)/.exec(
      (await say('/agent-registry-status')).printed,
    );
    const [whole, cut] = [before, after].map((figure) => Number(figure.replaceAll(',', '')));
    expect(cut).toBeWithin(40 * 280, whole);
  });
  expect((await w.cli('doctor')).out).toContain('Agents that are not registered take about');
});
