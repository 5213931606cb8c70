import { describe, expect, test } from 'bun:test';
import { markdown, parse, read } from './read.ts';

const READING = ['Read', 'Grep', 'Glob'];

/** An agent with every tool and the given further fields, in each format. */
const header = (fields) => Object.entries(fields).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
const asMarkdown = (fields) => markdown(['description: Use when: bees swarm', ...header(fields)].join('\n'));
const FILES = {
  copilot: asMarkdown,
  opencode: asMarkdown,
  gemini: asMarkdown,
  cursor: asMarkdown,
  kiro: (fields) => asMarkdown({ tools: ['*'], ...fields }),
  workspace: (fields) => `<!-- file: SOUL.md -->\n${asMarkdown(fields)}`,
  codex: (fields) =>
    ['name: "a"', 'developer_instructions: "Tend."', ...header(fields)].join('\n').replaceAll(': ', ' = '),
};

describe.each(Object.entries(FILES))('%s', (format, file) => {
  const agentWith = (fields) => read(file(fields), 'a.md', { format });

  test('an agent that restricts nothing has every tool', () => {
    expect(agentWith({ disabled: false, enabled: true, temperature: 1 })).toMatchObject({ run: {}, warnings: [] });
    expect(agentWith({}).run.tools).toBeUndefined();
  });

  test.each([{ denied_tools: ['shell'] }, { sandbox: 'strict' }, { tool_policy: 'safe' }, { permisions: 'none' }])(
    'with the unknown restriction %j it may only read, and says so',
    (fields) => {
      expect(agentWith(fields)).toMatchObject({
        run: { tools: READING },
        warnings: [expect.stringContaining('may only read')],
      });
    },
  );

  test.each([{ readonly: true }, { read_only: true }, { permissionMode: 'plan' }])('%j changes no file', (fields) => {
    expect(agentWith(fields).run.tools).toEqual([...READING, 'WebFetch', 'WebSearch', 'TodoWrite']);
  });

  test.each([{ disabled: true }, { disable: true }, { enabled: false }, { disabled: 'for now' }])(
    '%j is left out',
    (fields) => {
      expect(parse(file(fields), 'a.md', { format })).toMatchObject({ ok: false, switchedOff: true });
    },
  );
});
