import { expect, test } from 'bun:test';
import { ask, converse, trustProject } from '../support/client.ts';
import { addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();
const LINE = /- terraform-engineer \(\d\.\d\d\): /g;
const CATALOGUE = /Agent Registry holds/g;

test('the first request carries our line for a fitting prompt, and none for chatter', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  expect((await ask(w, TERRAFORM_PROMPT)).first.raw.match(LINE)).toHaveLength(1);
  const { first } = await ask(w, 'yes please go ahead and do that');
  expect(first.raw).not.toContain('Installed agents that may fit');
  expect(first.raw).not.toContain('remote state and locking');
});

test('300 agents cost at most a tenth of their listing, a fiftieth with no catalogue, and stats agrees', async () => {
  const w = world();
  const prompt = 'Have the kafka-debugger find out why our kafka consumers stall';
  const bare = (await ask(w, prompt)).first.bytes;
  const names = addManyAgents(w, 300);
  const native = (await ask(w, prompt)).first.bytes - bare;
  await w.install('--yes');

  const { first } = await ask(w, prompt);
  expect(first.raw).toContain('- kafka-debugger (');
  expect(names.filter((name) => !first.raw.includes(name))).toEqual([]);
  expect(first.bytes - bare).toBeLessThanOrEqual(native * 0.1);

  const stats = await w.json('stats');
  const quiet = prompt.replace(/\w/g, '.');
  const added = (await ask(w, quiet)).first.bytes - bare;
  expect(stats.mod).toBe('loaded');
  expect(Math.abs(stats.listing.bytes / native - 1)).toBeLessThan(0.1);
  expect(Math.abs((stats.skill.bytes + stats.catalog.bytes) / added - 1)).toBeLessThan(0.1);
  expect(Math.abs(stats.net_saving.bytes / (native - added) - 1)).toBeLessThan(0.1);

  await w.json('config set catalog_budget 0');
  const lean = (await ask(w, prompt)).first;
  expect(lean.raw).toContain('- kafka-debugger (');
  expect(lean.bytes - bare).toBeLessThanOrEqual(native * 0.02);
});

test('built-in, pinned and unregistered agents stay listed', async () => {
  const w = world();
  for (const name of ['lazy', 'favourite', 'outsider']) w.agent(name, `LISTED_${name}`);
  w.write('import/brought.md', agentFile('brought', 'LISTED_brought'));
  await w.install();
  await w.json('init --select lazy --select favourite --yes');
  await w.json('init --from import --yes');
  await w.json('pin favourite brought');
  const { raw } = (await ask(w, 'hello')).first;
  expect(raw.match(/LISTED_\w+/g)?.sort()).toEqual(['LISTED_brought', 'LISTED_favourite', 'LISTED_outsider']);
  expect(raw).toContain('- Explore: ');

  await w.json('unpin favourite brought');
  expect((await ask(w, 'hello')).first.raw.match(/LISTED_\w+/g)).toEqual(['LISTED_outsider']);
  const disabled = await ask(w, 'hello', { env: { AGENT_REGISTRY_DISABLE: '1' } });
  expect(disabled.first.raw).toContain('LISTED_lazy');
});

test('after compaction the catalogue and suggestions return, and hidden agents still run', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await converse(w, async (say, api) => {
    await say(TERRAFORM_PROMPT);
    expect((await say(TERRAFORM_PROMPT)).at(-1).raw.match(LINE)).toHaveLength(1);
    await say('/compact');
    api.main = [callAgent('terraform-engineer')];
    const [first, subagent] = await say(TERRAFORM_PROMPT);
    expect(first.raw.match(CATALOGUE)).toHaveLength(1);
    expect(first.raw.match(LINE)).toHaveLength(1);
    expect(first.raw).not.toContain('Helm charts');
    expect(subagent.system).toContain('You are terraform-engineer.');

    w.agent('newcomer', 'LISTED_newcomer');
    await say('/clear');
    const [cleared] = await say('hello');
    expect(cleared.raw).toContain('general: newcomer');
    expect(cleared.raw).not.toContain('LISTED_newcomer');
  });
});

test('a resumed conversation gets no second catalogue, and runs copied and moved agents', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await w.json('init --select postgres-tuner --move --yes');
  await ask(w, TERRAFORM_PROMPT);
  const turn = await ask(w, TERRAFORM_PROMPT, {
    args: ['--continue'],
    main: [callAgent('terraform-engineer'), callAgent('postgres-tuner')],
  });
  expect(turn.first.raw.match(CATALOGUE)).toHaveLength(1);
  expect(turn.first.raw.match(LINE)).toHaveLength(1);
  expect(turn.last.raw).not.toContain('Helm charts');
  expect(turn.subagents.map(({ system }) => /You are ([\w-]+-\w+)\./.exec(system)?.[1])).toEqual([
    'terraform-engineer',
    'postgres-tuner',
  ]);
});

test('a project-level install hides, suggests and runs the agents of the project', async () => {
  const w = world();
  trustProject(w);
  w.write(
    '.claude/agents/terraform-engineer.md',
    agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking', 'tools: Read'),
  );
  w.write('.claude/agents/other.md', agentFile('other', 'LISTED_other'));
  await w.install('--project', '--yes');
  expect(w.exists('~/.claude/skills')).toBe(false);
  const turn = await ask(w, TERRAFORM_PROMPT, { main: [callAgent('terraform-engineer')] });
  expect(turn.first.raw.match(LINE)).toHaveLength(1);
  expect(turn.first.raw).not.toContain('LISTED_other');
  expect(turn.subagents[0].tools).toEqual(['Read']);
});

test('Claude runs read-only commands unprompted, and nothing else along with them', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  const commands = [
    'agent-registry search "slow postgres query" --top 1',
    'agent-registry get react-builder',
    'agent-registry list && touch chained',
    'agent-registry search "$(touch substituted)"',
    'agent-registry remove react-builder',
  ];
  const { last } = await ask(w, 'hello', {
    args: ['--permission-mode', 'default'],
    main: commands.map((command) => useTool('Bash', { command })),
  });
  expect(last.results[0]).toStartWith('1. postgres-tuner');
  expect(last.results[1]).toContain('You are react-builder.');
  expect(last.results.slice(2).map((result) => result.slice(0, 5))).toEqual(['ERROR', 'ERROR', 'ERROR']);
  expect([w.exists('chained'), w.exists('substituted')]).toEqual([false, false]);
});

test('with Bun removed, the prompt goes through and nothing is hidden', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await ask(w, 'hello');
  w.delete('~/.claude/agent-registry/runtime');
  const turn = await ask(w, TERRAFORM_PROMPT, { main: [callAgent('react-builder')] });
  expect(turn.status).toBe(0);
  expect(turn.first.raw).toContain('Helm charts');
  expect(turn.first.raw).not.toMatch(LINE);
  expect(turn.subagents[0].system).toContain('You are react-builder.');
  const doctor = await w.spawn([w.at('~/.claude/skills/agent-registry/bin/agent-registry'), 'doctor']);
  expect(doctor.status).toBe(1);
  expect(doctor.err).toMatch(/finds no Bun.*install\.sh' --here/);
});
