// What a request costs, and which descriptions the user's choices keep in it.
import { expect, test } from 'bun:test';
import { ask, converse, trustProject } from '../support/client.ts';
import { addFiller, addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { callAgent, SEARCH_TOOL } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { addProcedures, describedIn, isNamed, offeredIn, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();

testBothWays('a fitting prompt gets one suggestion, first or later, and chatter gets none', async (way) => {
  const w = world();
  addSpecialists(w);
  await install(w);
  expect(offeredIn((await ask(w, TERRAFORM_PROMPT, way(w))).first.text)).toEqual(['terraform-engineer']);
  const talk = async (say) => {
    expect((await say('yes please go ahead and do that'))[0].raw).not.toMatch(/may fit|Agent Registry|hook additional/);
    expect(offeredIn((await say(TERRAFORM_PROMPT))[0].text)).toEqual(['terraform-engineer']);
  };
  await converse(w, talk, way(w));
});

test('300 agents and 150 skills cost at most 15% with every name visible, 2% with no budgets, and stats agrees', async () => {
  const w = world();
  const bare = (await ask(w, 'hello')).first.bytes;
  const names = [...addManyAgents(w, 300), ...addProcedures(w, 150)];
  const native = (await ask(w, 'hello')).first.bytes - bare;
  await install(w);
  const { first } = await ask(w, 'hello');
  expect(names.filter((name) => !isNamed(first, name))).toEqual([]);
  expect(first.bytes - bare).toBeLessThanOrEqual(native * 0.15);
  const stats = await w.json('stats');
  expect(Math.abs(stats.listing.bytes / native - 1)).toBeLessThan(0.05);
  expect(Math.abs(stats.net_saving.bytes / (native - (first.bytes - bare)) - 1)).toBeLessThan(0.05);

  for (const budget of ['catalog', 'description']) await w.json(`config set ${budget}_budget 0`);
  const lean = (await ask(w, 'Have the kafka-debugger find out why our kafka consumers stall')).first;
  expect(offeredIn(lean.text)).toContain('kafka-debugger');
  expect(lean.bytes - bare).toBeLessThanOrEqual(native * 0.02);
});

testBothWays('built-in, pinned and unregistered agents stay listed', async (way) => {
  const w = world();
  addFiller(w, 'agent');
  for (const name of ['lazy', 'favourite', 'outsider']) w.agent(name, `LISTED_${name}`);
  w.write('import/brought.md', agentFile('brought', 'LISTED_brought'));
  await install(w);
  for (const line of ['init --from import --yes', 'remove outsider', 'pin favourite brought']) await w.json(line);
  await w.json('config set description_budget 0');
  const { first } = await ask(w, 'hello', way(w));
  expect(describedIn(first)).toEqual(['brought', 'favourite', 'outsider']);
  expect(first.text).toContain('- Explore: ');

  await w.json('unpin favourite brought');
  expect(describedIn((await ask(w, 'hello', way(w))).first)).toEqual(['outsider']);
  const off = (await ask(w, 'hello', { ...way(w), env: { AGENT_REGISTRY_DISABLE: '1' } })).first;
  expect([describedIn(off), off.tools.includes(SEARCH_TOOL)]).toEqual([['favourite', 'lazy', 'outsider'], false]);
});

test('a project-level install hides, suggests and runs the agents of the project', async () => {
  const w = world();
  trustProject(w);
  w.write(
    '.claude/agents/terraform-engineer.md',
    agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking', 'tools: Read'),
  );
  addManyAgents(w, 100, '.claude/agents');
  await w.install('--project', '--yes');
  expect(w.exists('~/.claude/skills')).toBe(false);
  const { first, subagents } = await ask(w, TERRAFORM_PROMPT, { main: [callAgent('terraform-engineer')] });
  expect(offeredIn(first.text)).toEqual(['terraform-engineer']);
  expect(first.text.match(/calls for an experienced/g).length).toBeLessThan(25);
  expect(subagents[0].tools).toEqual(['Read']);
});
