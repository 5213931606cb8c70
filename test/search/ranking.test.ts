import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { readAgents } from '../../scripts/train/data.ts';
import { AGENTS, agent, CHATTER, registry, TASKS } from './fixture.ts';

const dozen = registry(AGENTS);
const numbered = (count, make) => Array.from({ length: count }, (_, i) => make(i));

describe('a dozen short agents', () => {
  test.each(TASKS)('"%s" suggests %s first', (prompt, name) => {
    expect(dozen.hook(prompt)[0]).toBe(name);
  });

  test.each(CHATTER)('"%s" suggests nothing', (prompt) => {
    expect(dozen.hook(prompt)).toEqual([]);
  });
});

describe('the size of the registry', () => {
  test.each(AGENTS)('$name alone answers its tasks and no chatter', (only) => {
    const { hook } = registry([only]);
    const tasks = TASKS.filter(([, name]) => name === only.name).map(([prompt]) => prompt);
    expect([...tasks, ...CHATTER].filter((prompt) => hook(prompt).length > 0)).toEqual(tasks);
  });

  test('a hundred copies of every agent leave a clear task suggested, once', () => {
    const { hook } = registry(numbered(1200, (i) => AGENTS[i % AGENTS.length]));
    expect(hook(TASKS[0][0])).toEqual(['terraform-engineer']);
    expect(CHATTER.flatMap(hook)).toEqual([]);
  });

  test('a registry of nothing but twins still suggests one', () => {
    const { hook } = registry(numbered(5, (i) => ({ ...AGENTS[0], name: `terraform-${'abdef'[i]}` })));
    expect(hook(TASKS[0][0])).toHaveLength(1);
  });

  test('a word that more agents use than a shortlist reads still lists them all, the strongest first', () => {
    const agents = numbered(9000, (i) => agent(`helper-${i}`, 'Helps.', 'Mind the kerning.'));
    const { rank } = registry([...agents, agent('typographer', 'Fixes kerning.', 'Mind the kerning.')]);
    const hits = rank('kerning');
    expect(new Set(hits.map(({ doc }) => doc)).size).toBe(agents.length + 1);
    expect(hits[0].doc).toBe(agents.length);
    expect(rank('kerning', { limit: 9 })).toEqual(hits.slice(0, 9));
  });

  test('an empty registry has no hits', () => {
    expect(registry([]).rank('terraform')).toEqual([]);
  });
});

describe('scores', () => {
  test.each([...TASKS.map(([prompt]) => prompt), 'ask the debugger to review the terraform tests'])(
    'for "%s" fall from at most 1 and do not depend on the limit',
    (prompt) => {
      const hits = dozen.rank(prompt);
      const scores = hits.map(({ score }) => score);
      expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      expect(scores.every((score) => score >= 0 && score <= 1)).toBe(true);
      for (const limit of [0, 1, 2, 500]) expect(dozen.rank(prompt, { limit })).toEqual(hits.slice(0, limit));
    },
  );

  test('a keyword lists an agent that has it only in its body', () => {
    expect(registry([agent('designer', 'Designs pages.', 'Mind the kerning.')]).search('kerning')).toEqual([
      'designer',
    ]);
  });

  test('two words side by side beat the same words apart', () => {
    const { search } = registry([
      agent('one', 'Covers quarry bells, slate maps.'),
      agent('two', 'Covers quarry maps, slate bells.'),
    ]);
    expect(search('quarry maps')[0]).toBe('two');
    expect(search('quarry bells')[0]).toBe('one');
  });
});

describe('near-duplicates', () => {
  test('take one line, whether they share a name or a description', () => {
    const { hook } = registry([
      ...AGENTS,
      agent('Terraform Engineer', 'Terraform modules and remote state for teams.'),
      { ...AGENTS[0], name: 'cloud-terraform-engineer' },
      agent('terraform-state-keeper', 'Looks after Terraform remote state, locking and modules.'),
    ]);
    const lines = hook(TASKS[0][0]);
    expect(lines).toContain('terraform-state-keeper');
    expect(lines).not.toEqual(expect.arrayContaining(['terraform-engineer', 'Terraform Engineer']));
    expect(lines).not.toEqual(expect.arrayContaining(['terraform-engineer', 'cloud-terraform-engineer']));
  });
});

test('the starter agents tell a security review from a fault at login', () => {
  const { hook } = registry(readAgents(join(import.meta.dir, '../../agents/starter')));
  expect(hook('review my login code for security holes')[0]).toBe('security-auditor');
  expect(hook('the page is blank after login')[0]).toBe('debugger');
  expect(CHATTER.flatMap(hook)).toEqual([]);
});
