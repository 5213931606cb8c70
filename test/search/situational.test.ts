import { expect, test } from 'bun:test';
import { saysWhenToAct } from '../../lib/search/situational/situational.ts';
import { fit } from '../../scripts/situational/fit.ts';

// These guard the shipped weights. Some are close to training examples, so they are no measure of accuracy.
test.each([
  ['ledger-rules', 'ALWAYS use before editing anything that touches money'],
  ['gate', 'MUST BE USED before any commit'],
  ['sleuth', 'Use on any failing test or bug, before you try a fix.'],
  ['receipts', 'Run this before you say that the work is complete.'],
])('%s says when to act', (name, description) => {
  expect(saysWhenToAct(name, description)).toBeGreaterThan(0.5);
});

test.each([
  ['elm-pro', 'Expert in Elm and its architecture. Use PROACTIVELY for Elm development.'],
  ['ansible', 'Writes Ansible roles and inventories. Use when provisioning servers.'],
  ['constructor', 'Knows valueOf, toString and __proto__ in JavaScript.'],
  ['empty', ''],
])('%s does not', (name, description) => {
  expect(saysWhenToAct(name, description)).toBeLessThan(0.25);
});

test("a plugin's prefix changes nothing", () => {
  expect(saysWhenToAct('code-review:charts', 'Draws charts.')).toBe(saysWhenToAct('charts', 'Draws charts.'));
});

test("training learns what authors share, and no single author's words", () => {
  const model = fit(
    ['ann', 'bob', 'cyd'].flatMap((source) => [
      { source, grade: 3, name: source, description: `Use before ${source}` },
      { source, grade: 0, name: source, description: `Knows about ${source}` },
    ]),
  );
  expect(saysWhenToAct('dee', 'Use before dee', model)).toBeGreaterThan(0.8);
  expect(saysWhenToAct('dee', 'Knows about dee', model)).toBeLessThan(0.2);
  expect(Object.keys(model.weights).filter((feature) => /ann|bob|cyd/.test(feature))).toEqual([]);
});
