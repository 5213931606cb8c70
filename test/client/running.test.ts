import { describe, expect, test } from 'bun:test';
import { ask, converse } from '../support/client.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();
const READ_ONLY = 'tools: Read\nmodel: haiku';

/** One agent of each kind, each limited to Read on Haiku. */
async function threeKinds() {
  const w = world();
  w.agent('copied', 'LISTED_copied', READ_ONLY, 'BODY_copied');
  w.agent('moved', 'LISTED_moved', READ_ONLY, 'BODY_moved');
  w.write('import/imported.md', agentFile('imported', 'LISTED_imported', READ_ONLY, 'BODY_imported'));
  await w.install('--yes');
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

  test('parallel calls each get their own agent', async () => {
    const w = await threeKinds();
    const names = ['copied', 'moved', 'moved', 'imported', 'copied'];
    const { subagents, last } = await ask(w, 'hello', { main: [names.map((name) => callAgent(name))] });
    expect(subagents.map(bodyOf).sort()).toEqual(names.map((name) => `BODY_${name}`).sort());
    expect(last.results.filter((result) => result.startsWith('ERROR'))).toEqual([]);
    expect(last.raw).not.toContain('LISTED_');
  });

  test('a stored agent runs in the background, and reports back', async () => {
    const w = await threeKinds();
    const { last } = await ask(w, 'hello', {
      main: [callAgent('moved', { run_in_background: true })],
      subagents: [{ type: 'text', text: 'THE_REPORT' }],
    });
    expect(last.raw).toContain('THE_REPORT');
  });

  test('every id that we print runs the agent that it means', async () => {
    const w = world();
    w.write('~/.claude/agents/owl.md', agentFile('Night Owl', 'Watches', '', 'BODY_owl'));
    w.write('~/.claude/agents/translator.md', agentFile('翻译专家', '翻译', '', 'BODY_translator'));
    w.agent('a/reviewer', 'First', '', 'BODY_a');
    w.agent('b/reviewer', 'Second', '', 'BODY_b');
    w.agent('shared', 'Mine', '', 'BODY_user');
    w.write('.claude/agents/shared.md', agentFile('shared', 'Ours', '', 'BODY_project'));
    w.write('~/.claude/agents/dropped.md', `\n${agentFile('dropped', 'Has a blank first line', '', 'BODY_dropped')}`);
    w.agent('dashes', 'Trims --- and rotates', 'tools: Read', 'BODY_dashes');
    w.agent('manual', 'Only when asked', 'disable-model-invocation: true', 'BODY_manual');
    await w.install('--yes');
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
    expect(await w.ids()).toEqual(Object.keys(expected).sort());
    const { subagents, first } = await ask(w, 'hello', { main: Object.keys(expected).map((id) => callAgent(id)) });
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
    await w.install();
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

  test('enforcement denies an unregistered agent with the reason, and lets the others run', async () => {
    const w = world();
    for (const name of ['copied', 'moved', 'outsider']) w.agent(name, name, '', `BODY_${name}`);
    await w.install();
    await w.json('init --select copied --yes');
    await w.json('init --select moved --move --yes');
    const main = ['outsider', 'copied', 'moved', 'general-purpose'].map((name) => callAgent(name));
    expect((await ask(w, 'hello', { main })).subagents).toHaveLength(4);
    await w.json('config set enforce true');
    const { subagents, last } = await ask(w, 'hello', { main });
    expect(last.results[0]).toMatch(/^ERROR .*neither registered with Agent Registry nor built in/);
    expect(subagents.map(bodyOf)).toEqual(['BODY_copied', 'BODY_moved', undefined]);
  });
});

describe('with the mod absent', () => {
  async function withoutMod() {
    const w = await threeKinds();
    const path = '~/.claude/skills/agent-registry/hooks/hooks.json';
    w.write(path, { ...JSON.parse(w.read(path)), modules: undefined });
    return w;
  }

  test('copied agents stay listed and native, and the catalogue names only the others', async () => {
    const w = await withoutMod();
    const { first, subagents } = await ask(w, 'hello', { main: [callAgent('copied')] });
    expect(first.raw.match(/LISTED_\w+/g)).toEqual(['LISTED_copied']);
    expect(first.raw).toContain('general: moved imported');
    expect(subagents[0].tools).toEqual(['Read']);
    const stats = await w.json('stats');
    expect(stats.mod).toBe('absent');
    expect(stats.still_listed.bytes).toBeGreaterThan(0);
    expect((await w.cli('doctor')).out).toContain('The mod did not load');
  });

  test('a stored agent runs on its model, and cannot use a tool that its file does not grant', async () => {
    const w = await withoutMod();
    const { main, subagents } = await ask(w, 'hello', {
      args: ['--allowedTools', 'Write', 'Bash'],
      main: [callAgent('moved'), callAgent('general-purpose')],
      subagents: [
        useTool('Write', { file_path: w.at('forbidden'), content: 'x' }),
        useTool('Bash', { command: 'touch forbidden' }),
        useTool('Read', { file_path: w.write('note.txt', 'THE_NOTE') }),
        { type: 'text', text: 'done' },
        useTool('Write', { file_path: w.at('allowed'), content: 'x' }),
      ],
    });
    expect(subagents[0].raw).toContain('BODY_moved');
    expect(subagents[0].model).toContain('haiku');
    expect(subagents[3].results.map((result) => /does not grant \w+|THE_NOTE/.exec(result)?.[0])).toEqual([
      'does not grant Write',
      'does not grant Bash',
      'THE_NOTE',
    ]);
    expect([w.exists('forbidden'), w.exists('allowed')]).toEqual([false, true]);
    for (const { raw } of main) expect(raw).not.toContain('BODY_');
  });

  test('a deny rule holds, and a pinned agent runs natively', async () => {
    const w = await withoutMod();
    w.write('~/.claude/settings.json', { permissions: { deny: ['Agent(moved)'] } });
    await w.json('pin imported');
    const { subagents, last } = await ask(w, 'hello', { main: [callAgent('moved'), callAgent('imported')] });
    expect(last.results[0]).toContain('denied by permission rule');
    expect(subagents.map(bodyOf)).toEqual(['BODY_imported']);
    expect(subagents[0].tools).toEqual(['Read']);
  });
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
  await w.install('--yes');
  await w.json('init --all --move --yes');
  const { first, subagents } = await ask(w, 'hello', { cwd: w.at(folder), main: [callAgent('baker')] });
  expect(first.raw).toMatch(/Agent Registry holds.*baker/);
  expect(subagents).toMatchObject([{ tools: ['Read'], system: expect.stringContaining('BODY_baker') }]);
});

test("the catalogue's command runs from a home with a quote and a dollar in its path", async () => {
  const w = world("o'neil $x");
  w.agent('baker', 'Bakes sourdough');
  await w.install('--yes');
  const { additionalContext } = (
    await w.hook('session_start', { source: 'startup' }, { root: w.at('~/.claude/skills/agent-registry') })
  ).hookSpecificOutput;
  const command = /`(.*)`/.exec(additionalContext)[1].replace('<need>', 'sourdough');
  expect((await ask(w, 'hello', { main: [useTool('Bash', { command })] })).last.results[0]).toContain('baker (');
});
