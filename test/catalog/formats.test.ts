import { describe, expect, test } from 'bun:test';
import { claudeFamily } from '../../lib/clients/shared/model.ts';
import { markdown, parse, read, withHeader } from './read.ts';

const ALL = 'Read Grep Glob Edit Write NotebookEdit Bash WebFetch WebSearch TodoWrite'.split(' ');
const EDITS = ['Edit', 'Write', 'NotebookEdit'];
const allBut = (...tools) => ALL.filter((tool) => !tools.includes(tool));

function mapsTools(format, cases) {
  test.each(cases)('%j', (lines, tools) => {
    expect(withHeader(lines, format).run.tools).toEqual(tools);
  });
}

describe('Copilot', () => {
  mapsTools('copilot', [
    ['', undefined],
    ['tools: ["*"]', undefined],
    ['tools: []', []],
    ['tools:', []],
    ['tools: {read: true}', []],
    ['tools: [search, edit]', ['Read', 'Grep', 'Glob', ...EDITS]],
    ['tools: READ, search', ['Read', 'Grep', 'Glob']],
    ['tools: [edit, execute, web, todo]', allBut('Read', 'Grep', 'Glob')],
    ['tools: [search/codebase, edit/editFiles, web/fetch]', ['Read', 'Grep', 'Glob', 'Edit', 'Write', 'WebFetch']],
    ['tools: [execute/runTests, runCommands/terminalLastCommand, read/problems, github/search]', []],
    ['tools: [read, agent, runSubagent, Task]', ['Read']],
    ['tools: ["Bash(git log)", "Web Search", constructor]', []],
    ['tools: Bash(git log, edit, git diff)', []],
    ['agents: []', ALL],
    ['disallowedTools: Bash(rm *)', allBut('Bash')],
    ['disallowedTools: {Bash: true}', []],
  ]);

  test('the file name is the identity, and name a label', () => {
    const agent = read(markdown('name: Hive Helper\ndescription: Tends'), 'a/hives.agent.md', { format: 'copilot' });
    expect(agent).toMatchObject({ name: 'hives', label: 'Hive Helper', body: 'You tend the hives.' });
  });

  test('unknown tools give one short warning', () => {
    const { warnings } = withHeader('tools: [a, b, c, d, e, read]', 'copilot');
    expect(warnings).toEqual([expect.stringContaining('a, b, c and 2 more')]);
  });

  test.each([
    ['infer: false', true],
    ['disable-model-invocation: true', true],
    ['infer: false\ndisable-model-invocation: false', false],
    ['user-invocable: false', false],
  ])('manual only: %j', (lines, manualOnly) => {
    expect(withHeader(lines, 'copilot').manualOnly).toBe(manualOnly);
  });
});

describe('OpenCode', () => {
  mapsTools('opencode', [
    ['tools: {read: true}', undefined],
    ['permission: allow', undefined],
    ['permission: {bash: {"git *": allow}}', undefined],
    ['permission: deny', []],
    ['permission: [edit]', []],
    ['tools: [read]', []],
    ['tools: {write: false, bash: false}', allBut(...EDITS, 'Bash')],
    ['tools: {write: false, edit: true}', allBut('Write')],
    ['tools: {"*": false, read: true, grep: true}', ['Read', 'Grep']],
    ['tools: {bash: false}\npermission: {"*": allow}', allBut('Bash')],
    ['permission: {edit: deny, bash: ask}', allBut(...EDITS, 'Bash')],
    ['permission: {bash: {"*": deny, "git log*": allow}}', allBut('Bash')],
    ['permission: {bash: {"*": allow, "rm *": deny}}', allBut('Bash')],
    ['permission: {"*": deny, read: allow}', ['Read']],
    ['permission: {read: allow, "*": deny}', []],
    ['permission: {"web*": deny}', allBut('WebFetch', 'WebSearch')],
    ['permission: {bash: nope}', allBut('Bash')],
    ['permission: {task: deny}', ALL],
    ['tools: {"tracker_*": false}', ALL],
    ['permissions: [{action: edit, resource: "*", effect: deny}]', allBut(...EDITS)],
    ['permissions: [{action: shell, resource: "git push *", effect: deny}]', allBut('Bash')],
    ['permissions: [{action: bash, resource: "*", effect: ask}]', allBut('Bash')],
    [
      'permissions: [{action: "*", resource: "*", effect: deny}, {action: read, resource: "*", effect: allow}]',
      ['Read'],
    ],
    ['permissions: [{action: shell, resource: "*", effect: allow}]', undefined],
    ['permissions: [{action: subagent, resource: "*", effect: deny}]', ALL],
    ['permissions: [{action: edit, effect: deny}]', allBut(...EDITS)],
    ['permission: {edit: deny}\npermissions: [{action: "*", resource: "*", effect: allow}]', allBut(...EDITS)],
    ['permissions: [{tool: edit}]', []],
    ['permissions: {edit: deny}', []],
  ]);

  const options = { format: 'opencode' };

  test.each(['team/hives.md', 'repo/.opencode/agent/team/hives.md'])('%s is named by its path', (key) => {
    expect(read(markdown('description: Tends'), key, options).name).toBe('team/hives');
  });

  test('name, steps and mode', () => {
    const agent = withHeader('steps: 6\nmode: primary', 'opencode');
    expect(agent).toMatchObject({ name: 'beekeeper', manualOnly: true, run: { maxTurns: 6 } });
  });

  test('a disabled agent is skipped', () => {
    expect(parse(markdown('description: Tends\ndisable: true'), 'a.md', options).cause).toContain('switched off');
  });

  test('another file is never read', () => {
    expect(parse(markdown('description: a\nprompt: "{file:./p.txt}"', ''), 'a.md', options).cause).toContain('another');
    const agent = read(markdown('description: a', 'Follow {file:./p.txt}'), 'a.md', options);
    expect(agent).toMatchObject({ body: 'Follow {file:./p.txt}', warnings: [expect.stringContaining('never read')] });
  });
});

describe('Gemini CLI', () => {
  mapsTools('gemini', [
    ['', undefined],
    ['tools: [read_file, grep_search, list_directory]', ['Read', 'Grep', 'Glob']],
    ['tools: [replace, run_shell_command, google_web_search]', ['Edit', 'Bash', 'WebSearch']],
    ['tools: ["run_shell_command(git)", "mcp_*", save_memory]', []],
  ]);

  test('display name and turns', () => {
    const agent = withHeader('display_name: Bee Keeper\nmax_turns: 9\nmodel: gemini-3-pro', 'gemini');
    expect([agent.name, agent.label, agent.run]).toEqual(['beekeeper', 'Bee Keeper', { maxTurns: 9 }]);
  });

  test('a remote agent is refused', () => {
    expect(parse(markdown('name: far\nkind: remote', ''), 'a.md', { format: 'gemini' }).cause).toContain('remote');
  });
});

describe('Cursor', () => {
  mapsTools('cursor', [
    ['readonly: false', undefined],
    ['readonly: true', allBut(...EDITS, 'Bash')],
    ['readonly: mostly', allBut(...EDITS, 'Bash')],
    ['readonly: true\ntools: Read, Bash, Agent', ['Read']],
  ]);

  test('is_background', () => {
    expect(withHeader('is_background: true\nmodel: fast', 'cursor').run).toEqual({ background: true });
  });
});

describe('Codex', () => {
  const options = { format: 'codex' };
  const toml = (lines) => `name = "keeper"\ndescription = "Tends"\ndeveloper_instructions = """\nTend.\n"""\n${lines}`;

  test.each([
    ['sandbox_mode = "workspace-write"', undefined],
    ['sandbox_mode = "read-only"', allBut(...EDITS, 'Bash', 'WebFetch')],
    ['sandbox_mode = 3', allBut(...EDITS, 'Bash', 'WebFetch')],
    ['default_permissions = "audit"', allBut(...EDITS, 'Bash', 'WebFetch')],
    ['web_search = "disabled"', allBut('WebFetch', 'WebSearch')],
    ['web_search = "never"', allBut('WebFetch', 'WebSearch')],
    ['web_search = "live"\napproval_policy = "never"', undefined],
    ['approval_policy = "untrusted"', allBut(...EDITS, 'Bash')],
    ['[permissions.audit]\nnetwork = false', ['Read', 'Grep', 'Glob']],
    ['[features]\nshell_tool = false', allBut('Bash')],
    ['[tools]\nview_image = true', undefined],
  ])('%j', (lines, tools) => {
    expect(read(toml(lines), 'a.toml', options).run.tools).toEqual(tools);
  });

  test('name, body and a TOML date', () => {
    const agent = read(toml('verified_at = 2026-03-04\n[mcp_servers.x]\ncommand = "x"'), 'a.toml', options);
    expect(agent).toMatchObject({ name: 'keeper', body: 'Tend.', metadata: { verified_at: '2026-03-04' } });
    expect(agent.privileged).toEqual({});
  });

  test('broken TOML is a fault', () => {
    expect(parse(toml('='), 'a.toml', options)).toMatchObject({
      bystander: false,
      cause: expect.stringContaining('not valid TOML'),
    });
  });
});

describe('Kiro', () => {
  const options = { format: 'kiro' };
  const json = (fields) => JSON.stringify({ description: 'Tends', prompt: 'Tend.', ...fields });
  const rule = (text) => `tools: ["*"]\npermissions:\n  rules:\n    - {${text}}`;

  mapsTools('kiro', [
    ['', []],
    ['tools: "*"', undefined],
    ['tools: ["@builtin"]', ALL],
    ['tools: [read, web, "@git", subagent]', ['Read', 'Grep', 'Glob', 'WebFetch', 'WebSearch']],
    ['tools: [grep]\nallowedTools: [shell]', ['Grep']],
    ['tools: ["*"]\nexcludedTools: [shell, "fs_w*"]', allBut(...EDITS, 'Bash')],
    ['tools: [execute_bash]\ntoolsSettings: {shell: {allowedCommands: [ls]}}', []],
    ['tools: [shell]\ntoolsSettings: {execute_bash: {denyByDefault: true}}', []],
    ['tools: [shell]\ntoolsSettings: {shell: {deniedCommands: [], autoAllowReadonly: true}}', ['Bash']],
    ['tools: [fs_write]\ntoolsSettings: {fs_write: {deniedPaths: [.env]}}', []],
    ['tools: [shell]\npermissions: [{capability: shell, effect: allow, match: ["npm *"]}]', []],
    ['tools: [shell]\npermissions: strict', []],
    [rule('capability: fs_write, effect: deny'), allBut(...EDITS)],
    [rule('capability: shell, effect: deny, match: ["rm *"]'), allBut('Bash')],
    [rule('capability: shell, effect: allow'), undefined],
    [rule('capability: mcp, effect: deny'), ALL],
    [rule('capability: all, effect: deny'), []],
  ]);

  test('JSON with null fields', () => {
    const agent = read(json({ name: null, model: null, toolsSettings: null, tools: ['shell'] }), 'hives.json', options);
    expect([agent.name, agent.body, agent.run]).toEqual(['hives', 'Tend.', { tools: ['Bash'] }]);
  });

  test('with no prompt, the description stands in', () => {
    expect(read(json({ prompt: null, tools: [] }), 'a.json', options).body).toBe('Tends');
  });

  test('a prompt in another file is refused', () => {
    expect(parse(json({ prompt: 'file://./p.md' }), 'a.json', options).cause).toContain('another file');
  });
});

describe.each(['copilot', 'opencode', 'gemini', 'cursor', 'kiro'])('Markdown of %s', (format) => {
  test('gives its metadata and nothing privileged', () => {
    const agent = withHeader('tier: L2\nhooks: {Stop: []}\nmcpServers: [x]\npermissionMode: dontAsk', format);
    expect([agent.metadata, agent.privileged]).toEqual([{ tier: 'L2' }, {}]);
  });

  test('keeps a denial below a description that breaks YAML', () => {
    const header = 'description: Use when: bees swarm\nexcludedTools: ["*"]';
    expect(read(markdown(header), 'a.md', { format }).run.tools).toEqual([]);
  });

  test('leaves a README alone', () => {
    expect(parse('# Our agents\n\nSee below.', 'README.md', { format }).bystander).toBe(true);
  });
});

test.each([
  ['Claude Sonnet 4.5 (copilot)', 'sonnet'],
  ['anthropic/claude-3-5-haiku-20241022', 'haiku'],
  ['amazon-bedrock/us.anthropic.claude-opus-4-v1:0', 'opus'],
  ['sonnet-4.5-thinking', 'sonnet'],
  [['Claude Opus 4.6', 'GPT-5'], 'opus'],
  [['GPT-5', 'Claude Opus 4.6'], undefined],
  ['GPT-5 | Claude Sonnet 4', undefined],
  ['helsinki/opus-mt', undefined],
  ['inherit', undefined],
  [4, undefined],
])('the model %j means %p', (model, family) => {
  expect(claudeFamily(model)).toBe(family);
});
