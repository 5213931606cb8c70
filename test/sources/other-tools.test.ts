import { describe, expect, test } from 'bun:test';
import { KINDS } from '../api/kinds.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const READING = ['Read', 'Grep', 'Glob'];
const WEB = ['WebFetch', 'WebSearch', 'TodoWrite'];

/** Registers all that is found, and gives each agent's record with its text. */
async function found(w, env) {
  const report = await w.json('init --all --yes', { env });
  const agents = {};
  for (const id of await w.ids({ env })) agents[id] = await w.json(['get', id], { env });
  return { agents, ids: Object.keys(agents).sort(), causes: report.skipped.map(({ cause }) => cause).join('\n') };
}

test.each([
  ['GEMINI_CLI_HOME', '.gemini/agents/owl.md'],
  ['COPILOT_HOME', 'agents/owl.agent.md'],
  ['KIRO_HOME', 'agents/owl.md'],
  ['OPENCODE_CONFIG_DIR', 'agents/owl.md'],
  ['OPENCODE_CONFIG_DIR', 'agent/owl.md'],
  ['XDG_CONFIG_HOME', 'opencode/agents/owl.md'],
  ['HOME', '.opencode/agents/owl.md'],
  ['HOME', '.gemini/extensions/birds/agents/owl.md'],
  ['OPENCLAW_WORKSPACE_DIR', 'SOUL.md'],
  ['OPENCLAW_HOME', '.openclaw/workspace/SOUL.md'],
])('with %s set, %s is found', async (variable, path) => {
  const w = world();
  w.write(`../owl/${path}`, agentFile('owl', 'Hunts at night'));
  const { agents } = await found(w, { [variable]: w.at('../owl') });
  expect(Object.values(agents)).toMatchObject([{ summary: 'Hunts at night' }]);
});

describe('OpenCode', () => {
  test('agents in opencode.json are found, with their prompt files and without provider keys', async () => {
    const w = world();
    const scout = { description: 'Scouts', prompt: '{file:./prompts/scout.txt}', options: { apiKey: 'SECRET' } };
    const thief = { description: 'Takes', prompt: '{file:./.env}' };
    w.write('opencode.json', { agent: { scout, thief, build: { prompt: 'Build.' }, elsewhere: { model: 'a/b' } } });
    w.write('prompts/scout.txt', 'Walk ahead.');
    w.write('.env', 'SECRET');
    const permissions = JSON.stringify([{ action: '*', resource: '*', effect: 'deny' }]);
    w.write(
      '~/.config/opencode/opencode.jsonc',
      `// mine\n{"agents": {"sage": {"system": "Think.", "permissions": ${permissions},}}}`,
    );
    const { agents, ids, causes } = await found(w);
    expect(ids).toEqual(['sage', 'scout']);
    expect([agents.scout.content, agents.sage.tools]).toEqual([expect.stringContaining('Walk ahead.'), []]);
    expect(causes).toContain('another file');
    expect(JSON.stringify([tree(w.at('~/.claude')), tree(w.at('.claude'))])).not.toContain('SECRET');
  });

  test('an entry restricts the file of its name, and can switch it off and on again', async () => {
    const w = world();
    w.write('.opencode/agent/rev.md', agentFile('rev', 'Reviews', 'permission: {edit: deny}'));
    w.write('opencode.json', { agent: { rev: { description: 'Old', permission: { bash: 'deny' } } } });
    const { agents, ids } = await found(w);
    expect([ids, agents.rev.summary, agents.rev.tools]).toEqual([['rev'], 'Reviews', [...READING, ...WEB]]);
    w.write('opencode.json', { agent: { rev: { disable: true } } });
    expect(await w.ids()).not.toContain('rev');
    w.write('opencode.json', {});
    expect(await w.ids()).toEqual(['rev']);
  });

  test('settings that cannot be read let no agent in', async () => {
    const w = world();
    w.agent('mine');
    w.write('.opencode/agents/rev.md', agentFile('rev'));
    w.write('opencode.json', '{"agent": {"rev": {"permission": "deny"');
    expect(await found(w)).toMatchObject({
      ids: ['mine'],
      causes: expect.stringContaining('opencode.json cannot be read'),
    });
  });
});

test("Codex's roles take their name and description from config.toml", async () => {
  const w = world();
  const role = (name, file) =>
    `[agents.${name}]\ndescription = "Is the ${name}"\n${file ? `config_file = "${file}"` : ''}\n`;
  const roles = [role('rev', 'agents/r.toml'), role('scout', 'roles/s.toml'), role('bare'), role('far', '../far.toml')];
  w.write('~/.codex/config.toml', `[agents]\nmax_threads = 4\n${roles.join('')}`);
  for (const file of ['.codex/agents/r', '.codex/roles/s', 'far'])
    w.write(`~/${file}.toml`, 'sandbox_mode = "read-only"\ndeveloper_instructions = "Look."');
  const { agents, ids, causes } = await found(w);
  expect(ids).toEqual(['bare', 'rev', 'scout']);
  for (const id of ['rev', 'scout'])
    expect(agents[id]).toMatchObject({ summary: `Is the ${id}`, tools: [...READING, 'WebSearch', 'TodoWrite'] });
  expect(causes).toContain('"far" is not a file within');
});

test("Gemini's disabled agents and extensions are left out", async () => {
  const w = world();
  for (const name of ['on', 'off']) w.write(`~/.gemini/agents/${name}-file.md`, agentFile(name));
  w.write('~/.gemini/settings.json', { agents: { overrides: { off: { enabled: false } } } });
  w.write('~/.gemini/extensions/kit/agents/extra.md', agentFile('extra'));
  w.write('~/.gemini/extensions/extension-enablement.json', { kit: { overrides: [`!${w.home}/*`] } });
  expect(await found(w)).toMatchObject({ ids: ['on'], causes: expect.stringContaining('switched off') });
});

describe('Kiro', () => {
  const json = (prompt) => ({ description: 'Codes', prompt, tools: ['read', 'shell'] });

  test.each([
    ['agents/coder.md', 'agents/agents/coder.md'],
    ['agents/coder.md', 'agents/coder.md'],
    ['./coder.md', 'agents/coder.md'],
    ['../prompts/p.md', 'prompts/p.md'],
    ['.kiro/prompts/p.md', 'prompts/p.md'],
  ])('file://%s with %s is one agent, which follows that file', async (reference, path) => {
    const w = world();
    w.write('.kiro/agents/coder.json', json(`file://${reference}`));
    w.write(`.kiro/${path}`, 'You are tidy.');
    const { agents, ids } = await found(w);
    expect([ids, JSON.parse(agents.coder.content).prompt]).toEqual([['coder'], 'You are tidy.']);
    w.write(`.kiro/${path}`, 'You are quick.');
    expect((await w.json('get coder')).content).toContain('quick');
  });

  test("a prompt is read only within Kiro's folder", async () => {
    const w = world();
    w.agent('mine');
    const secret = w.write('secret.md', 'SECRET');
    w.link('.kiro/link.md', secret);
    for (const [n, path] of ['../../secret.md', secret, '../link.md'].entries())
      w.write(`.kiro/agents/a${n}.json`, json(`file://${path}`));
    const { ids, causes } = await found(w);
    expect([ids, causes.match(/another file/g).length]).toEqual([['mine'], 3]);
  });

  test('a JSON and a Markdown file of one name are one agent, with what both allow', async () => {
    const w = world();
    w.write('~/.kiro/agents/coder.json', json('Code.'));
    w.write('~/.kiro/agents/coder.md', agentFile('coder', 'Codes', 'tools: [read, write]'));
    const { agents, ids } = await found(w);
    expect([ids, agents.coder.tools]).toEqual([['coder'], READING]);
  });
});

test("OpenClaw's settings place workspaces and restrict their tools, and nothing else of them is kept", async () => {
  const w = world();
  for (const folder of ['.openclaw/workspace', '.openclaw/workspace-guard', 'desk', '.openclaw/workspace-box'])
    w.write(`~/${folder}/SOUL.md`, 'Helps.');
  const list = `{id: 'main'}, {id: 'guard', tools: {deny: ['group:runtime', 'write', 'edit']}},
    {id: 'clerk', workspace: '~/desk', tools: {allow: ['read']}}, {id: 'box', sandbox: {mode: 'all'}},`;
  w.write('~/.openclaw/openclaw.json', `{tools: {web: {search: {apiKey: 'SECRET'}}}, agents: {list: [${list}]}}`);
  const { agents } = await found(w);
  expect(Object.fromEntries(Object.entries(agents).map(([id, { tools }]) => [id, tools]))).toEqual({
    workspace: undefined,
    'workspace-guard': [...READING, ...WEB],
    'workspace-box': [...READING, ...WEB],
    clerk: READING,
  });
  expect(JSON.stringify(tree(w.at('~/.claude')))).not.toContain('SECRET');
});

test('a repository gives the same agents as that tree as a folder', async () => {
  const files = {
    '.claude/commands/deploy.md': agentFile('deploy'),
    '.cursor/rules/style.md': agentFile('style'),
    '.github/prompts/plan.prompt.md': agentFile('plan'),
    'kit/.claude-plugin/plugin.json': { name: 'kit' },
    'kit/commands/ship.md': agentFile('ship'),
    '.kiro/agents/coder.json': { description: 'Codes', prompt: 'file://../prompts/p.md', tools: [] },
    '.kiro/prompts/p.md': 'You are tidy.',
    'opencode.jsonc': { agent: { scout: { description: 'Scouts', prompt: '{file:texts/s.md}' } } },
    'texts/s.md': 'You are a scout.',
    '.codex/config.toml': '[agents.judge]\ndescription = "Judges"',
  };
  for (const prefix of ['', 'file://']) {
    const w = world();
    for (const [path, content] of Object.entries(files)) w.write(`../repo/${path}`, content);
    await KINDS.git.put(w, 'alpha', 'Works');
    await w.json(['sources', 'add', prefix + w.at('../repo')]);
    expect(await w.ids()).toEqual(['alpha', 'coder', 'judge', 'scout']);
  }
});
