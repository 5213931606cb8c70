import { expect, test } from 'bun:test';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SETTINGS = '~/.claude/agent-registry/settings.json';

test('config sets, gets and unsets, and refuses what will not do', async () => {
  const w = world();
  await w.json('config set threshold 0.7');
  await w.json('config set exclude a/*,{b,c}-x');
  expect(JSON.parse(w.read(SETTINGS))).toEqual({ version: 1, threshold: 0.7, exclude: ['a/*', '{b,c}-x'] });
  for (const line of [
    'set threshold 2',
    'set suggestions 9',
    'set colour red',
    'set threshold',
    'set trusted_sources x --project',
  ]) {
    expect((await w.cli(`config ${line}`)).status).toBe(2);
  }
  await w.json('config unset threshold');
  expect(await w.json('config get threshold')).toBe(0.5);
});

const EDITED = '{\n  // Quieter\n  "threshold": 0.8,\n}\n';
test.each([
  ['with a comment and a trailing comma', Buffer.from(EDITED)],
  ['by Notepad', Buffer.from(`\ufeff${EDITED.replaceAll('\n', '\r\n')}`)],
  ['by PowerShell', Buffer.from(`\ufeff${EDITED.replaceAll('\n', '\r\n')}`, 'utf16le')],
])('settings saved %s are read, and keep their comment when changed', async (_, bytes) => {
  const w = world();
  w.write(SETTINGS, bytes);
  await w.json('config set suggestions 1');
  expect(await w.json('config')).toMatchObject({ threshold: 0.8, suggestions: 1 });
  expect(w.read(SETTINGS)).toContain('// Quieter');
});

test('broken settings are named and never overwritten, and get still works', async () => {
  const w = world();
  w.write(SETTINGS, '{\n"threshold": 0.8\n"pins": []}');
  const before = w.read(SETTINGS);
  expect(await w.cli('get debugger')).toMatchObject({
    status: 0,
    err: expect.stringMatching(/settings\.json: .*line 3/),
  });
  expect((await w.cli('config set suggestions 1')).status).toBe(1);
  expect(w.read(SETTINGS)).toBe(before);

  w.write(SETTINGS, { treshold: 1, suggestions: 'two', threshold: 0.6 });
  const { out, err } = await w.cli('config --json');
  expect(JSON.parse(out)).toMatchObject({ threshold: 0.6, suggestions: 3 });
  expect(err).toMatch(/"treshold" is not a setting[\s\S]*suggestions: /);
});

test('a project excludes agents for itself alone, and get still has them', async () => {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  await w.json('config set exclude infra/* --project');
  expect(await w.suggest(TERRAFORM_PROMPT)).toBe('');
  expect(await w.json('search terraform')).toEqual([]);
  expect((await w.json('get terraform-engineer')).excluded).toBe(true);
  expect(await w.suggest(TERRAFORM_PROMPT, 'other', { cwd: w.home })).toContain('terraform-engineer');
});

test('stats counts no saving for an agent that was never listed, and holds no prompt', async () => {
  const w = world();
  w.write('../pack/a.md', agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking'));
  await w.json('init --yes --from ../pack');
  await w.suggest(`${TERRAFORM_PROMPT} for Zanzibar`);
  const stats = await w.json('stats');
  expect(stats.listing.bytes).toBe(0);
  expect(stats.net_saving.bytes).toBeLessThanOrEqual(0);
  expect(stats.usage).toEqual([{ id: 'terraform-engineer', suggested: 1, used: 0 }]);
  expect(JSON.stringify(tree(w.home))).not.toMatch(/zanzibar/i);
});

test('doctor finds what is wrong, gives each a remedy, and --fix mends the safe ones', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  const problems = async (flags = '') => {
    const { findings } = JSON.parse((await w.cli(`doctor --json${flags}`)).out);
    expect(findings.filter(({ status, remedy }) => ['warning', 'error'].includes(status) && !remedy)).toEqual([]);
    return findings
      .filter(({ status, check }) => status !== 'ok' && !['client', 'mod'].includes(check))
      .map(({ check, status }) => `${check} ${status}`);
  };
  expect(await problems()).toEqual([]);

  w.delete('~/.claude/agent-registry/runtime');
  expect(await problems()).toEqual(['bun warning', 'install error', 'hook error']);
  w.delete('~/.claude/agent-registry/cache');
  expect(await problems(' --fix')).toEqual(['bun fixed', 'index fixed']);

  await w.install('--project');
  w.write('~/.claude/agents/dropped.md', `\n${agentFile('dropped')}`);
  await w.json('rebuild');
  expect(await problems()).toEqual(['files warning']);
});

test('a project cannot lower the budgets, and the user is told once what it does take away', async () => {
  const w = world();
  w.agent('mine');
  await w.json('init --all --yes');
  const settings = { catalog_budget: 100, description_budget: 0, start_line: false, suggestions: 0 };
  w.write('.claude/agent-registry/settings.json', settings);
  const { err } = await w.cli('list');
  expect(err).toContain('"suggestions" is set to 0; "start_line" is set to false');
  expect(await w.json('config')).toMatchObject({ catalog_budget: 13_000, description_budget: 5000, start_line: false });
  await w.json('config set description_budget 8000 --project');
  expect(await w.json('config get description_budget')).toBe(8000);
});

test.each(['skills true', 'catalog_budget 100', 'enforce false', 'enforce_allow x'])(
  'config set %s --project would do nothing, and is refused',
  async (setting) => {
    const w = world();
    await w.json('config set enforce true');
    const { status, err } = await w.cli(`config set ${setting} --project`);
    expect([status, err]).toEqual([1, expect.stringContaining('leave out --project')]);
    expect(w.exists('.claude/agent-registry/settings.json')).toBe(false);
  },
);
