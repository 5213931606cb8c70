import { expect, test } from 'bun:test';
import fc from 'fast-check';
import { summarize } from '../../lib/catalog/description.ts';
import { fitLine } from '../../lib/catalog/line.ts';

const LONG = Array.from(
  { length: 8 },
  (_, i) => `Drains tank ${i} and refills it with fresh water from the well.`,
).join(' ');

test.each([
  [`${LONG} Use ONLY when the user types /drain.`, 'ONLY when the user types /drain'],
  [`Do not use for salt water. ${LONG}`, 'Do not use for salt water.'],
  [`${LONG} Never run it while fish are inside. ${LONG} Checks the pump.`, 'Never run it while fish are inside.'],
  [`${LONG} WARNING: empties every tank.`, 'WARNING: empties every tank.'],
  [`${LONG}\n\nDon't use for:\n- ponds\n- lakes`, "Don't use for: ponds; lakes"],
  [`Drains ${'the tank, the sump, '.repeat(20)}but only after the keeper agrees`, 'only after the keeper agrees'],
  [`${LONG.repeat(20)} Not for ponds.`, 'Not for ponds.'],
  [`${LONG} 不要用于生产环境。`, '不要用于生产环境'],
])('case %# keeps its warning, and what it does, in the summary and in a shorter line', (description, warning) => {
  const summary = summarize(description);
  const line = fitLine({ id: 'drain', summary }, 0.9, 130);
  for (const text of [summary, line]) {
    expect(text).toContain(warning);
    expect(text).toContain('Drains');
  }
  expect(line).toStartWith('- drain (0.90): ');
});

test('a description with no warning is cut at the end of a sentence', () => {
  expect(LONG).toStartWith(summarize(LONG));
  expect(summarize(LONG)).toEndWith('well.');
});

test('a summary and a line never pass their length', () => {
  const parts = fc.constantFrom('Not for ponds.', 'only when asked,', LONG, 'Drains', '\n- ', 'x'.repeat(300), '。');
  const property = fc.property(fc.array(parts), fc.integer({ min: 20, max: 250 }), (all, max) => {
    const summary = summarize(all.join(' '));
    expect(summary.length).toBeLessThanOrEqual(200);
    expect(fitLine({ id: 'drain', summary }, 1, max).length).toBeLessThanOrEqual(max);
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});
