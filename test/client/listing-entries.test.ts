import { expect, test } from 'bun:test';
import { readFileSync } from 'node:fs';
import { listingLine } from '../../lib/clients/claude/files/listing-entry.ts';
import { decode } from '../../lib/platform/decode.ts';
import { currentIndex } from '../../lib/store/index/current.ts';
import { loadDefinition } from '../../lib/store/resolve/load-definition.ts';
import { ask, claude } from '../support/client.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { pluginAmongSkills, skillFile } from '../support/skills.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const [U, P] = ['~/.claude', '.claude'];

/** Each file's description is `FILE <its path>`, so the request shows which files the client listed. */
function files(w, headers) {
  for (const [path, header] of Object.entries(headers)) w.write(path, skillFile(`FILE ${path}`, header));
}

/** Holds our entries of a kind against the client's own listing, both ways round. */
async function compare(w, kind, options = {}) {
  const { first, last, subagents } = await ask(w, 'hi', options);
  const { index } = await currentIndex(w.context(options));
  const listed = index.agents(kind).filter(({ internal }) => internal.listed && internal.listingBytes > 0);
  const entries = listed.map((agent) => JSON.stringify(`\n${listingEntry(agent)}\n`).slice(1, -1));
  expect(entries.filter((entry) => !first.raw.includes(entry))).toEqual([]);
  const marks = (text) => (text.match(/FILE [^\\]*?\.md/g) ?? []).sort();
  expect(marks(entries.join(''))).toEqual(marks(first.raw));
  for (const [at, agent] of listed.entries())
    expect(agent.internal.listingBytes).toBe(Buffer.byteLength(entries[at]) - 2);
  return { index, listed, last, first, subagents };
}

test("skills and commands get the client's own names and entries", async () => {
  const w = world();
  const plugin = pluginAmongSkills(w, 'kit');
  const custom = pluginAmongSkills(w, 'custom', { skills: ['./more', './one/solo'], commands: ['./cmds', './x/y.md'] });
  const mapped = pluginAmongSkills(w, 'mapped', {
    commands: {
      about: { source: './c/a.md', description: 'Given' },
      inline: { content: 'Text', description: 'Inline' },
    },
  });
  const off = pluginAmongSkills(w, 'off', { defaultEnabled: false });
  files(w, {
    [`${U}/skills/folder/SKILL.md`]: 'name: alias',
    [`${U}/skills/Spaced Name/SKILL.md`]: 'name: A Label',
    [`${U}/skills/taken/SKILL.md`]: 'name: folder',
    [`${U}/skills/group/nested/SKILL.md`]: '',
    [`${U}/skills/when/SKILL.md`]: 'when_to_use: |\n  On <b> tags\n  & more',
    [`${U}/skills/manual/SKILL.md`]: 'disable-model-invocation: yes',
    [`${U}/skills/model-only/SKILL.md`]: 'user-invocable: false',
    [`${U}/skills/later/SKILL.md`]: 'paths: "src/**"',
    [`${U}/skills/off-one/SKILL.md`]: '',
    [`${U}/skills/bare/SKILL.md`]: '',
    [`${U}/skills/clash/SKILL.md`]: '',
    [`${U}/commands/both.md`]: '',
    [`${P}/skills/clash/SKILL.md`]: '',
    [`${P}/skills/manual/SKILL.md`]: '',
    [`${P}/skills/both/SKILL.md`]: '',
    [`${P}/skills/near/SKILL.md`]: '',
    [`${P}/commands/a/b/deep.md`]: 'name: ignored\nargument-hint: [a] [b]',
    [`${P}/commands/dir/SKILL.md`]: '',
    [`${P}/commands/dir/notes.md`]: '',
    [`app/${P}/skills/near/SKILL.md`]: '',
    [`../${P}/skills/outside/SKILL.md`]: '',
    [`${plugin}/SKILL.md`]: '',
    [`${plugin}/skills/f/SKILL.md`]: 'name: other',
    [`${plugin}/skills/same/SKILL.md`]: '',
    [`${plugin}/commands/same.md`]: '',
    [`${plugin}/commands/n/c.md`]: 'name: z',
    [`${custom}/skills/usual/SKILL.md`]: '',
    [`${custom}/more/m/SKILL.md`]: '',
    [`${custom}/one/solo/SKILL.md`]: 'name: named',
    [`${custom}/commands/replaced.md`]: '',
    [`${custom}/cmds/q/r.md`]: '',
    [`${custom}/x/y.md`]: '',
    [`${mapped}/c/a.md`]: '',
    [`${off}/skills/k/SKILL.md`]: '',
  });
  w.write(`${U}/skills/headless/SKILL.md`, '\n# A heading\n\nText');
  w.write(`${U}/skills/broken/SKILL.md`, skillFile('one\ntwo three', '', `First ${'word '.repeat(40)}`));
  w.write(`${U}/skills/long/SKILL.md`, skillFile('abcd <e> '.repeat(300)));
  w.write(`${U}/skills/windows/SKILL.md`, `\ufeff${skillFile('Fixes #12').replaceAll('\n', '\r\n')}`);
  w.write(`${U}/commands/empty.md`, '');
  w.write(`${plugin}/commands/silent.md`, 'No description');
  w.link(`${U}/skills/a-link`, w.at(`${U}/skills/when`));
  w.write(`${U}/settings.json`, {
    skillListingBudgetFraction: 0.5,
    skillOverrides: { 'off-one': 'off', bare: 'name-only', 'kit:f': 'off' },
    permissions: { allow: ['Skill'], deny: ['Skill(alias)', 'Skill(custom:*)', 'Skill(cla*)', 'Skill(/bare)'] },
  });

  const calls = ['folder', 'custom:m', 'bare', 'clash', 'kit:silent', 'a:b:deep', 'manual'];
  const main = [calls.map((skill) => useTool('Skill', { skill }))];
  const { index, listed, last } = await compare(w, 'skill', { cwd: w.at('app'), main });
  expect(listed.length).toBe(28);
  const refused = last.results.map((result) => result.startsWith('ERROR'));
  expect(refused).toEqual([true, true, true, false, false, false, false]);
  expect(calls.map((id) => index.byId(id, 'skill').internal.denied === true)).toEqual(refused);
});

test("what a marketplace's entry declares is found under the client's names", async () => {
  const w = world();
  const parts = { agents: ['./odd/a.md'], commands: ['./odd/c.md'], skills: ['./odd/s'] };
  const plugins = [
    { name: 'loose', source: './loose', strict: false, ...parts },
    { name: 'shared', source: './', strict: false, skills: ['./skills/one'] },
    { name: 'single', source: './single' },
  ];
  w.write('../market/.claude-plugin/marketplace.json', { name: 'market', owner: { name: 'Test' }, plugins });
  files(w, {
    '../market/loose/odd/a.md': 'name: a',
    '../market/loose/odd/c.md': '',
    '../market/loose/odd/s/SKILL.md': '',
    '../market/loose/agents/usual.md': 'name: usual',
    '../market/skills/one/SKILL.md': '',
    '../market/skills/two/SKILL.md': '',
    '../market/single/SKILL.md': 'name: root',
  });
  await claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
  for (const { name } of plugins) await claude(w, 'plugin', 'install', `${name}@market`);
  await w.json('init --all --yes');
  const { listed } = await compare(w, 'all');
  expect(
    listed
      .map(({ id }) => id)
      .sort()
      .join(' '),
  ).toBe('loose:a loose:c loose:s loose:usual shared:one single:root');
});

test('a marketplace that is a folder is read there, with the list of plugins wherever the variable puts it', async () => {
  const w = world();
  const elsewhere = { CLAUDE_CODE_PLUGIN_CACHE_DIR: w.at('../plugins') };
  const plugins = [
    { name: 'kit', source: './kit' },
    { name: 'short', source: 'short' },
  ];
  const market = { name: 'market', owner: { name: 'Test' }, metadata: { pluginRoot: './all' }, plugins };
  w.write('../market/.claude-plugin/marketplace.json', market);
  files(w, { '../market/kit/skills/old/SKILL.md': '', '../market/all/short/skills/one/SKILL.md': '' });
  await w.json('init --all --yes');
  Object.assign(w.env, elsewhere);
  await claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
  for (const { name } of plugins) await claude(w, 'plugin', 'install', `${name}@market`);
  const ids = async () => (await compare(w, 'skill')).listed.map(({ id }) => id);
  expect(await ids()).toEqual(['kit:old', 'short:one']);

  w.delete('../market/kit/skills/old');
  files(w, { '../market/kit/skills/new/SKILL.md': '' });
  expect(await ids()).toEqual(['kit:new', 'short:one']);
  delete w.env.CLAUDE_CODE_PLUGIN_CACHE_DIR;
  w.write(`${U}/settings.json`, { ...JSON.parse(w.read(`${U}/settings.json`)), env: elsewhere });
  expect(await ids()).toEqual(['kit:new', 'short:one']);
  // With no list of installed plugins, the settings alone enable these.
  w.write(`${U}/settings.json`, { ...JSON.parse(w.read(`${U}/settings.json`)), env: {} });
  expect(await ids()).toEqual(['kit:new', 'short:one']);
});

test('a switch is read in every spelling that the client takes, and so is a deny rule', async () => {
  const w = world();
  const values = ['1', '"1"', '1.0', '" true "', 'TRUE', 'on', '0', '2', 'y', '[true]'];
  for (const [at, value] of values.entries())
    files(w, { [`${U}/skills/switch-${at}/SKILL.md`]: `disable-model-invocation: ${value}` });
  const rules = {
    exact: 'exact',
    spaced: ' spaced',
    slash: '/slash',
    'wild-card': '*-card',
    second: 'alias',
    free: 'free:*',
  };
  const names = Object.keys(rules);
  for (const name of names) files(w, { [`${U}/skills/${name}/SKILL.md`]: name === 'second' ? 'name: alias' : '' });
  const deny = Object.values(rules).map((rule) => `Skill(skill:${rule})`);
  w.write(`${U}/settings.json`, { permissions: { allow: ['Skill'], deny } });

  const { index, listed, last } = await compare(w, 'skill', {
    main: [names.map((skill) => useTool('Skill', { skill }))],
  });
  expect(listed.filter(({ id }) => id.startsWith('switch'))).toHaveLength(4);
  const refused = last.results.map((result) => result.startsWith('ERROR'));
  expect(refused).toEqual([true, true, true, true, true, false]);
  expect(names.map((id) => index.byId(id, 'skill').internal.denied === true)).toEqual(refused);
});

test("a plugin's agents get the client's own names, however they are declared", async () => {
  const w = world();
  const custom = pluginAmongSkills(w, 'custom', { agents: ['./custom/agents/x.md'] });
  const kit = pluginAmongSkills(w, 'kit');
  files(w, {
    [`${custom}/custom/agents/x.md`]: 'name: declared',
    [`${custom}/agents/replaced.md`]: 'name: replaced',
    [`${kit}/agents/deep/er/y.md`]: 'name: nested\ntools: Read\nmemory: user',
    [`${kit}/agents/nameless.md`]: '',
    [`${kit}/agents/spaced.md`]: 'name: Code Reviewer',
    [`${kit}/agents/colon.md`]: 'name: a:b',
  });
  w.write(`${kit}/agents/bare.md`, '# Checks\n\nCheck the build.');
  w.write(`${kit}/agents/unparsed.md`, skillFile('one\ntwo three', 'name: lost'));
  w.write(
    `${kit}/agents/rooted.md`,
    skillFile('|\n  Two\n  lines', 'name: rooted', `Read \${CLAUDE_PLUGIN_ROOT}/notes.md`),
  );
  await w.json('init --all --yes');
  const { index, listed, subagents } = await compare(w, 'agent', { main: [callAgent('kit:rooted')] });
  expect(listed.map(({ internal }) => internal.native && internal.listed.name).sort()).toEqual([
    'custom:declared',
    ...['Code Reviewer', 'a:b', 'bare', 'deep:er:nested', 'nameless', 'rooted', 'unparsed'].map(
      (name) => `kit:${name}`,
    ),
  ]);
  expect((await w.json('get kit:deep:er:nested')).id).toBe('kit:nested');

  const [rooted, body] = [index.byId('kit:rooted'), `Read ${w.at(kit)}/notes.md`];
  expect(subagents[0].system).toContain(body);
  expect([loadDefinition(rooted).body, rooted.internal.lines]).toEqual([body, 2]);
  expect((await w.json('get kit:rooted')).content).toContain(body);
});

test('the index knows what the agents that we do not hold cost in the listing', async () => {
  const w = world();
  files(w, {
    [`${U}/agents/a/twin.md`]: 'name: twin',
    [`${U}/agents/longer/twin.md`]: 'name: twin',
    [`${U}/agents/shadowed.md`]: 'name: held',
    [`${U}/agents/dropped.md`]: '',
    [`${P}/agents/held.md`]: 'name: held',
  });
  await w.json('init --all --project --yes');
  const { index } = await currentIndex(w.context());
  const line = `- twin: FILE ${U}/agents/longer/twin.md (Tools: All tools)\\n`;
  expect((await ask(w, 'hi')).first.raw).toContain(line);
  expect(index.header.unregistered.bytes).toBe(line.length);
});

/** The entry that we expect Claude Code to list, with no line end. */
function listingEntry(agent) {
  if (agent.kind === 'skill') return agent.internal.entry ?? '';
  const text = agent.format === 'claude' ? decode(readFileSync(agent.path)) : undefined;
  return listingLine(agent.internal.listed?.name ?? agent.id, loadDefinition(agent), text).trimEnd();
}
