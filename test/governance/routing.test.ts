import { expect, test } from 'bun:test';
import { addSpecialists } from '../support/fleet.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const RESTART = 'restart the chat bot';
const ROOT_ACCESS = 'get root access on the VM hosts';
const states = (entries) => entries.map(({ agent_id, match_state }) => `${agent_id} ${match_state}`);

async function withOperator(header = '') {
  const w = world();
  addSpecialists(w);
  w.agent('operator', 'Runs the chat bot and the VM guests', `limitations: [no root access on VM hosts]\n${header}`);
  await w.json('init --all --yes');
  return w;
}

test('an agent is credible for its work, and blocked for what it cannot do, with the reasons', async () => {
  const w = await withOperator('capabilities: [restart services]');
  const ok = await w.json(['route', RESTART]);
  expect(ok).toMatchObject({ status: 'ok', need: RESTART, blocked: [], messages: [] });
  expect(ok.candidates[0]).toMatchObject({ agent_id: 'operator', match_state: 'credible' });
  expect(ok.candidates[0].reasons).toEqual(
    expect.arrayContaining(['capabilities: restart', expect.stringMatching(/^description: .*bot/)]),
  );

  const no = await w.json(['route', ROOT_ACCESS]);
  expect([no.status, ...states(no.blocked)]).toEqual(['no_credible_match', 'operator blocked']);
  expect(no.blocked[0].reasons[0]).toBe('limitations: "no root access on VM hosts" rules out root, access, vm, hosts');
});

test('with its description alone it is credible for restarting the bot', async () => {
  const w = await withOperator();
  for (const need of [RESTART, 'restart the bot'])
    expect(states((await w.json(['route', need])).candidates)[0]).toBe('operator credible');
});

test.each([
  ['restart the VM guests', false],
  ['give the chat bot access to the calendar', false],
  ['find the root cause of the chat bot crash', false],
  ['move the VM guests to another host', false],
  ['restart the chat bot without root access on the hosts', false],
  ['the chat bot needs root on the hosts', true],
  ['root access for the chat bot', true],
  ['fix the billing of the chat bot', true],
  ['write new code for the chat bot', false],
])('"%s" is blocked: %p', async (need, blocked) => {
  const w = await withOperator('routing:\n  avoid: [billing, code]');
  expect((await w.json(['route', need])).blocked.length > 0).toBe(blocked);
});

test('the hook and search share that judgement, and words of a limit raise no score', async () => {
  const w = await withOperator('routing:\n  avoid: [harpsichord tuning]');
  const need = 'The chat bot and the VM guests need root access on the VM hosts';
  expect(await w.suggest('The chat bot and the VM guests are down')).toContain('- operator (');
  expect(await w.suggest(need)).toBe('');
  expect((await w.json(['search', need])).map(({ id }) => id)).not.toContain('operator');
  expect((await w.cli(['search', need])).out).toContain('Blocked: operator');
  expect(await w.json('search harpsichord')).toEqual([]);
});

test('an agent goes stale with time, is demoted, and a probe makes it fresh', async () => {
  const w = await withOperator('verified_at: 2030-01-01\nmax_age_days: 10\nrequires: [sh]');
  w.now = new Date('2030-01-05');
  const [fresh] = (await w.json(['route', RESTART])).candidates;
  w.now = new Date('2030-02-01');
  const stale = await w.json(['route', RESTART]);
  expect([fresh.match_state, stale.status, stale.candidates[0].match_state]).toEqual([
    'credible',
    'no_credible_match',
    'stale',
  ]);
  expect(stale.candidates[0].score).toBeLessThan(fresh.score);
  expect((await w.json('check')).warnings).toMatchObject([{ code: 'stale', agent: 'operator' }]);
  await w.json('probe');
  expect((await w.json(['route', RESTART])).status).toBe('ok');
  expect((await w.json('get operator')).verified_at).toBe('2030-02-01T00:00:00.000Z');
});

test('a deprecated agent is out of discovery, but get and audits have it', async () => {
  const w = await withOperator('status: deprecated');
  expect([
    await w.json(['search', RESTART]),
    await w.suggest(RESTART),
    (await w.json(['route', RESTART])).candidates,
  ]).toEqual([[], '', []]);
  expect(await w.cli('get operator')).toMatchObject({ status: 0, err: expect.stringContaining('deprecated') });
  expect(await w.json(['search', RESTART, '--status', 'deprecated'])).toHaveLength(1);
  expect((await w.cli('catalog -o -')).out).toContain('| operator |  | deprecated |');
});

test('it says when there is no registry, and when it is partial', async () => {
  const w = world();
  expect(await w.json(['route', RESTART])).toMatchObject({
    status: 'no_registry',
    messages: [expect.stringContaining('init')],
  });
  w.write('../team/a.md', '---\nname: operator\ndescription: Runs the chat bot\n---\nBody');
  await w.json('sources add ../team');
  w.delete('../team');
  expect(await w.json(['route', RESTART])).toMatchObject({
    status: 'ok',
    messages: [expect.stringMatching(/partial: .*team/)],
  });
});

test('probe looks at commands, variables, servers, skills and services, and runs nothing from the file', async () => {
  const w = world();
  const requires = {
    commands: ['sh', 'marker', 'touch ran'],
    env: ['TOKEN', 'UNSET'],
    mcp_servers: ['db', 'mail'],
    skills: ['pdf'],
  };
  w.agent(
    'needy',
    'Needs much',
    `requires: ${JSON.stringify(requires)}\nskills: [absent]\nservices: [bot, dead, "--host=x"]`,
  );
  w.write('../tools/marker', `#!/bin/sh\ntouch ${w.at('ran')}`, 0o755);
  w.write(
    '../tools/systemctl',
    '#!/bin/sh\nfor last; do :; done\n[ "$last" = bot ] && echo active || { echo inactive; exit 3; }',
    0o755,
  );
  w.write('.mcp.json', { mcpServers: { db: {} } });
  w.write('~/.claude/skills/pdf/SKILL.md', '');
  await w.json('init --all --yes');
  const { agents } = await w.json('probe', { env: { TOKEN: 'hunter2', PATH: `${w.at('../tools')}:/usr/bin:/bin` } });
  const named = (result) => agents[0].checks.filter((check) => check.result === result).map(({ name }) => name);
  expect(named('ok')).toEqual(['sh', 'marker', 'TOKEN', 'db', 'pdf', 'bot']);
  expect(named('missing')).toEqual(['touch ran', 'UNSET', 'mail', 'absent', 'dead', '--host=x']);
  expect(w.exists('ran')).toBe(false);
  expect(JSON.stringify(agents) + w.read('~/.claude/agent-registry/state/v1/probes.json')).not.toContain('hunter2');
  expect((await w.json('route needy')).candidates[0]).toMatchObject({
    match_state: 'stale',
    reasons: expect.arrayContaining([expect.stringContaining('env UNSET')]),
  });
});
