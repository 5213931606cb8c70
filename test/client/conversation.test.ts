// What Claude is told must hold still for the prompt cache, and stay true as a conversation is cut back or starts again.
import { expect, test } from 'bun:test';
import { ask, converse } from '../support/client.ts';
import { addFiller, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { underManagedSettings } from '../support/managed.ts';
import { callAgent, SEARCH_TOOL, search, useTool } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { useWorlds } from '../support/world.ts';
import { addProcedures, addSkill, describedIn, isManageable, isNamed, offeredIn, testBothWays, times } from './told.ts';

const world = useWorlds();
const install = useInstall();
const AGENT_NAMES = 'Each works as subagent_type';
const POSTGRES_PROMPT = 'Speed up this slow PostgreSQL query with an index';
const SESSION = '11111111-2222-4333-8444-555555555555';

function crowded() {
  const w = world();
  addFiller(w, 'agent', 'skill');
  addSpecialists(w);
  addSkill(w, 'origami', 'Folds paper cranes.');
  w.agent('baker', 'Bakes bread. LISTED_baker');
  return w;
}

/** Each request starts with all of the one before it. */
function expectStill(requests) {
  const cached = requests.map(({ raw, text }) => `${JSON.stringify(JSON.parse(raw).tools)}\n${text}`.split('\n'));
  for (const [at, earlier] of cached.slice(0, -1).entries())
    expect([at, ...cached[at + 1].slice(0, earlier.length)]).toEqual([at, ...earlier]);
}

testBothWays(
  'what was sent stays as it was through use, new files, new settings, --continue and --resume',
  async (way) => {
    const w = crowded();
    await install(w);
    const sent = [];
    const keep = (requests) => sent.push(...requests.filter(({ subagent }) => !subagent));
    const talk = async (say, api) => {
      api.main = [search('bread'), callAgent('baker'), useTool('Skill', { skill: 'origami' })];
      keep(await say(TERRAFORM_PROMPT));
      await w.json('pin react-builder');
      addSkill(w, 'macrame', 'Knots cord.');
      keep(await say(POSTGRES_PROMPT));
    };
    await converse(w, talk, { ...way(w), args: ['--session-id', SESSION] });
    await w.json('config set catalog_budget 200');
    for (const args of [['--continue'], ['--resume', SESSION]]) {
      const { main, subagents } = await ask(w, TERRAFORM_PROMPT, {
        ...way(w),
        args,
        main: [callAgent('postgres-tuner'), search('bread')],
      });
      keep(main);
      expect(offeredIn(main.at(-1).results.at(-1))[0]).toBe('baker');
      expect(subagents[0].system).toContain('You are postgres-tuner.');
      w.agent(`newcomer-${sent.length}`);
    }
    expect([describedIn(sent[0]), sent[0].tools.includes(SEARCH_TOOL)]).toEqual([[], true]);
    expectStill(sent);
    expect(offeredIn(sent.at(-1).text)).toEqual(['terraform-engineer', 'postgres-tuner']);
    expect([times(sent.at(-1), AGENT_NAMES), times(sent.at(-1), 'Helm charts')]).toEqual([1, 0]);
  },
);

testBothWays('a fork of a conversation can search, or has the descriptions', async (way, isManaged) => {
  const w = crowded();
  await install(w);
  const { first } = await ask(w, 'hello', way(w));
  for (const args of [['--continue', '--fork-session'], ['--continue']]) {
    const { last } = await ask(w, 'go on', { ...way(w), args, main: [search('paper cranes')] });
    expectStill([first, last]);
    // Under a policy nothing shows what the first conversation was sent, so the client lists everything again.
    if (isManaged) expect(describedIn(last)).toEqual(['baker', 'origami']);
    else expect([describedIn(last), offeredIn(last.results.at(-1))[0]]).toEqual([[], 'origami']);
  }
});

testBothWays('a small set-up that grows large is not hidden in a conversation that goes on', async (way) => {
  const w = world();
  addProcedures(w, 8);
  await install(w);
  const { first } = await ask(w, 'hello', way(w));
  addProcedures(w, 70);
  const later = await ask(w, 'go on', { ...way(w), args: ['--continue'] });
  expectStill([first, later.first]);
  expect([first, later.first].map((request) => describedIn(request).length)).toEqual([8, 70]);
});

testBothWays('a conversation from before the install stays as it was, and gets suggestions', async (way) => {
  const w = crowded();
  const { first } = await ask(w, 'hello', way(w));
  await install(w);
  const sent = [first];
  for (const prompt of [TERRAFORM_PROMPT, 'go on'])
    sent.push((await ask(w, prompt, { ...way(w), args: ['--continue'] })).first);
  expectStill(sent);
  expect([describedIn(sent[2]), offeredIn(sent[2].text)]).toEqual([['baker', 'origami'], ['terraform-engineer']]);
  expect(sent[2].text).not.toMatch(/no longer available|Agent Registry holds/);
});

testBothWays('after /compact the names and suggestions return, and hold still again', async (way) => {
  const w = crowded();
  await install(w);
  const sent = [];
  const talk = async (say, api) => {
    await say(TERRAFORM_PROMPT);
    expect(offeredIn((await say(TERRAFORM_PROMPT))[0].text)).toEqual(['terraform-engineer']);
    await say('/compact');
    api.main = [search('paper cranes'), callAgent('baker')];
    sent.push(...(await say(TERRAFORM_PROMPT)), ...(await say('go on')));
  };
  await converse(w, talk, way(w));
  sent.push((await ask(w, 'go on', { ...way(w), args: ['--continue'] })).first);
  const main = sent.filter(({ subagent }) => !subagent);
  expectStill(main);
  expect([times(main[0], AGENT_NAMES), times(main[0], 'Helm charts'), isNamed(main[0], 'baker')]).toEqual([1, 0, true]);
  expect([offeredIn(main[0].text), offeredIn(main[1].results[0])[0]]).toEqual([['terraform-engineer'], 'origami']);
  expect(sent.find(({ subagent }) => subagent).system).toContain('You are baker.');
});

testBothWays('/clear starts anew, with the working set as it is by then', async (way, isManaged) => {
  const w = crowded();
  await install(w);
  await w.json('pin origami');
  const talk = async (say, api) => {
    api.main = [callAgent('baker')];
    expect(describedIn((await say(TERRAFORM_PROMPT))[0])).toEqual(['origami']);
    await w.json('unpin origami');
    const [later] = await say('go on');
    expect([describedIn(later), times(later, 'no longer available')]).toEqual([['origami'], 0]);
    for (const prompt of ['/clear', '/clear']) await say(prompt);
    api.main = [search('paper cranes')];
    const [first, last] = await say(TERRAFORM_PROMPT);
    // Under a policy the client has drawn up its listing of skills again before the mod hears of the new conversation.
    const described = isManaged ? ['baker', 'origami'] : ['baker'];
    expect([describedIn(first), offeredIn(first.text)]).toEqual([described, ['terraform-engineer']]);
    expect([times(first, AGENT_NAMES), offeredIn(last.results[0])[0]]).toEqual([1, 'origami']);
    expect((await w.json('stats')).hiding).toBe(isManaged ? 'policy' : 'listing');
  };
  await converse(w, talk, way(w));
});

testBothWays('what came with a blocked prompt is said again', async (way) => {
  const w = crowded();
  const blocker = { type: 'command', command: 'if grep -q SECRET; then exit 2; fi' };
  w.write('~/.claude/settings.json', { hooks: { UserPromptSubmit: [{ hooks: [blocker] }] } });
  await install(w);
  const talk = async (say) => {
    for (const prompt of [TERRAFORM_PROMPT, POSTGRES_PROMPT]) {
      expect(await say(`${prompt} SECRET`)).toHaveLength(0);
      await say(prompt);
    }
    const [request] = await say(TERRAFORM_PROMPT);
    expect([times(request, AGENT_NAMES), offeredIn(request.text)]).toEqual([
      1,
      ['terraform-engineer', 'postgres-tuner'],
    ]);
  };
  await converse(w, talk, way(w));
});

test.skipIf(!isManageable)(
  'under a policy, Claude is not told of an agent that a background subagent runs',
  async () => {
    const w = crowded();
    await install(w);
    const sleep = (seconds) => useTool('Bash', { command: `sleep ${seconds}` });
    const talk = async (say, api) => {
      api.main = [callAgent('general-purpose', { run_in_background: true }), sleep(3), sleep(4)];
      api.subagents = [callAgent('react-builder'), sleep(5)];
      const requests = await say('go');
      expect(new Set(requests.map(({ subagent }) => subagent)).size).toBe(3);
      expect(requests.findLast(({ subagent }) => !subagent).text).not.toMatch(/New agent types|no longer available/);
    };
    await converse(w, talk, { launcher: underManagedSettings(w), args: ['--allowedTools', 'Bash'] });
  },
);
