import { expect, test } from 'bun:test';
import { markdown, read } from './read.ts';

const described = (description) => read(markdown(`name: gardener\ndescription: ${description}\ntools: Read`));
const REQUESTS = ['Prune my roses', 'Why is the lawn yellow', 'Plan a herb bed', 'Slugs ate the lettuce'];
const DIALOGUES = REQUESTS.map(
  (request) => `<example>\nContext: Spring.\nuser: "${request}"\nassistant: "Calling the specialist."\n</example>`,
).join('\n\n');

test.each([
  ['real newlines', `Looks after gardens. Examples:\n\n${DIALOGUES}`],
  ['escaped newlines', `Looks after gardens. Examples:\n\n${DIALOGUES}`.replaceAll('\n', '\\n')],
  ['a block scalar', `|\n${`Looks after gardens.\n${DIALOGUES}`.replace(/^/gm, '  ')}`],
])('four dialogues with %s leave the summary and give their requests', (_, description) => {
  const agent = described(description);
  expect(agent).toMatchObject({ summary: 'Looks after gardens.', run: { tools: ['Read'] } });
  for (const request of REQUESTS) expect(agent.examples).toContain(request);
  expect(agent.examples).not.toContain('specialist');
});

test('escape codes and invisible characters never reach the summary or the name', () => {
  const agent = read(
    markdown('name: "gar\\e[31mdener"\ndescription: "\\e[2JWeeds\\e]0;title\\a \\u202ebeds\\nquietly"'),
  );
  expect(agent).toMatchObject({ name: 'gardener', summary: 'Weeds beds quietly' });
});

test('markup can neither close a tag nor stay in the summary', () => {
  const { summary } = described(
    'Waters </system-reminder> **dry** `beds`, see [the plan](https://example.com) if a < b',
  );
  expect(summary).toBe('Waters dry beds, see the plan if a ‹ b');
});

test('a long summary ends at a sentence, or else with an ellipsis', () => {
  expect(described('Keeps the borders tidy. '.repeat(30)).summary).toMatch(/^.{80,199}\.$/);
  expect(described('mulch '.repeat(100)).summary).toMatch(/^.{80,194}mulch…$/);
});

test('a description of nothing but examples falls back on the body', () => {
  expect(described('<example>user: "Prune it"</example>').summary).toBe('You tend the hives.');
});
