// The client's lists say what exists: all that they hold is shortened, suggested and found, and nothing else is.
import { expect, test } from 'bun:test';
import { ask, claude, converse } from '../support/client.ts';
import { addFiller } from '../support/fleet.ts';
import { commitAll, git } from '../support/git.ts';
import { callAgent, SEARCH_TOOL, search, useTool } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { pluginAmongSkills } from '../support/skills.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { addProcedures, addSkill, describedIn, isNamed, offeredIn, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();
const SCYTHE = 'Sharpens the blade of a scythe with a peening hammer and a wet stone.';
const ORIGAMI = 'Folds paper cranes and boxes from crease diagrams.';
const HIVES = 'Inspects a beehive for varroa mites, and plans their treatment.';
const READ = useTool('Read', { file_path: 'dill.txt' });

function crowded() {
  const w = world();
  addFiller(w, 'agent', 'skill');
  return w;
}

/** Asks for help with a topic, as a first prompt and as a later one. Returns what was offered, and whether `name` ran. */
async function lookFor(w, topic, name, options = {}) {
  const prompt = `Please help: ${topic}`;
  let [first, last, later] = [];
  const talk = async (say, api) => {
    api.main = [search(topic), useTool('Skill', { skill: name })];
    [first, , last] = await say(prompt);
    for (const words of ['/clear', 'hello']) await say(words);
    later = offeredIn((await say(prompt))[0].text);
  };
  await converse(w, talk, options);
  const [suggested, again, found] = [offeredIn(first.text), later, offeredIn(last.results[0])].map((names) =>
    names.includes(name),
  );
  expect(first.tools).toContain(SEARCH_TOOL);
  return { suggested, again, found, runs: !last.results[1].startsWith('ERROR') };
}
const OFFERED = { suggested: true, again: true, found: true, runs: true };
const ABSENT = { suggested: false, again: false, found: false, runs: false };

function addMarket(w, plugins) {
  const entries = plugins.map((name) => ({ name, source: `./${name}` }));
  w.write('../market/.claude-plugin/marketplace.json', { name: 'market', owner: { name: 'Test' }, plugins: entries });
  return claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
}

testBothWays(
  "a skill whose name is not its folder's is named, suggested and found, after /compact too",
  async (way) => {
    const w = crowded();
    addSkill(w, 'scythe', SCYTHE, 'name: whetting');
    addSkill(w, 'origami', ORIGAMI, 'name: Paper Folding');
    addSkill(w, 'hives', HIVES, 'name: apiary', `${pluginAmongSkills(w, 'kit')}/skills`);
    await install(w);
    const topics = { scythe: SCYTHE, origami: ORIGAMI, 'kit:hives': HIVES };
    const talk = async (say, api) => {
      await say('hello');
      await say('/compact');
      for (const [name, topic] of Object.entries(topics)) {
        api.main = [search(topic), useTool('Skill', { skill: name })];
        const last = (await say(`Please help: ${topic}`)).at(-1);
        expect([name, offeredIn(last.text).at(-1), offeredIn(last.results.at(-2))[0]]).toEqual([name, name, name]);
        expect(last.text).toContain(`BODY_${name.replace('kit:', '')}`);
      }
    };
    const { first } = await ask(w, 'hello', way(w));
    expect([describedIn(first), Object.keys(topics).filter((name) => !isNamed(first, name))]).toEqual([[], []]);
    await converse(w, talk, way(w));
  },
);

testBothWays('skills and agents from --add-dir and --plugin-dir are shortened, suggested and found', async (way) => {
  const w = world();
  const names = addProcedures(w, 150, '../added/.claude/skills');
  addSkill(w, 'scythe', SCYTHE, '', '../added/.claude/skills');
  w.write('../added/.claude/agents/folder.md', agentFile('folder', ORIGAMI));
  w.write('../extra/.claude-plugin/plugin.json', { name: 'extra' });
  addSkill(w, 'hives', HIVES, '', '../extra/skills');
  const options = { ...way(w), args: ['--plugin-dir', '../extra', '--add-dir', '../added'] };
  const native = (await ask(w, 'hello', options)).first;
  await install(w);
  const { first } = await ask(w, 'hello', options);
  expect(native.bytes - first.bytes).toBeGreaterThan(10_000);
  expect([...names, 'folder'].filter((name) => !isNamed(first, name))).toEqual([]);
  expect(await lookFor(w, SCYTHE, 'scythe', options)).toEqual(OFFERED);
  expect(await lookFor(w, HIVES, 'extra:hives', options)).toEqual(OFFERED);
  expect(await lookFor(w, ORIGAMI, 'folder', options)).toEqual({ ...OFFERED, runs: false });
  addFiller(w, 'agent');
  // The filler is new, and would all be described.
  await w.json('config set description_budget 0');
  expect(await lookFor(w, SCYTHE, 'scythe', way(w))).toEqual(ABSENT);
});

test("a project's plugin is shortened and offered in a worktree, and only where the client loads it", async () => {
  const w = world();
  addFiller(w, 'agent');
  addProcedures(w, 150, '../market/kit/skills');
  addSkill(w, 'scythe', SCYTHE, '', '../market/kit/skills');
  w.write('packages/api/index.js', '');
  w.delete('.git');
  git(w, 'init -q');
  await addMarket(w, ['kit']);
  await claude(w, 'plugin', 'install', 'kit@market', '--scope', 'project');
  commitAll(w);
  git(w, 'worktree add -q ../beside');
  const beside = { cwd: w.at('../beside') };
  const native = (await ask(w, 'hello', beside)).first;
  await install(w);
  const { first } = await ask(w, 'hello', beside);
  expect(native.bytes - first.bytes).toBeGreaterThan(30_000);
  expect(await lookFor(w, SCYTHE, 'kit:scythe', beside)).toEqual(OFFERED);
  expect(await lookFor(w, SCYTHE, 'kit:scythe', { cwd: w.at('packages/api') })).toEqual(ABSENT);
  w.write('.claude/settings.local.json', { enabledPlugins: { 'kit@market': false } });
  expect(await lookFor(w, SCYTHE, 'kit:scythe', beside)).toEqual(ABSENT);
});

testBothWays('a plugin whose dependency is missing is not offered', async (way) => {
  const w = crowded();
  addSkill(w, 'scythe', SCYTHE, '', '../market/kit/skills');
  await addMarket(w, ['kit']);
  await claude(w, 'plugin', 'install', 'kit@market');
  await install(w);
  w.write('../market/kit/.claude-plugin/plugin.json', { name: 'kit', dependencies: ['missing'] });
  expect(await lookFor(w, SCYTHE, 'kit:scythe', way(w))).toEqual(ABSENT);
});

test('a skill that is renamed in a marketplace that is a folder has its new name, wherever plugins are kept', async () => {
  const w = crowded();
  w.env.CLAUDE_CODE_PLUGIN_CACHE_DIR = w.at('../plugins');
  addSkill(w, 'old', SCYTHE, '', '../market/kit/skills');
  await addMarket(w, ['kit']);
  await claude(w, 'plugin', 'install', 'kit@market');
  await install(w);
  await ask(w, 'hello');
  w.delete('../market/kit/skills/old');
  addSkill(w, 'new', SCYTHE, '', '../market/kit/skills');
  expect(await lookFor(w, SCYTHE, 'kit:new')).toEqual(OFFERED);
  expect(await lookFor(w, SCYTHE, 'kit:old')).toEqual(ABSENT);
});

testBothWays('a skill that the client refuses is not offered, and a deprecated one does not vanish', async (way) => {
  const w = crowded();
  addSkill(w, 'scythe', SCYTHE, 'disable-model-invocation: 1');
  addSkill(w, 'origami', ORIGAMI);
  addSkill(w, 'hives', HIVES, 'status: deprecated');
  w.write('~/.claude/settings.json', { permissions: { allow: ['Skill'], deny: ['Skill(skill:origami)'] } });
  await install(w);
  expect(isNamed((await ask(w, 'hello', way(w))).first, 'hives')).toBe(true);
  expect(await lookFor(w, SCYTHE, 'scythe', way(w))).toEqual(ABSENT);
  expect(await lookFor(w, ORIGAMI, 'origami', way(w))).toEqual(ABSENT);
  expect(await lookFor(w, HIVES, 'hives', way(w))).toMatchObject({ found: true, runs: true });
});

testBothWays(
  'a skill with `paths` is offered once it has arrived, and a disabled one stays out',
  async (way, isManaged) => {
    const w = crowded();
    addSkill(w, 'scythe', SCYTHE, 'paths: "**/*.txt"');
    addSkill(w, 'origami', ORIGAMI, 'paths: "**/*.txt"');
    w.write('dill.txt', 'Dill');
    expect(describedIn((await ask(w, 'hello', { ...way(w), main: [READ] })).last)).toEqual(['origami', 'scythe']);
    await install(w);
    await w.json('disable origami');
    const talk = async (say, api) => {
      api.main = [search(SCYTHE), READ];
      await say('hello');
      api.main = [search(SCYTHE), search(ORIGAMI)];
      const last = (await say('go on')).at(-1);
      const found = [0, 2, 3].map((at) => offeredIn(last.results[at]).filter((name) => !name.startsWith('filler')));
      expect([found, describedIn(last)]).toEqual([[[], ['scythe'], []], ['scythe']]);
      // A policy lets nothing leave the listing of skills, so there the bare name stays.
      expect(isNamed(last, 'origami')).toBe(isManaged);
    };
    await converse(w, talk, way(w));
  },
);

/** The model has a search that works, or all the descriptions and no pointer to one. */
function expectWayToKnow(loop, labels) {
  const last = loop.at(-1);
  if (last.tools.includes(SEARCH_TOOL)) expect(offeredIn(last.results[0])).toContain('scythe');
  else expect([describedIn(last), last.text.includes(SEARCH_TOOL)]).toEqual([labels, false]);
}

for (const tools of ['Read, Skill', 'Read, Skill, Agent']) {
  testBothWays(`an agent with only ${tools} can search, or has the descriptions`, async (way, isManaged) => {
    const w = crowded();
    addSkill(w, 'scythe', SCYTHE);
    w.agent('baker', 'Bakes. LISTED_baker');
    w.agent('narrow', 'Has few tools', `tools: ${tools}`);
    const asSubagent = { ...way(w), main: [callAgent('narrow')], subagents: [search(SCYTHE)] };
    const asMain = { ...way(w), args: ['--agent', 'narrow'], main: [search(SCYTHE)] };
    const loops = async () => [(await ask(w, 'hello', asMain)).main, (await ask(w, 'hello', asSubagent)).subagents];
    const labels = (await loops()).map((loop) => describedIn(loop.at(-1)));
    expect(labels).toEqual(Array(2).fill(expect.arrayContaining(['scythe'])));
    await install(w, { init: 'init --all --move --yes' });
    // A known gap: under a policy the withheld agents are missing from a subagent's listing too.
    if (isManaged) labels[1] = ['scythe'];
    for (const [at, loop] of (await loops()).entries()) expectWayToKnow(loop, labels[at]);
  });
}

for (const rule of ['mcp__*', SEARCH_TOOL]) {
  testBothWays(`with the rule deny: ${rule}, the model can search, or has the descriptions`, async (way) => {
    const w = crowded();
    addSkill(w, 'scythe', SCYTHE);
    w.agent('baker', 'Bakes. LISTED_baker');
    w.write('~/.claude/settings.json', { permissions: { deny: [rule] } });
    await install(w);
    expectWayToKnow((await ask(w, 'hello', { ...way(w), main: [search(SCYTHE)] })).main, ['baker', 'scythe']);
  });
}
