import { expect, test } from 'bun:test';
import { detectFormat } from '../../lib/clients/detect.ts';
import { LIMITS } from '../../lib/platform/limits.ts';
import { markdown, parse } from './read.ts';

const detect = (path, text = markdown('name: a')) => detectFormat(path, Buffer.from(text));

test.each([
  ['.github/agents/a.md', 'copilot'],
  ['/srv/repo/.opencode/agent/team/a.md', 'opencode'],
  ['.config/opencode/agents/a.md', 'opencode'],
  ['C:\\repo\\.gemini\\agents\\a.md', 'gemini'],
  ['.cursor/agents/a.md', 'cursor'],
  ['.kiro/agents/a.md', 'kiro'],
  ['.codex/agents/a.toml', 'codex'],
  ['roles/a.TOML', 'codex'],
  ['roles/a.json', 'kiro'],
  ['old/a.chatmode.md', 'copilot'],
  ['.cursor/agents/repo/.claude/agents/a.md', 'claude'],
  ['my.github/agents/a.md', 'claude'],
  ['a.md', 'claude'],
])('%s is %s', (path, format) => {
  expect(detect(path)).toBe(format);
});

test.each([
  ['tools: [search/codebase]', 'copilot'],
  ['tools: read, edit', 'copilot'],
  ['handoffs: []', 'copilot'],
  ['target: vscode', 'copilot'],
  ['mcp-servers: {}', 'copilot'],
  ['model: GPT-5', 'copilot'],
  ['model: Claude Sonnet 4.5', 'copilot'],
  ['', 'claude'],
  ['mcpServers: [x]', 'claude'],
  ['model: claude-sonnet-4-5', 'claude'],
  ['tools: Read, Bash(ls src/*), mcp__git__log', 'claude'],
  ['tier: L2\nmodel: gpt-5', 'claude'],
  ['call_sign: OWL\ntools: [read]', 'claude'],
])('a.agent.md with %j is %s', (lines, format) => {
  expect(detect('a.agent.md', markdown(`name: Owl\n${lines}`))).toBe(format);
});

test.each([
  ['permissions:\n  - {action: edit, resource: "*", effect: deny}', 'opencode'],
  ['permission:\n  edit: deny', 'opencode'],
  ['tools:\n  write: false', 'opencode'],
  ['mode: subagent\ndisable: true', 'opencode'],
  ['mode: subagent', 'claude'],
  ['readonly: true', 'cursor'],
  ['tools: [read]\npermissions: [{capability: shell, effect: deny}]', 'kiro'],
  ['mode: subagent\ntools: Read', 'claude'],
  ['permissions: [view reports]', 'claude'],
])('a loose a.md with %j is %s', (lines, format) => {
  expect(detect('a.md', markdown(`description: Hoots\n${lines}`))).toBe(format);
});

test.each([
  ['package.json', '{"name": "shop", "description": "A shop", "scripts": {"prompt": "node ask.js"}}'],
  ['tsconfig.json', '{ // strict\n "compilerOptions": {}, }'],
  ['cases.json', '[{"name": "one", "prompt": "Hello"}]'],
  ['case.json', '{"prompt": "Hello", "answer": "Hi"}'],
  ['package-lock.json', ' '.repeat(LIMITS.fileBytes + 1)],
  ['Cargo.toml', '[package]\nname = "shop"\ndescription = "A shop"'],
  ['config.toml', 'developer_instructions = "Be brief."'],
  ['empty.toml', ''],
])('%s is a bystander', (path, text) => {
  expect(parse(text, path, { format: detect(path, text) })).toMatchObject({ ok: false, bystander: true });
});
