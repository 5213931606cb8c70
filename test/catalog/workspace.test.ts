import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { AGENT_FILE_NAMES, joinWorkspace, splitWorkspace } from '../../lib/catalog/workspace.ts';
import { markdown, read } from './read.ts';

function workspace(files, key = 'crew/harbour.v2.md') {
  const text = joinWorkspace(Object.entries(files).map(([name, text]) => ({ name, text })));
  return read(text, key, { format: 'workspace' });
}

test('private and unrelated files are left out, and order does not matter', () => {
  const files = [...AGENT_FILE_NAMES, 'BOOT.md'].map((name) => ({ name, text: `In ${name}` }));
  expect(joinWorkspace(files)).not.toMatch(/USER|MEMORY|BOOT/);
  expect(joinWorkspace(files.toReversed())).toBe(joinWorkspace(files));
});

test('splitting undoes joining, even for text that looks like a boundary', () => {
  const scrap = fc.constantFrom('\n', '\\', '<!-- file: TOOLS.md -->', '<!-- file: USER.md -->\n', 'tide', '$&');
  const text = fc.array(scrap).map((scraps) => scraps.join(''));
  const property = fc.property(text, text, (agents, soul) => {
    const files = [
      { name: 'AGENTS.md', text: agents },
      { name: 'SOUL.md', text: soul },
    ];
    expect(splitWorkspace(joinWorkspace(files))).toEqual(files);
  });
  fc.assert(property, { seed: 7 });
});

test('the folder names it, and its identity and soul describe it', () => {
  const agent = workspace({
    'IDENTITY.md': '# Identity\n\n- **Name:** Skipper\n- **Creature:**\n  _harbour pilot_\n- **Vibe:**\n  _(pick one)_',
    'SOUL.md': '# Soul\n\nYou guide ships past sandbanks.\n\nBe brief.',
    'TOOLS.md': 'The tide table is in tides.csv.',
  });
  expect(agent).toMatchObject({ name: 'harbour.v2', label: 'Skipper' });
  expect(agent.summary).toBe('harbour pilot. You guide ships past sandbanks.');
  expect(agent.body).toMatch(/Be brief[\s\S]*Skipper[\s\S]*tides\.csv\.$/);
});

test('an unedited template describes nothing', () => {
  const soul = '# Soul\n\n_You are not a chatbot._';
  expect(workspace({ 'SOUL.md': soul, 'AGENTS.md': 'Book berths.' }).summary).toBe('Book berths.');
  expect(workspace({ 'SOUL.md': soul }).summary).toBe('harbour.v2');
});

test('front matter gives a description, metadata and limits, and leaves the prompt', () => {
  const agent = workspace({ 'SOUL.md': markdown('description: Pilots ships\ntier: L3\ntools: Read', 'Steer.') });
  expect(agent).toMatchObject({ summary: 'Pilots ships', body: 'Steer.', metadata: { tier: 'L3' } });
  expect(agent.run).toEqual({ tools: ['Read'] });
});
