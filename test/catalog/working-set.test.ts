import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { chooseWorkingSet } from '../../lib/catalog/working-set.ts';

const DAY = 24 * 60 * 60 * 1000;
const NOW = 1000 * DAY;
const item = (name, more = {}) => ({ name, kind: 'skill', chars: () => 200, ...more });
const many = (count, more) => Array.from({ length: count }, (_, n) => item(`other-${n}`, more));
const claims = (items, budget = { claims: 1000, room: 0 }) =>
  Object.fromEntries(
    chooseWorkingSet(items, budget, NOW).flatMap(({ item, claim }) => (claim ? [[item.name, claim]] : [])),
  );
const used = (uses, daysAgo, usesHere = 0) => ({
  use: { uses, usesHere, lastUsed: NOW - daysAgo * DAY, lastUsedHere: NOW - daysAgo * DAY },
});

test('each kind of claim earns a description, and a subject alone earns none', () => {
  const items = [
    ...many(50, { situational: 0.02 }),
    item('daily', { kind: 'agent', ...used(30, 0) }),
    item('debugging', { situational: 0.9 }),
    item('rules', { modelOnly: true }),
    item('ours', { isProjects: true }),
    item('fresh', { change: { at: NOW, batch: 'a' } }),
    item('pin', { pinned: true, chars: () => 9000 }),
  ];
  expect(claims(items)).toEqual({
    daily: 'used',
    debugging: 'situational',
    rules: 'model_only',
    ours: 'project',
    fresh: 'new',
    pin: 'pinned',
  });
});

test('use counts by how often and how lately, and this project first', () => {
  const one = { claims: 200, room: 0 };
  const winner = (a, b) => Object.keys(claims([item('a', a), item('b', b)], one));
  expect(winner(used(2, 1), used(20, 1))).toEqual(['b']);
  expect(winner(used(20, 200), used(3, 1))).toEqual(['b']);
  expect(winner(used(5, 1), used(3, 1, 3))).toEqual(['b']);
});

test.each([
  ['a large plugin that was just installed', { change: { at: NOW, batch: 'plugin' } }],
  ['a project with hundreds of its own', { isProjects: true }],
  ['a collection that only the model can start', { modelOnly: true }],
])('%s does not crowd out the rest', (_, more) => {
  const items = [
    ...many(200, more),
    item('debugging', { situational: 0.6 }),
    item('mine', { change: { at: NOW, batch: 'me' } }),
  ];
  expect(claims(items)).toMatchObject({ debugging: 'situational', mine: 'new' });
});

test("of two that say when to act, the one for the project's stack wins", () => {
  const items = [item('rust', { situational: 0.9, stackFit: -1 }), item('any', { situational: 0.5 })];
  expect(claims(items, { claims: 200, room: 0 })).toEqual({ any: 'situational' });
});

test('it returns every item once, and keeps to the budget but for pins', () => {
  const fields = fc.record(
    {
      size: fc.integer({ min: 1, max: 2000 }),
      pinned: fc.boolean(),
      situational: fc.double({ min: 0, max: 1, noNaN: true }),
      isProjects: fc.boolean(),
      stackFit: fc.double({ min: -1, max: 1, noNaN: true }),
    },
    { requiredKeys: ['size'] },
  );
  const budgets = fc.record({ claims: fc.nat(6000), room: fc.integer({ min: -5000, max: 9000 }) });
  const property = fc.property(fc.array(fields, { maxLength: 60 }), budgets, (all, budget) => {
    const items = all.map((more, n) => item(`${n}`, { ...more, chars: () => more.size }));
    const standings = chooseWorkingSet(items, budget, NOW);
    expect(new Set(standings.map(({ item }) => item))).toEqual(new Set(items));
    expect(standings.filter(({ item, claim }) => item.pinned && claim !== 'pinned')).toEqual([]);
    const chosen = standings.filter(({ claim }) => claim && claim !== 'pinned');
    expect(chosen.reduce((sum, { item }) => sum + item.size, 0)).toBeLessThanOrEqual(
      Math.max(budget.claims, budget.room),
    );
  });
  fc.assert(property, { seed: 19, numRuns: 200 });
});
