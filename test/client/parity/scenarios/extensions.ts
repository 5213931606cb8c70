// Agents together with the client's other features: teams, MCP servers, other mods, and no mod at all.
import { expect } from 'bun:test';
import { callAgent, useTool } from '../../../support/mock-api.ts';
import { callSkill, calls, projectAgent, ran, type Scenario, skill, userAgent } from '../scenario.ts';

const TWO = { ...userAgent('baker'), ...projectAgent('tailor') };
const OTHER = '~/.claude/skills/other';

/** An MCP server with one tool, `weigh`. */
const SCALES = `
for await (const line of console) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'scales', version: '1' } },
    'tools/list': { tools: [{ name: 'weigh', description: 'Weighs', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: '500 g' }] },
  }[method];
  if (id === undefined) continue;
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: method } }) }));
}`;
const SERVERS = { scales: { command: process.execPath, args: ['scales.js'] } };
const WEIGH = useTool('mcp__scales__weigh', {});

export const EXTENSIONS: Scenario[] = [
  {
    name: "an agent's own MCP server",
    files: {
      ...TWO,
      'scales.js': SCALES,
      ...userAgent('glazier', `tools: mcp__scales__weigh\nmcpServers: ${JSON.stringify([SERVERS])}`),
    },
    args: ['--allowedTools', 'mcp__scales'],
    main: calls('glazier'),
    subagents: [WEIGH],
    native: { subagents: [{ agent: 'glazier', results: ['500 g'] }] },
  },
  {
    name: "an agent is granted all the tools of the conversation's MCP server",
    files: { 'scales.js': SCALES, ...userAgent('glazier', 'tools: Read, mcp__scales__*') },
    args: [
      '--allowedTools',
      'mcp__scales',
      '--mcp-config',
      JSON.stringify({ mcpServers: SERVERS }),
      '--strict-mcp-config',
    ],
    main: calls('glazier'),
    subagents: [WEIGH],
    native: { subagents: [{ tools: ['Read', 'mcp__scales__weigh'], results: ['500 g'] }] },
    offers: { glazier: true },
  },
  {
    name: 'a named agent, with agent teams switched on',
    files: TWO,
    env: { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1' },
    main: [callAgent('baker', { name: 'bob' })],
    native: { subagents: ran('baker') },
  },
  {
    name: 'the environment sets the model of subagents',
    files: { ...TWO, ...userAgent('glazier', 'tools: Read\nmodel: inherit') },
    env: { CLAUDE_CODE_SUBAGENT_MODEL: 'haiku' },
    main: calls('baker', 'glazier'),
    native: { subagents: ['haiku', 'opus'].map((family) => ({ models: [expect.stringContaining(family)] })) },
  },
  {
    name: 'another mod starts an agent',
    files: {
      ...TWO,
      [`${OTHER}/.claude-plugin/plugin.json`]: { name: 'other' },
      [`${OTHER}/hooks/hooks.json`]: { modules: ['./register.ts'] },
      [`${OTHER}/hooks/register.ts`]: `export function register(on) {
        on('tool.call', { tool: 'Read' }, async ($) => {
          const { agentId, deny } = await $.agent.spawn({ subagentType: 'baker', prompt: 'TEXT_task', description: 'A task' });
          while (agentId && (await $.agent.list()).some(({ status }) => /pending|running/.test(status))) await $.clock.sleep(50);
          return { deny: deny ?? 'Started' };
        });
      }`,
    },
    main: [useTool('Read', { file_path: 'note.txt' })],
    native: { subagents: ran('baker') },
    alsoManaged: true,
  },
  {
    name: 'a skill from --plugin-dir, which the registry cannot see, forks into an agent',
    files: {
      ...TWO,
      '../extra/.claude-plugin/plugin.json': { name: 'extra' },
      '../extra/skills/pickling/SKILL.md': skill('pickling', 'context: fork\nagent: baker'),
    },
    args: ['--plugin-dir', '../extra', '--allowedTools', 'Skill'],
    main: [callSkill('extra:pickling')],
    native: { subagents: [{ agent: 'baker', tools: ['Read'] }] },
  },
  {
    name: 'with no mod, an agent that searches',
    files: { ...userAgent('baker', 'tools: Read, Grep, Glob'), 'note.txt': 'Rye' },
    withoutMod: true,
    main: calls('baker'),
    subagents: [useTool('Grep', { pattern: 'Rye' })],
    native: { subagents: [{ results: [expect.stringContaining('note.txt')] }] },
    unhidden: 'no mod',
  },
];
