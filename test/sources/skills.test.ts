import { expect, test } from 'bun:test';
import { isSuggestible } from '../../lib/catalog/record.ts';
import { currentIndex } from '../../lib/store/index/current.ts';
import { skillFile } from '../support/skills.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const SHARING = ['copilot', 'opencode', 'gemini', 'codex', 'pi'];

const plant = (w, folder, header = '') => w.write(`${folder}/SKILL.md`, skillFile('Prunes roses', header));
const skillsOf = async (w, options) => (await currentIndex(w.context(options))).index.agents('skill');
const clientsById = async (w, options) =>
  Object.fromEntries((await skillsOf(w, options)).map(({ id, clients }) => [id, clients]));

test('each skill says which clients load it, with no Claude Code on the machine', async () => {
  const w = world();
  const folders = {
    shared: ['~/.agents/skills', SHARING],
    'shared-here': ['.agents/skills', SHARING],
    nested: ['~/.agents/skills/group/of', SHARING],
    'of-codex': ['~/.codex/skills', ['codex']],
    'of-codex-here': ['.codex/skills', ['codex']],
    'of-opencode': ['~/.config/opencode/skills', ['opencode']],
    'of-opencode-here': ['.opencode/skills', ['opencode']],
    'of-pi': ['~/.pi/agent/skills', ['pi']],
    'of-pi-here': ['.pi/skills', ['pi']],
    'of-gemini': ['~/.gemini/skills', ['gemini']],
    'of-copilot-here': ['.github/skills', ['copilot']],
  };
  for (const [name, [folder]] of Object.entries(folders)) plant(w, `${folder}/${name}`);
  plant(w, '~/.codex/skills/.system/built-in');
  plant(w, '~/.claude/skills/agent-registry/test/fixture');
  plant(w, '~/.agents/skills/shared/references/sample');
  const expected = Object.entries(folders).map(([name, [, clients]]) => [name, clients]);
  expect(await clientsById(w)).toEqual(Object.fromEntries(expected));
  expect((await w.json('get shared --kind skill')).path).toBe(w.at('~/.agents/skills/shared/SKILL.md'));
});

test('a skill linked into several folders counts once, under the name that each client gives it', async () => {
  const w = world();
  plant(w, '~/.agents/skills/scythe', 'name: whetting');
  for (const folder of ['~/.claude/skills', '~/.codex/skills', '.agents/skills'])
    w.link(`${folder}/scythe`, w.at('~/.agents/skills/scythe'));
  const [skill, ...others] = await skillsOf(w);
  expect([skill.id, skill.clients, others]).toEqual(['scythe', ['claude', ...SHARING], []]);
  expect(skill.internal.names).toEqual(Object.fromEntries(SHARING.map((client) => [client, 'whetting'])));
});

test('a client is offered only what it can load', async () => {
  const w = world();
  plant(w, '~/.agents/skills/shared');
  plant(w, '~/.claude/skills/own');
  plant(w, '~/.claude/skills/denied');
  w.write('~/.claude/settings.json', { permissions: { deny: ['Skill(denied)'] } });
  const offeredTo = async (client) =>
    (await skillsOf(w))
      .filter((skill) => isSuggestible(skill, { client }))
      .map(({ id }) => id)
      .sort();
  expect([await offeredTo(undefined), await offeredTo('codex')]).toEqual([['own'], ['shared']]);
  w.write('~/.config/opencode/opencode.json', {});
  expect(await offeredTo('opencode')).toEqual(['denied', 'own', 'shared']);
});

test('namesakes in different files are told apart, and Claude Code keeps the bare name', async () => {
  const w = world();
  for (const folder of ['~/.claude', '~/.agents']) plant(w, `${folder}/skills/deploy`);
  expect(await clientsById(w)).toEqual({ deploy: ['claude'], 'agents:deploy': SHARING });
});

test("Codex is not offered what its settings or a skill's policy hide", async () => {
  const w = world();
  const [byPath] = ['by-path', 'by-name', 'by-policy', 'plain'].map((name) => plant(w, `~/.codex/skills/${name}`));
  w.write('~/.codex/skills/by-policy/agents/openai.yaml', 'policy:\n  allow_implicit_invocation: false');
  w.write('~/.codex/skills/undescribed/SKILL.md', 'No header');
  const rules = [`path = "${byPath}"`, 'name = "by-name"'].map(
    (rule) => `[[skills.config]]\n${rule}\nenabled = false\n`,
  );
  w.write('~/.codex/config.toml', rules.join(''));
  expect((await skillsOf(w)).filter(({ clients }) => clients.length > 0).map(({ id }) => id)).toEqual(['plain']);
});

test("a project's skills are found once they appear, from a folder below, and with no repository", async () => {
  const w = world();
  expect(await skillsOf(w)).toEqual([]);
  plant(w, '.agents/skills/at-root');
  w.write('app/.claude/settings.json', {});
  expect(Object.keys(await clientsById(w))).toEqual(['at-root']);
  expect(Object.keys(await clientsById(w, { cwd: w.at('app') }))).toEqual(['at-root']);
  plant(w, '../loose/.agents/skills/loose');
  expect(Object.keys(await clientsById(w, { cwd: w.at('../loose') }))).toEqual(['loose']);
});

test('skills synced from claude.ai are those of the account that is signed in', async () => {
  const w = world();
  w.write('~/.claude.json', { oauthAccount: { organizationUuid: 'org1', accountUuid: 'user1' } });
  plant(w, '~/.claude/skills/synced/org1_user1/pdf');
  plant(w, '~/.claude/skills/synced/org2_user1/docx');
  expect(await clientsById(w)).toEqual({ 'anthropic-skills:pdf': ['claude'] });
  w.write('~/.claude/settings.json', { syncClaudeAiSkills: false });
  expect(await skillsOf(w)).toEqual([]);
});
