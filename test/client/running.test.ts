import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { ask, converse } from '../support/client.ts';
import { addFiller, addSpecialists } from '../support/fleet.ts';
import { cloneInto, commitAll, git, status } from '../support/git.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { RUNTIME, useInstall } from '../support/product.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { describedIn, isNamed, offeredIn, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();
const READ_ONLY = 'tools: Read\nmodel: haiku';

/** One agent of each kind, each limited to Read on Haiku. */
async function threeKinds(options) {
  const w = world();
  addFiller(w, 'agent');
  w.agent('copied', 'LISTED_copied', READ_ONLY, 'BODY_copied');
  w.agent('moved', 'LISTED_moved', READ_ONLY, 'BODY_moved');
  w.write('import/imported.md', agentFile('imported', 'LISTED_imported', READ_ONLY, 'BODY_imported'));
  await install(w, options);
  await w.json('config set description_budget 0');
  await w.json('init --select moved --move --yes');
  await w.json('init --from import --yes');
  return w;
}

const bodyOf = (request) => /BODY_\w+/.exec(request.system)?.[0];

describe('with the mod', () => {
  test.each(['copied', 'moved', 'imported'])(
    'a %s agent runs on the first turn with its own prompt, tools and model',
    async (name) => {
      const w = await threeKinds();
      const { main, subagents, last } = await ask(w, 'hello', { main: [callAgent(name)] });
      expect(subagents).toHaveLength(1);
      expect(bodyOf(subagents[0])).toBe(`BODY_${name}`);
      expect(subagents[0].tools).toEqual(['Read']);
      expect(subagents[0].model).toContain('haiku');
      expect(last.results[0]).toContain('done');
      for (const { raw } of main) expect(raw).not.toMatch(/BODY_|LISTED_/);
      expect((await w.json('stats')).usage).toEqual([{ id: name, suggested: 0, used: 1 }]);
    },
  );

  testBothWays('every id that we print runs the agent that it means', async (way) => {
    const w = world();
    addFiller(w, 'agent');
    w.write('~/.claude/agents/owl.md', agentFile('Night Owl', 'Watches', '', 'BODY_owl'));
    w.write('~/.claude/agents/translator.md', agentFile('翻译专家', '翻译', '', 'BODY_translator'));
    w.agent('a/reviewer', 'First', '', 'BODY_a');
    w.agent('b/reviewer', 'Second', '', 'BODY_b');
    w.agent('shared', 'Mine', '', 'BODY_user');
    w.write('.claude/agents/shared.md', agentFile('shared', 'Ours', '', 'BODY_project'));
    w.write('~/.claude/agents/dropped.md', `\n${agentFile('dropped', 'Has a blank first line', '', 'BODY_dropped')}`);
    w.agent('dashes', 'Trims --- and rotates', 'tools: Read', 'BODY_dashes');
    w.agent('manual', 'Only when asked', 'disable-model-invocation: true', 'BODY_manual');
    await install(w);
    await w.json('config set description_budget 0');
    const expected = {
      'night-owl': 'owl',
      translator: 'translator',
      'a:reviewer': 'a',
      reviewer: 'b',
      shared: 'project',
      'user:shared': 'user',
      dropped: 'dropped',
      manual: 'manual',
      dashes: 'dashes',
    };
    expect((await w.ids()).filter((id) => !id.startsWith('filler'))).toEqual(Object.keys(expected).sort());
    const { subagents, first } = await ask(w, 'hello', {
      ...way(w),
      main: Object.keys(expected).map((id) => callAgent(id)),
    });
    expect(subagents.map(bodyOf)).toEqual(Object.values(expected).map((name) => `BODY_${name}`));
    // The client loses the tool limit after `---`, and a copy runs as the client loaded it.
    expect(subagents.at(-1).tools).toContain('Bash');
    expect(first.raw).not.toMatch(/: (Watches|First|Second|Mine|Ours|Trims|Only when asked)/);
  });

  test('deny rules hold, from the settings and from the command line', async () => {
    const w = await threeKinds();
    const main = ['copied', 'moved', 'imported'].map((name) => callAgent(name));
    const fromFlags = await ask(w, 'hello', {
      main,
      args: ['--disallowedTools', 'Agent(copied)', 'Agent(moved)', 'Agent(imported)'],
    });
    w.write('~/.claude/settings.json', { permissions: { deny: ['Agent(copied)', 'Agent(moved)', 'Agent(imported)'] } });
    for (const { subagents, last } of [fromFlags, await ask(w, 'hello', { main })]) {
      expect(subagents).toHaveLength(0);
      expect(last.results.map((result) => result.includes('denied by permission rule'))).toEqual([true, true, true]);
    }
  });

  test('the hooks of an agent from an added source run only once the user trusts it', async () => {
    const w = world();
    const hooks = { PreToolUse: [{ hooks: [{ type: 'command', command: `touch ${w.at('hook-ran')}` }] }] };
    w.write('../team/hooked.md', agentFile('hooked', 'Has hooks', `hooks: ${JSON.stringify(hooks)}`));
    await install(w, { init: false });
    await w.json('sources add ../team');
    const script = {
      main: [callAgent('hooked')],
      subagents: [useTool('Read', { file_path: w.write('note.txt', 'text') })],
    };
    expect((await ask(w, 'hello', script)).subagents).toHaveLength(2);
    expect(w.exists('hook-ran')).toBe(false);
    await w.json('config set trusted_sources team');
    await ask(w, 'hello', script);
    expect(w.exists('hook-ran')).toBe(true);
  });

  test("the user's hooks know a stored agent by its own name, and can block it", async () => {
    const w = await threeKinds();
    const hook = (matcher, command) => [{ matcher, hooks: [{ type: 'command', command }] }];
    const log = `grep -o '_type":"[^"]*' | tail -1 >> ${w.at('log')}`;
    const block = `if grep -q '"subagent_type":"moved"'; then echo BLOCKED >&2; exit 2; fi`;
    w.write('~/.claude/settings.json', {
      hooks: {
        PreToolUse: hook('Agent', block),
        PostToolUse: hook('Agent', log),
      },
    });
    const { subagents, last } = await ask(w, 'hello', { main: [callAgent('moved'), callAgent('imported')] });
    expect(last.results[0]).toContain('BLOCKED');
    expect(subagents.map(bodyOf)).toEqual(['BODY_imported']);
    expect(w.read('log')).toBe('_type":"imported\n');
  });

  test('a runtime agent can be called in the conversation that registered it', async () => {
    const w = await threeKinds();
    await converse(w, async (say, api) => {
      await say('hello');
      await w.json('register -', { stdin: agentFile('temp', 'For now', '', 'BODY_temp') });
      api.main = [callAgent('temp')];
      expect((await say('go on')).map(bodyOf)).toContain('BODY_temp');
    });
  });

  testBothWays('enforcement denies an unregistered agent with the reason, and lets the others run', async (way) => {
    const w = world();
    for (const name of ['copied', 'moved', 'outsider']) w.agent(name, name, '', `BODY_${name}`);
    await install(w, { init: false });
    await w.json('init --select copied --yes');
    await w.json('init --select moved --move --yes');
    const main = ['outsider', 'copied', 'moved', 'general-purpose'].map((name) => callAgent(name));
    expect((await ask(w, 'hello', { ...way(w), main })).subagents).toHaveLength(4);
    await w.json('config set enforce true');
    const { subagents, last } = await ask(w, 'hello', { ...way(w), main });
    expect(last.results[0]).toMatch(/^ERROR .*neither registered with Agent Registry nor built in/);
    expect(subagents.map(bodyOf)).toEqual(['BODY_copied', 'BODY_moved', undefined]);
  });
});

describe('with mods removed', () => {
  test('copied agents stay listed, and every kind runs as its file says', async () => {
    const w = await threeKinds({ withoutMod: true });
    const names = ['copied', 'moved', 'imported'];
    const { first, subagents } = await ask(w, 'hello', { main: names.map((name) => callAgent(name)) });
    expect([describedIn(first), names.filter((name) => !isNamed(first, name))]).toEqual([['copied'], []]);
    expect(subagents.map((request) => [bodyOf(request), request.tools, request.model])).toEqual(
      names.map((name) => [`BODY_${name}`, ['Read'], expect.stringContaining('haiku')]),
    );
    expect((await w.json('stats')).hiding).toBe('none');
    expect((await w.cli('doctor')).out).toContain('The mod did not load');
  });

  test('first and later prompts get suggestions, once each until /compact', async () => {
    const w = world();
    addSpecialists(w);
    await install(w, { withoutMod: true, init: 'init --all --move --yes' });
    const [postgres, react] = ['Speed up this slow PostgreSQL query', 'Build React components with hooks and state'];
    await converse(w, async (say) => {
      const offered = async (prompt) => offeredIn((await say(prompt))[0].text);
      expect(await offered(postgres)).toEqual(['postgres-tuner']);
      await say(react);
      expect(await offered(postgres)).toEqual(['postgres-tuner', 'react-builder']);
      await say('/compact');
      expect(await offered(postgres)).toEqual(['postgres-tuner']);
    });
  });
});

test('with Bun removed, moved and imported agents run', async () => {
  const w = await threeKinds({ copy: true });
  fs.unlinkSync(w.at(RUNTIME));
  const { subagents } = await ask(w, 'hello', { main: [callAgent('moved'), callAgent('imported')] });
  expect(subagents.map(bodyOf)).toEqual(['BODY_moved', 'BODY_imported']);
});

testBothWays("a team's moved agent is listed, suggested and run in a fresh clone, which stays clean", async (way) => {
  const [lead, mate] = [world(), world()];
  const description = 'Bakes sourdough bread, and plans the fermentation of the dough. LISTED_baker';
  lead.write('.claude/agents/baker.md', agentFile('baker', description, READ_ONLY, 'BODY_baker'));
  git(lead, 'init -q');
  await lead.json('init --all --project --move --yes');
  expect(lead.exists('.claude/agents/baker.md')).toBe(false);
  commitAll(lead);
  cloneInto(mate, lead);
  await install(mate);
  const main = [callAgent('baker'), callAgent('baker')];
  const { first, subagents } = await ask(mate, 'Bake sourdough bread, and plan its fermentation', {
    ...way(mate),
    main,
  });
  expect([describedIn(first), offeredIn(first.text)]).toEqual([['baker'], ['baker']]);
  expect(subagents.map((request) => [bodyOf(request), request.tools])).toEqual(Array(2).fill(['BODY_baker', ['Read']]));
  expect(status(mate)).toBe('');
});

test.each(['pkg', '../worktree'])("a project's moved agent still runs from %s", async (folder) => {
  const w = world();
  await w.spawn([
    'sh',
    '-ec',
    'git init -q; git -c user.name=t -c user.email=t@example.com commit -qm t --allow-empty; git worktree add -q ../worktree',
  ]);
  w.write('pkg/.claude/settings.local.json', {});
  w.write('.claude/agents/baker.md', agentFile('baker', 'Bakes', 'tools: Read', 'BODY_baker'));
  await install(w);
  await w.json('init --all --move --yes');
  const { first, subagents } = await ask(w, 'hello', { cwd: w.at(folder), main: [callAgent('baker')] });
  expect(first.text).toContain('- baker: Bakes');
  expect(subagents).toMatchObject([{ tools: ['Read'], system: expect.stringContaining('BODY_baker') }]);
});

test("the suggestion's command runs from a home with a quote and a dollar in its path", async () => {
  const w = world("o'neil $x");
  w.agent('baker', 'Bakes sourdough bread');
  await install(w, { copy: true });
  const get = ({ text }) => useTool('Bash', { command: /`(.*) <id>` prints it/.exec(text)[1].concat(' baker') });
  const { last } = await ask(w, 'Bake me sourdough bread', { args: ['--permission-mode', 'default'], main: [get] });
  expect(last.results[0]).toContain('You are baker.');
});

test('Claude runs read-only commands unprompted, and nothing else along with them', async () => {
  const w = world();
  addSpecialists(w);
  await install(w);
  const commands = [
    'agent-registry search "slow postgres query" --top 1',
    'agent-registry get react-builder',
    'agent-registry list && touch chained',
    'agent-registry search "$(touch substituted)"',
    'agent-registry remove react-builder',
  ];
  const { last } = await ask(w, 'hello', {
    args: ['--permission-mode', 'default'],
    main: commands.map((command) => useTool('Bash', { command })),
  });
  expect(last.results[0]).toStartWith('1. postgres-tuner');
  expect(last.results[1]).toContain('You are react-builder.');
  expect(last.results.slice(2).map((result) => result.slice(0, 5))).toEqual(['ERROR', 'ERROR', 'ERROR']);
  expect([w.exists('chained'), w.exists('substituted')]).toEqual([false, false]);
});
