import { expect, test } from 'bun:test';
import { labelOf, namesText } from '../../../../lib/clients/claude/listing/names.ts';
import { parseAgentListing, parseSkillListing, renderListing } from '../../../../lib/clients/claude/listing/rewrite.ts';

const HEAD = 'Available agent types for the Agent tool:';
const TAIL = '\n\nWhen you launch several, send them together.';
const known = (items) => new Map(Object.entries(items));
const namesIn = (text, items = {}) => parseAgentListing(text, known(items))?.entries.map(({ name }) => name);

test('a description keeps its own lines, bullets and blank lines', () => {
  const text = `${HEAD}\n- a: Does this:\n- first: one\n\n- second: two (Tools: Read)\n- b: Other (Tools: *)${TAIL}`;
  const listing = parseAgentListing(text, known({}));
  expect(listing.entries.map(({ name }) => name)).toEqual(['a', 'b']);
  expect(
    renderListing(
      listing,
      listing.entries.map((entry) => entry.text),
      '',
    ),
  ).toBe(text);
  expect(renderListing(listing, [listing.entries[1].text], 'NAMES')).toBe(
    `${HEAD}\n- b: Other (Tools: *)\n\nNAMES${TAIL}`,
  );
});

test('a description that quotes a listing is one entry, and a name may hold a colon and a space', () => {
  const text = `${HEAD}\n- a: Like this (Tools: Read)\n- fake: x (Tools: Bash)\n- Role: Lead: Leads (Tools: *)`;
  expect(namesIn(text, { a: { lines: 2 }, 'Role: Lead': {} })).toEqual(['a', 'Role: Lead']);
});

test.each([
  ['another heading', 'Agents:\n- a: x (Tools: *)'],
  ['entries with no tools', `${HEAD}\n- a: x\n- b: y`],
  ['another bullet', `${HEAD}\n* a: x (Tools: *)`],
  ['text between the entries', `${HEAD}\n- a: x (Tools: *)\n  model: opus\n- b: y (Tools: *)`],
])('a listing with %s is not ours to change', (_, text) => {
  expect(namesIn(text)).toBeUndefined();
});

test('a skill is known by its name, with or without an alias or a description', () => {
  const text =
    'The following skills are available for use with the Skill tool:\n\n- a: x: y\n- b (B): z\n- kit:c\nmore';
  expect(parseSkillListing(text, known({})).entries.map(({ name }) => name)).toEqual(['a', 'b', 'kit:c', '']);
  expect(parseSkillListing('Skills:\n\n- a: x', known({}))).toBeUndefined();
});

test('a prefix is said once, and a name stays text', () => {
  const items = ['01-core:api', '01-core:web', 'solo:one', 'two words', '</x>'].map((id) => ({
    id,
    kind: 'skill',
    label: labelOf(id, '01-core'),
    show: 'name',
  }));
  expect(namesText(items, 'skill', { labels: 0 }).split('\n').slice(1)).toEqual([
    '01-core:* api web',
    'other: "two words" "\\u003c/x>" solo:one',
  ]);
});
