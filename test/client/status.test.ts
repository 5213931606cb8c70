// What the user is told, and which processes are started.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { ask, converse } from '../support/client.ts';
import { addFiller, addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { underManagedSettings } from '../support/managed.ts';
import { callAgent, search, useTool } from '../support/mock-api.ts';
import { RUNTIME, useInstall } from '../support/product.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { addSkill, isManageable, offeredIn, STREAM, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();

test('the start line and the note reach the user alone, agree with stats, and can be turned off', async () => {
  const w = world();
  addManyAgents(w, 300);
  await install(w);
  const prompt = 'Have the kafka-debugger find out why our kafka consumers stall';
  const { out, first } = await ask(w, prompt, { args: STREAM });
  const { net_saving: net, by_kind: kinds } = await w.json('stats');
  const [unlisted, saved] = [kinds.agent.unlisted, net.token_estimate.toLocaleString('en')];
  expect(out).toContain(`${unlisted} agents unlisted and ${300 - unlisted} described, saving about ${saved} tokens`);
  expect(out).toContain('/context, still count the hidden ones');
  expect(out).toContain('suggested kafka-debugger');
  expect(first.raw).not.toMatch(/saving about|suggested kafka|agent-registry-status/);
  expect((await ask(w, prompt)).out).toBe('done\n');

  await w.json('config set start_line false');
  await w.json('config set suggestion_note false');
  const quiet = await ask(w, prompt, { args: STREAM });
  expect(quiet.out).not.toMatch(/saving about|suggested kafka/);
  expect(offeredIn(quiet.first.text)).toContain('kafka-debugger');
});

test('the user is told what the agents that are not registered cost', async () => {
  const w = world();
  addFiller(w, 'agent');
  await install(w);
  for (let n = 0; n < 40; n++) w.write(`.claude/agents/own${n}.md`, agentFile(`own${n}`, 'Does a chore. '.repeat(20)));
  const { out, first } = await ask(w, 'hello', { args: STREAM });
  expect(first.text.match(/^- own\d+: Does/gm)).toHaveLength(40);
  expect(out).toContain('Agents that are not registered take about');
  expect((await w.cli('doctor')).out).toContain('Agents that are not registered take about');
});

testBothWays('a prompt starts Bun once, and a call of an agent, a skill or a tool starts nothing', async (way) => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  addSpecialists(w);
  addSkill(w, 'origami', 'Folds paper cranes.');
  await install(w, { copy: true, init: 'init --all --move --yes' });
  await ask(w, 'hello', way(w));
  fs.unlinkSync(w.at(RUNTIME));
  const log = `case "$*" in *hooks/*) echo "$*" >> '${w.at('../started')}';; esac`;
  w.write(RUNTIME, `#!/bin/sh\n${log}\nexec '${process.execPath}' "$@"\n`, 0o755);
  const started = () => {
    const scripts = w.read('../started').match(/\w+(?=\.js)/g);
    w.write('../started', '');
    return scripts;
  };
  const talk = async (say, api) => {
    await say('hello');
    expect(started().filter((script) => script === 'mod_bridge')).toHaveLength(1);
    api.main = [
      ...['react-builder', 'Postgres Tuner'].map((name) => callAgent(name, { model: 'haiku' })),
      useTool('Skill', { skill: 'origami' }),
      useTool('Bash', { command: 'echo' }),
      useTool('Read', { file_path: w.write('note.txt', 'A note') }),
    ];
    const last = (await say(TERRAFORM_PROMPT)).at(-1);
    expect([last.results.length, last.results.filter((result) => result.startsWith('ERROR'))]).toEqual([5, []]);
    expect(offeredIn(last.text)).toEqual(['terraform-engineer']);
    expect(started()).toEqual(['user_prompt_search']);
  };
  for (const name of ['react-builder', 'postgres-tuner']) w.agent(name, `The ${name}`, 'tools: Read');
  await converse(w, talk, way(w));
});

test.skipIf(!isManageable)('under managed settings, doctor and stats say which way is at work', async () => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  addSpecialists(w);
  await install(w);
  const { last } = await ask(w, 'hello', {
    launcher: underManagedSettings(w),
    args: ['--permission-mode', 'default'],
    main: [search('slow postgres queries')],
  });
  expect(offeredIn(last.results[0])[0]).toBe('postgres-tuner');
  expect(last.text).not.toMatch(/Helm charts|FILLER/);
  expect(await w.json('stats')).toMatchObject({
    hiding: 'policy',
    by_kind: { agent: { unlisted: 22 }, skill: { unlisted: 17 } },
  });
  expect((await w.cli('doctor')).out).toContain("organisation's policy");
});
