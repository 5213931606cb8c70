import { expect, test } from 'bun:test';
import { isSuggestible } from '../../../lib/catalog/record.ts';
import { openRegistry } from '../../../lib/index.ts';
import { currentIndex } from '../../../lib/store/index/current.ts';
import { pluginAmongSkills, skillFile } from '../../support/skills.ts';
import { outsideHome, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const idsOf = (agents) => agents.map(({ id }) => id).sort();
const skillsOf = async (w, options?) => (await currentIndex(w.context(options))).index.agents('skill');

async function mixed() {
  const w = world();
  w.agent('deploy', 'Ships releases to production servers');
  w.write('~/.claude/skills/deploy/SKILL.md', skillFile('Checklist for releases to production'));
  w.write('.claude/commands/db/migrate.md', skillFile('Runs schema changes', 'when_to_use: A column is renamed'));
  await w.json('init --all --yes');
  return w;
}

test('search covers both kinds, while list and the library return only agents unless asked', async () => {
  const w = await mixed();
  const kinds = (agents) => agents.map(({ kind, id }) => `${kind} ${id}`).sort();
  expect(kinds((await w.json('list')).agents)).toEqual(['agent deploy']);
  expect(kinds((await w.json('list --kind skill')).agents)).toEqual(['skill db:migrate', 'skill deploy']);
  expect((await w.cli('list --kind all')).out).toContain('1 agent and 2 skills;');
  expect(kinds(await w.json('search production releases --kind agent'))).toEqual(['agent deploy']);
  expect(kinds(await w.json('search production releases'))).toEqual(['agent deploy', 'skill deploy']);
  expect(kinds((await w.json('search-paged renamed column --kind skill')).results)).toEqual(['skill db:migrate']);
  expect((await w.json('rebuild')).agents).toBe(1);
  expect((await w.json('stats')).agents).toBe(1);
  expect(JSON.stringify(await w.json('route schema changes renamed column'))).not.toContain('db:migrate');
  expect((await w.cli('list --kind tool')).status).toBe(2);

  const registry = await openRegistry({ cwd: w.project, env: w.env });
  expect(kinds(await registry.list())).toEqual(['agent deploy']);
  expect(await registry.list({ kind: 'all' })).toHaveLength(3);
  expect(kinds(await registry.search('schema changes', { kind: 'skill' }))).toEqual(['skill db:migrate']);
  expect((await registry.get('deploy', { kind: 'skill' })).content).toContain('Checklist');
});

test('an agent and a skill share a name, and --kind chooses', async () => {
  const w = await mixed();
  expect((await w.json('get deploy')).kind).toBe('agent');
  const skill = await w.json('get deploy --kind skill');
  expect(skill).toMatchObject({ kind: 'skill', mode: 'in-place', path: w.at('~/.claude/skills/deploy/SKILL.md') });
  expect((await w.json('get migrate')).id).toBe('db:migrate');
  expect((await w.cli('get db:migrate --kind agent')).status).toBe(1);
});

test('no skill is copied, moved, changed or recorded in a home', async () => {
  const w = world();
  w.write('~/.claude/skills/tidy-imports/SKILL.md', skillFile('Sorts imports'));
  w.write('.claude/commands/tidy-more.md', skillFile('Sorts more'));
  const before = outsideHome(w);
  await w.cli('init --all --move --yes');
  expect(idsOf(await skillsOf(w))).toEqual(['tidy-imports', 'tidy-more']);
  expect(outsideHome(w)).toEqual(before);
  const stored = Object.entries(tree(w.root)).filter(([path]) => /agent-registry\/(?!cache)/.test(path));
  expect(stored.filter((file) => file.join().includes('tidy-'))).toEqual([]);
});

test('the starters stand in for a user who has skills and no agents', async () => {
  const w = world();
  const starters = await w.ids();
  w.write('~/.claude/skills/notes/SKILL.md', skillFile('Takes notes'));
  expect(starters.length).toBeGreaterThan(0);
  expect(await w.ids()).toEqual(starters);
  expect((await w.cli('list')).out).toContain('These are the starters');
});

test('the index follows a skill that is added, edited and deleted', async () => {
  const w = world();
  w.write('~/.claude/skills/notes/reference.md', 'Not yet a skill');
  expect(await skillsOf(w)).toEqual([]);
  w.write('~/.claude/skills/notes/SKILL.md', skillFile('Takes notes', 'triggers: [jot it]'));
  expect(await skillsOf(w)).toMatchObject([{ id: 'notes', summary: 'Takes notes', triggers: ['jot it'] }]);
  w.write('~/.claude/skills/notes/SKILL.md', skillFile('Keeps minutes'));
  expect(await skillsOf(w)).toMatchObject([{ summary: 'Keeps minutes' }]);
  w.delete('~/.claude/skills/notes');
  expect(await skillsOf(w)).toEqual([]);
});

test('only what the Skill tool can run is suggestible, and our own skill is left out', async () => {
  const w = world();
  const headers = { plain: '', manual: 'disable-model-invocation: true', later: 'paths: [src/**]', denied: '' };
  for (const [name, header] of Object.entries(headers))
    w.write(`~/.claude/skills/${name}/SKILL.md`, skillFile(name, header));
  w.write('.claude/skills/plain/SKILL.md', skillFile('The project has a plain one too'));
  w.write(`${pluginAmongSkills(w, 'agent-registry')}/SKILL.md`, skillFile('Ours'));
  w.write('~/.claude/settings.json', { permissions: { deny: ['Skill(denied)'] } });
  const skills = await skillsOf(w);
  expect(idsOf(skills)).toEqual(['denied', 'later', 'manual', 'plain', 'project:plain']);
  expect(skills.filter(isSuggestible)).toMatchObject([{ id: 'plain', scope: 'user' }]);
  expect(idsOf(await w.json('search plain --kind skill'))).toEqual(['plain']);
  w.write('~/.claude/settings.json', { permissions: { deny: ['Skill'] } });
  expect((await skillsOf(w)).filter(isSuggestible)).toEqual([]);
});

test('a skill that cannot be read is named with its cause, and the rest are indexed', async () => {
  const w = world();
  w.write('~/.claude/skills/huge/SKILL.md', 'x'.repeat(1024 * 1024 + 1));
  w.write('~/.claude/skills/unclosed/SKILL.md', '---\ndescription: Never closed\n');
  w.write('~/.claude/skills/wide/SKILL.md', Buffer.from(`\ufeff${skillFile('Saved as UTF-16')}`, 'utf16le'));
  const { out, err } = await w.cli('list --kind skill --simple');
  expect(out).toBe('unclosed\nwide\n');
  expect(err).toContain('huge/SKILL.md: it is larger than the limit');
});
