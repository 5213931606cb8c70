import { expect, test } from 'bun:test';
import { isRebuilding } from '../../../lib/store/index/background.ts';
import { indexWithoutWaiting } from '../../../lib/store/index/current.ts';
import { savedIndex } from '../../../lib/store/index/registry-index.ts';
import { addSpecialists } from '../../support/fleet.ts';
import { until } from '../../support/until.ts';
import { ROOT, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const countNow = async (w) => (await indexWithoutWaiting(w.context())).index?.count();

async function registered() {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  return w;
}

async function untilRebuilt(w, count) {
  await until('the index is rebuilt', () => savedIndex(w.context())?.count() === count && !isRebuilding(w.context()));
}

test('a small change is applied at once', async () => {
  const w = await registered();
  w.agent('tuner');
  expect(await countNow(w)).toBe(6);
});

test('a large change is left to the background, and until then the last index serves, or none', async () => {
  const w = await registered();
  for (let n = 0; n < 1100; n++) w.agent(`more/filler${n}`);
  expect(await countNow(w)).toBe(5);
  await untilRebuilt(w, 1105);

  w.delete('~/.claude/agent-registry/cache');
  const { systemMessage } = await w.hook('session_start', { source: 'startup' });
  expect(systemMessage).toContain('in the background, and hides nothing yet');
  await untilRebuilt(w, 1105);
  expect(await countNow(w)).toBe(1105);
});

test('while another process holds the lock the last index serves, and the change follows', async () => {
  const w = await registered();
  const script = `import { withLock } from '${ROOT}/lib/platform/lock.ts';
    withLock({ config: process.argv[1] }, () => { console.log('held'); require('node:fs').readFileSync(0); });`;
  const holder = Bun.spawn([process.execPath, '-e', script, w.at('~/.claude')], { env: w.env, stdin: 'pipe' });
  await holder.stdout.getReader().read();
  w.agent('tuner');
  expect(await countNow(w)).toBe(5);
  await holder.stdin.end();
  await untilRebuilt(w, 6);
  expect(await countNow(w)).toBe(6);
});
