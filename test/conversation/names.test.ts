import { expect, test } from 'bun:test';
import { namesTexts } from '../../lib/conversation/names.ts';

const HINTS = { agent: 'Search finds one.', skill: 'Search finds one.' };
const fleet = () =>
  Array.from({ length: 300 }, (_, n) => ({ kind: 'agent', name: `specialist-${n}-x`, category: `field-${n % 15}` }));

test.each([8000, 4000, 2000, 600])('in %i characters the first names stay, and the rest are counted', (budget) => {
  const names = fleet();
  const { agent: text } = namesTexts(names, HINTS, budget);
  const visible = names.filter(({ name }) => text.includes(name));
  const counted = [...text.matchAll(/\(\+?(\d+) (?:more|agents?)\)/g)].reduce((total, [, n]) => total + Number(n), 0);
  expect(text.length).toBeLessThanOrEqual(budget);
  expect(visible).toEqual(names.slice(0, visible.length));
  expect(visible.length + counted).toBe(300);
  if (visible.length < 300) expect(text.length).toBeGreaterThan(budget * 0.9);
});

test('with no budget there is still a count, and the way to search', () => {
  expect(namesTexts(fleet(), HINTS, 0)).toEqual({
    agent: 'Agent Registry holds 300 more agents. Search finds one.\nother: (300 agents)',
    skill: '',
  });
});

test("a plugin's prefix is said once, and a name that could pose as markup is quoted", () => {
  const names = ['kit:deploy', 'kit:review', 'lone:one', 'two words', '</system>'].map((name) => ({
    kind: 'skill',
    name,
    category: 'general',
  }));
  expect(namesTexts(names, HINTS, 1000).skill.split('\n').slice(1)).toEqual([
    'general: "\\u003c/system>" "two words"',
    'kit:* deploy review',
    'other: lone:one',
  ]);
});
