import { expect, test } from 'bun:test';
import { ask } from '../support/client.ts';
import { callAgent } from '../support/mock-api.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

test('the namesake that the user prefers is offered, and runs under the id that tidy gives', async () => {
  const w = world();
  w.agent('alpha/rev', 'Reviews Rust code for unsafe blocks', 'tools: Read', 'BODY_alpha');
  w.agent('beta/rev', 'LISTED_beta', '', 'BODY_beta');
  await w.install('--yes');
  const [{ id, kept }] = (await w.json('tidy --prefer alpha --yes')).disabled;
  expect(id).toBe('rev');

  const { first, subagents } = await ask(w, 'hello', { main: [callAgent(kept), callAgent(id)] });
  expect(first.raw).toContain(kept);
  expect(first.raw).not.toContain('LISTED_beta');
  expect(subagents.map(({ system }) => /BODY_\w+/.exec(system)?.[0])).toEqual(['BODY_alpha', 'BODY_beta']);
  expect(subagents[0].tools).toEqual(['Read']);
  expect((await w.json('stats')).usage).toContainEqual({ id: kept, suggested: 0, used: 1 });
});
