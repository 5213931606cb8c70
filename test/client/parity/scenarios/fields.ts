// What an agent's front matter does.
import { expect } from 'bun:test';
import { callAgent, reply, useTool } from '../../../support/mock-api.ts';
import { agent, bash, calls, GIT_INIT, logHook, projectAgent, type Scenario, shell, userAgent } from '../scenario.ts';

const READ = useTool('Read', { file_path: 'note.txt' });
const NOTE = { 'note.txt': 'A note' };
const having = expect.stringContaining;

export const FIELDS: Scenario[] = [
  {
    name: 'tools, as a list, a string, nothing, everything and exceptions',
    files: {
      ...userAgent('baker', 'tools:\n  - Read\n  - Bash(git status:*)'),
      ...userAgent('tailor', 'tools: []'),
      ...userAgent('glazier', ''),
      ...userAgent('farrier', 'disallowedTools: Write, Bash'),
      ...userAgent('piano-tuner', 'tools: Read, Grep, Glob, Reed'),
    },
    main: calls('baker', 'tailor', 'glazier', 'farrier', 'piano-tuner'),
    native: {
      subagents: [
        { agent: 'baker', tools: ['Bash', 'Read'] },
        { agent: 'farrier', tools: expect.not.arrayContaining(['Write']) },
        { agent: 'glazier', tools: expect.arrayContaining(['Write', 'Bash']) },
        { agent: 'piano-tuner', tools: ['Glob', 'Grep', 'Read'] },
        { agent: 'tailor', tools: [] },
      ],
    },
  },
  {
    name: 'model and effort, however they are spelt',
    files: {
      ...userAgent('baker', 'tools: Read\nmodel: Sonnet\neffort: Low'),
      ...userAgent('tailor', 'tools: Read\nmodel: inherit\neffort: "HIGH"'),
      ...userAgent('glazier', 'tools: Read\nmodel: claude-sonnet-4-5-20250929'),
      ...userAgent('farrier', 'tools: Read\nmodel: sonnet[1m]\neffort: lots'),
    },
    main: calls('baker', 'tailor', 'glazier', 'farrier'),
    native: {
      subagents: [
        { agent: 'baker', models: [having('sonnet')], effort: 'low' },
        { agent: 'farrier', models: [having('sonnet')] },
        { agent: 'glazier', models: ['claude-sonnet-4-5-20250929'] },
        { agent: 'tailor', effort: 'high' },
      ],
    },
  },
  {
    name: 'maxTurns, as a number and as a string',
    files: {
      ...NOTE,
      ...userAgent('baker', 'tools: Read\nmaxTurns: "1"'),
      ...userAgent('tailor', 'tools: Read\nmaxTurns: 2'),
    },
    main: calls('baker', 'tailor'),
    subagents: [READ, READ, READ, READ],
    native: { subagents: [{ requests: 1 }, { requests: 2 }] },
  },
  {
    name: 'files as people save them',
    files: {
      '~/.claude/agents/baker.md': `\uFEFF${agent('baker').replaceAll('\n', '\r\n')}`,
      '~/.claude/agents/tailor.md': agent('tailor').replace('Alter', 'Use when: asked.\\n- Example: alter'),
      '~/.claude/agents/glazier.md': agent('glazier').replace(
        'description: ',
        'description: |\n  Such as:\n  - one: thing\n  ',
      ),
      '~/.claude/agents/farrier.md': `${agent('farrier')}\n  $ARGUMENTS {{intent}} \${CLAUDE_PLUGIN_ROOT}\n---\nMore\n\n`,
    },
    main: calls('baker', 'tailor', 'glazier', 'farrier'),
    native: { subagents: ['baker', 'farrier', 'glazier', 'tailor'].map((agent) => ({ agent, tools: ['Read'] })) },
  },
  {
    name: "memory, the user's, the project's and the local one",
    files: {
      ...userAgent('baker', 'tools: Read\nmemory: user'),
      ...projectAgent('tailor', 'tools: Read\nmemory: project'),
      ...userAgent('glazier', 'tools: Read\nmemory: local'),
      '~/.claude/agent-memory/baker/MEMORY.md': 'TEXT_rye',
      '.claude/agent-memory/tailor/MEMORY.md': 'TEXT_tweed',
      '.claude/agent-memory-local/glazier/MEMORY.md': 'TEXT_lead',
    },
    main: calls('baker', 'tailor', 'glazier'),
    native: { subagents: ['TEXT_rye', 'TEXT_lead', 'TEXT_tweed'].map((text) => ({ system: having(text) })) },
  },
  {
    name: "an agent's own hooks and permission mode",
    files: {
      ...NOTE,
      ...userAgent('baker', `tools: Read\nhooks: ${JSON.stringify({ PreToolUse: [logHook('read', 'Read')] })}`),
      ...userAgent('tailor', 'tools: Bash\npermissionMode: acceptEdits'),
      ...userAgent('glazier', 'tools: Bash'),
    },
    args: ['--permission-mode', 'default'],
    main: calls('baker', 'tailor', 'glazier'),
    subagents: [READ, reply('done'), bash('touch one'), reply('done'), bash('touch two')],
    native: {
      hooks: ['read'],
      subagents: [
        { agent: 'baker' },
        { results: [having('ERROR')] },
        { results: [expect.not.stringContaining('ERROR')] },
      ],
    },
  },
  {
    name: 'omitClaudeMd and background',
    files: {
      'CLAUDE.md': 'TEXT_rules',
      ...userAgent('baker', 'tools: Read\nomitClaudeMd: true'),
      ...userAgent('tailor', 'tools: Read\nbackground: "true"'),
    },
    main: calls('baker', 'tailor'),
    native: {
      main: { results: [having('done'), having('background')] },
      subagents: [{ texts: [] }, { texts: ['TEXT_rules'] }],
    },
  },
  {
    name: 'isolation in a worktree, by the file and by the call',
    files: { ...userAgent('baker', 'tools: Bash\nisolation: worktree'), ...projectAgent('tailor', 'tools: Bash') },
    setUp: (w) => shell(w, `${GIT_INIT} && git commit -qm first --allow-empty`),
    main: [callAgent('baker'), callAgent('tailor', { isolation: 'worktree' })],
    subagents: [bash('pwd'), reply('done'), bash('pwd')],
    native: { subagents: ['baker', 'tailor'].map((agent) => ({ agent, results: [having('/worktrees/')] })) },
  },
];
