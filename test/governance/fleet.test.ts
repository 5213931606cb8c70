import { expect, test } from 'bun:test';
import { agentFile, ROOT, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SETTINGS = '.claude/agent-registry/settings.json';

async function fleet(agents, settings) {
  const w = world();
  for (const [key, header] of Object.entries(agents)) {
    const name = key.replace(/.*\//, '');
    w.write(
      `.claude/agents/${key}.agent.md`,
      `---\ncall_sign: ${name}\ndescription: Does ${name} duty\n${header}\n---\nYou are ${name}.`,
    );
  }
  if (settings) w.write(SETTINGS, settings);
  await w.json('init --all --yes --project');
  return w;
}

async function check(w, flags = '') {
  const { status, out } = await w.cli(`check --json${flags}`);
  const { errors, warnings } = JSON.parse(out);
  expect(status).toBe(errors.length > 0 ? 1 : 0);
  const brief = (findings) => findings.map(({ code, agent }) => `${code} ${agent ?? ''}`.trim()).sort();
  return {
    errors: brief(errors),
    warnings: brief(warnings),
    messages: errors.map(({ message }) => message).join('\n'),
  };
}

test('list and search filter by metadata, and overrides survive a sync', async () => {
  const w = await fleet({
    '01-ops/pager': 'tier: L1\ncapabilities: [paging]',
    'data/miner': 'tier: strategic\nsecondary_domains: [ops]\nstatus: standby',
  });
  const ids = async (flags) => (await w.json(`list ${flags}`)).agents.map(({ id }) => id);
  expect([
    await ids('--domain ops'),
    await ids('--tier l3'),
    await ids('--capability Paging'),
    await ids('--status standby'),
  ]).toEqual([['miner', 'pager'], ['miner'], ['pager'], ['miner']]);
  expect((await w.json('search duty --tier L1')).map(({ id }) => id)).toEqual(['pager']);
  await w.json('config set overrides.pager.tier L4');
  w.write('.claude/agents/01-ops/pager.agent.md', agentFile('pager', 'Edited', 'tier: L2'));
  expect(await w.json('get pager')).toMatchObject({ summary: 'Edited', tier: 'L4' });
});

test('check reports each fault, and bad metadata drops no agent', async () => {
  const w = await fleet(
    {
      'ops/twin': '',
      'data/twin': '',
      'ops/odd': 'tier: L9\nisolated: perhaps',
      'moon/stray': '',
      'ops/needy': 'dependencies: [ghost, old, Explore]',
      'ops/old': 'status: deprecated',
      'ops/egg': 'dependencies: [hen]',
      'ops/hen': 'dependencies: [egg]',
      'ops/self': 'dependencies: [self]',
    },
    { domains: ['ops', 'data'], overrides: { nobody: { tier: 'L1' } } },
  );
  const { errors, warnings } = await check(w);
  expect(await w.ids()).toHaveLength(9);
  expect(errors).toEqual([
    'bad-domain stray',
    'bad-metadata odd',
    'bad-tier odd',
    'circular-dependency egg',
    'circular-dependency self',
    'duplicate-name data:twin',
    'missing-dependency needy',
  ]);
  expect(warnings).toEqual(expect.arrayContaining(['deprecated-dependency needy', 'stray-setting']));
});

test('near-duplicates are a warning, and one name in two scopes is nothing', async () => {
  const w = await fleet({ 'ops/pager': '' });
  const text = 'Reviews pull requests for correctness, naming, error handling and missing tests before a merge';
  for (const name of ['first', 'second']) w.agent(name, text, '', text);
  w.agent('pager', 'Wakes whoever is on call');
  await w.json('init --all --yes');
  expect(await check(w)).toMatchObject({ errors: [], warnings: ['near-duplicate second'] });
  expect(await check(w, ' --project')).toMatchObject({ errors: [], warnings: [] });
});

test('a team must match its roster', async () => {
  const members = [
    { name: 'lead', tier: 'L3', safety_critical: true },
    { name: 'guard', isolated: true },
  ];
  const agents = { 'ops/lead': 'tier: L3\nsafety_critical: true', 'ops/guard': 'isolated: true', 'ops/extra': '' };
  const w = await fleet(agents, { teams: { core: { leader: 'lead', members } } });
  expect((await check(w)).errors).toEqual([]);
  const overrides = {
    lead: { tier: 'L2', safety_critical: false },
    guard: { isolated: false },
    extra: { team: 'core' },
  };
  w.write(SETTINGS, { overrides, teams: { core: { leader: 'extra', members: [...members, 'ghost'] } } });
  const { errors, messages } = await check(w);
  expect(errors).toHaveLength(6);
  for (const word of [
    'tier L3',
    'safety_critical true',
    'isolated true',
    '"ghost" is not registered',
    'leader "extra"',
    'not on its roster',
  ])
    expect(messages).toContain(word);
});

test('the catalogue is stable, escapes text, shows gaps, and check notices when it is behind', async () => {
  const w = await fleet(
    { 'ops/pager': 'tier: L1', 'ops/lead': 'tier: L3', 'data/miner': 'status: standby' },
    { domains: ['ops', 'data', 'legal'] },
  );
  w.write('.claude/agents/ops/odd.md', agentFile('odd', '"a | b *c* # [d]"'));
  await w.json('catalog');
  const text = w.read('AGENT_REGISTRY.md');
  for (const part of [
    '| L1 operational | 1 |',
    '- legal: no agent',
    '- data: no active agent',
    '### ops',
    'a \\| b \\*c\\* \\# \\[d\\]',
  ])
    expect(text).toContain(part);

  w.agent('personal');
  await w.json('init --all --yes');
  w.now = new Date('2040-01-01');
  expect((await w.json('catalog')).changed).toBe(false);
  w.write('AGENT_REGISTRY.md', text.replaceAll('\n', '\r\n'));
  expect((await check(w)).errors).toEqual([]);
  w.delete('.claude/agents/ops/lead.agent.md');
  expect((await check(w)).errors).toEqual(['catalog-out-of-date']);

  w.write('AGENT_REGISTRY.md', '# Written by hand');
  expect((await w.cli('catalog')).status).toBe(1);
  expect(w.read('AGENT_REGISTRY.md')).toBe('# Written by hand');
});

test('deps shows the tree and the dependants', async () => {
  const w = await fleet({ top: 'dependencies: [mid]', mid: 'dependencies: [low, ghost]', low: 'dependencies: [mid]' });
  expect((await w.cli('deps top')).out).toStartWith(
    'top\n└─ mid\n   ├─ low\n   │  └─ mid (circular)\n   └─ ghost (missing)\n',
  );
  expect((await w.json('deps low')).dependants).toEqual([{ id: 'mid' }, { id: 'top', via: 'mid' }]);
});

test('log shows what was added, changed, deprecated and removed, and when', async () => {
  const w = await fleet({ pager: '' });
  const steps = [
    () => w.write('.claude/agents/pager.agent.md', agentFile('pager', 'New words')),
    () => w.json('config set overrides.pager.status deprecated --project'),
    () => w.json('remove pager'),
  ];
  for (const [n, step] of steps.entries()) {
    w.now = new Date(`204${n}-01-01`);
    await step();
    await w.json('rebuild');
  }
  const { entries } = await w.json('log');
  expect(entries.map(({ event }) => event)).toEqual(['removed', 'deprecated', 'changed', 'added']);
  expect(entries[1]).toMatchObject({ id: 'pager', at: '2041-01-01T00:00:00.000Z' });
});

test('runtime agents come and go; static ones and taken names are refused', async () => {
  const w = await fleet({ pager: '' });
  await w.json('register - --expires 2h', { stdin: agentFile('brief') });
  await w.json(['register', w.write('temp.md', agentFile('temp'))]);
  expect(await w.json('get brief')).toMatchObject({ runtime: true, expires_at: expect.any(String) });
  for (const name of ['pager', 'temp', 'Explore']) {
    expect(await w.cli('register -', { stdin: agentFile(name) })).toMatchObject({
      status: 1,
      err: expect.stringContaining('is taken'),
    });
  }
  expect(await w.cli('deregister pager')).toMatchObject({ status: 1, err: expect.stringContaining('static') });
  expect((await w.cli('register - --expires soon')).status).toBe(2);
  await w.json('deregister temp');
  w.now = new Date(Date.now() + 3 * 3_600_000);
  expect(await w.ids()).toEqual(['pager']);
});

test("a project cannot loosen the user's enforcement", async () => {
  const w = await fleet({ pager: '' }, { enforce: false, enforce_allow: ['stranger'] });
  await w.json('config set enforce true');
  const call = async (subagent_type) => {
    const stdin = JSON.stringify({ cwd: w.project, tool_input: { subagent_type, prompt: 'x' } });
    return (await w.spawn([process.execPath, `${ROOT}/hooks/agent_call.js`], { stdin })).out;
  };
  expect(JSON.parse(await call('stranger')).hookSpecificOutput.permissionDecision).toBe('deny');
  expect(await call('Explore')).toBe('');
});
