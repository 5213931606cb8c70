import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { findHook, withHook, withoutHook } from '../../lib/clients/codex/setup/hooks-file.ts';
import { parseJson } from '../../lib/platform/json.ts';

const COMMAND = `'/a $& "b"/bun' hook.js`;
const theirs = (command) => ({ hooks: [{ type: 'command', command }] });
const undo = (text) => withoutHook(text, findHook(text));
const commands = (text) =>
  parseJson(text.trim()).hooks.UserPromptSubmit.flatMap(({ hooks }) => hooks.map(({ command }) => command));

test('in any layout our hook goes last, and taking it out gives back every byte', () => {
  const groups = fc.array(fc.string().map(theirs), { maxLength: 3 });
  const events = fc.record({ Stop: groups, UserPromptSubmit: groups, SessionStart: groups }, { requiredKeys: [] });
  const file = fc.record({ description: fc.string(), hooks: events }, { requiredKeys: [] });
  const layout = fc.record({
    indent: fc.constantFrom(1, 2, '\t'),
    start: fc.constantFrom('', '\ufeff', '// mine\n'),
    lineEnd: fc.constantFrom('\n', '\r\n', ' // why\n'),
  });
  fc.assert(
    fc.property(file, layout, (value, { indent, start, lineEnd }) => {
      const text = `${start}${JSON.stringify(value, null, indent).replaceAll('\n', lineEnd)}\n`;
      const added = withHook(text, COMMAND);
      const before = (value.hooks?.UserPromptSubmit ?? []).map(({ hooks }) => hooks[0].command);
      expect(commands(added)).toEqual([...before, COMMAND]);
      expect(withHook(added, COMMAND)).toBe(added);
      expect(undo(added)).toBe(text);
      expect(undo(withHook(added, 'another command'))).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each(['', '\n', '{}', '{"hooks":{}}', '{"hooks":{"UserPromptSubmit":[]}}', '{"hooks":{"Stop":[],},}'])(
  '%j is given back too',
  (text) => {
    expect(commands(withHook(text, COMMAND))).toEqual([COMMAND]);
    expect(undo(withHook(text, COMMAND))).toBe(text);
  },
);

test('after the user has added hooks and laid the file out anew, only ours goes', () => {
  for (const place of [
    (groups) => groups.push(theirs('late')),
    (groups) => groups[1].hooks.push(...theirs('late').hooks),
  ]) {
    const value = JSON.parse(withHook(JSON.stringify({ hooks: { UserPromptSubmit: [theirs('early')] } }), COMMAND));
    place(value.hooks.UserPromptSubmit);
    expect(commands(undo(JSON.stringify(value, null, 2)))).toEqual(['early', 'late']);
  }
});

test.each(['{"hooks": ', '[]', '{"hooks": []}', '{"hooks": {"UserPromptSubmit": {}}}'])('%j is refused', (text) => {
  expect(() => withHook(text, COMMAND)).toThrow(/not valid JSON|does not have the form/);
});
