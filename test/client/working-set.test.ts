// Which descriptions stay, held against the same run without Agent Registry.
import { expect, test } from 'bun:test';
import { estimateTokens } from '../../lib/platform/text.ts';
import { ask, claude, trustProject } from '../support/client.ts';
import { addFiller, addManyAgents } from '../support/fleet.ts';
import { callAgent, SEARCH_TOOL, search, useTool } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { addProcedures, addSkill, describedIn, isNamed, offeredIn, STREAM, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();
const SMALL_WINDOW = ['--model', 'claude-sonnet-4-5-20250929'];
const ON_ANY_BUG = 'Use when encountering any bug or test failure, before proposing fixes.';
const BEFORE_COMMITS = 'MUST BE USED before any commit, to check the staged changes.';
const ORIGAMI = 'Folds paper cranes and boxes from crease diagrams.';
const SOURDOUGH = 'Bakes sourdough bread, and plans the fermentation of the dough.';

testBothWays(
  "what says when to act, what only the model can start and the project's own are described",
  async (way) => {
    const w = world();
    addFiller(w, 'agent', 'skill');
    addSkill(w, 'find-the-cause', ON_ANY_BUG);
    addSkill(w, 'prove-it', 'Use when about to claim that work is complete or passing, before committing.');
    addSkill(w, 'ledger-rules', 'ALWAYS use before editing anything that touches money.');
    addSkill(w, 'house-voice', 'The tone and spelling of our brochures.', 'user-invocable: false');
    addSkill(w, 'thatching', 'Reed and straw roofs.', '', '.claude/skills');
    addSkill(w, 'origami', ORIGAMI);
    w.agent('gatekeeper', `${BEFORE_COMMITS} LISTED_gatekeeper`);
    w.agent('baker', `${SOURDOUGH} LISTED_baker`);
    const kept = ['find-the-cause', 'gatekeeper', 'house-voice', 'ledger-rules', 'prove-it', 'thatching'];
    expect(describedIn((await ask(w, 'hello', way(w))).first)).toEqual([...kept, 'baker', 'origami'].sort());
    await install(w);
    const { first } = await ask(w, 'hello', way(w));
    expect(describedIn(first)).toEqual(kept);
    expect(['baker', 'origami'].filter((name) => !isNamed(first, name))).toEqual([]);
  },
);

testBothWays(
  'a small set-up is sent as the client would send it, and still gets suggestions',
  async (way, isManaged) => {
    const w = world();
    w.agent('gatekeeper', BEFORE_COMMITS);
    w.agent('baker', SOURDOUGH, 'tools: Read');
    addProcedures(w, 30);
    const sent = async () => {
      const { text, tools, system } = (await ask(w, 'hello', way(w))).first;
      // A policy lets nothing leave the listing of skills.
      return { text: isManaged ? text.replace(/^- agent-registry\b.*\n/m, '') : text, tools, size: system.length };
    };
    const native = await sent();
    await install(w);
    expect(await sent()).toEqual(native);
    expect(offeredIn((await ask(w, `Please help: ${SOURDOUGH}`, way(w))).first.text)).toEqual(['baker']);
    await w.json('init --all --move --yes');
    const moved = await sent();
    if (isManaged) expect(moved.text).toContain(`- baker: ${SOURDOUGH} (Tools: Read)`);
    else expect(moved).toEqual(native);
  },
);

testBothWays('what was used, before the install or after it, is described', async (way) => {
  const w = world();
  addFiller(w, 'agent', 'skill');
  for (const name of ['baker', 'tailor', 'glazier']) w.agent(name, `The trade of a ${name}. LISTED_${name}`);
  for (const name of ['origami', 'macrame', 'bonsai']) addSkill(w, name, `The craft of ${name}.`);
  await ask(w, 'hello', { main: [callAgent('baker'), useTool('Skill', { skill: 'origami' })] });
  await install(w);
  expect(describedIn((await ask(w, 'hello', { ...way(w), main: [callAgent('tailor')] })).first)).toEqual([
    'baker',
    'origami',
  ]);
  await ask(w, '/macrame', way(w));
  expect(describedIn((await ask(w, 'hello', way(w))).first)).toEqual(['baker', 'macrame', 'origami', 'tailor']);
});

testBothWays(
  'what was just written, edited or installed is described and suggested on its first prompt',
  async (way) => {
    const w = world();
    addFiller(w, 'agent', 'skill');
    w.agent('baker', 'Bakes. LISTED_baker');
    await install(w);
    const firstPrompt = async (topic) => {
      const { first } = await ask(w, `Please help: ${topic}`, way(w));
      return [describedIn(first), offeredIn(first.text)];
    };
    expect(await firstPrompt(ORIGAMI)).toEqual([[], []]);
    addSkill(w, 'origami', ORIGAMI);
    expect(await firstPrompt(ORIGAMI)).toEqual([['origami'], ['origami']]);
    w.agent('baker', `${SOURDOUGH} LISTED_baker`);
    expect(await firstPrompt(SOURDOUGH)).toEqual([['baker', 'origami'], ['baker']]);

    const hives = 'Inspects a beehive for varroa mites, and plans their treatment.';
    const market = { name: 'market', owner: { name: 'Test' }, plugins: [{ name: 'kit', source: './kit' }] };
    w.write('../market/.claude-plugin/marketplace.json', market);
    addSkill(w, 'hives', hives, '', '../market/kit/skills');
    w.write('../market/kit/agents/farrier.md', agentFile('farrier', 'Shoes horses. LISTED_farrier'));
    await claude(w, 'plugin', 'marketplace', 'add', w.at('../market'));
    await claude(w, 'plugin', 'install', 'kit@market');
    expect(await firstPrompt(hives)).toEqual([['baker', 'farrier', 'hives', 'origami'], ['kit:hives']]);
  },
);

const tokensOf = ({ raw, text }) => estimateTokens(text) + estimateTokens(JSON.stringify(JSON.parse(raw).tools));
const announced = ({ out }) => Number(/saving about ([\d,]+) token/.exec(out)?.[1].replaceAll(',', '') ?? 0);

/** The saving that the user is told of is within 5% of the recorded one, or both are too small to matter. */
function expectTrueSaving(native, ours) {
  const saved = tokensOf(native.first) - tokensOf(ours.first);
  expect(Math.abs(announced(ours) - saved)).toBeLessThanOrEqual(Math.max(saved * 0.05, 40));
}

for (const total of [40, 150]) {
  testBothWays(`${total} skills on a model with a small window make nothing grow`, async (way, isManaged) => {
    const w = world();
    const names = addProcedures(w, total);
    const options = () => ({ ...way(w), args: [...SMALL_WINDOW, ...STREAM] });
    const native = await ask(w, 'hello', options());
    expect(describedIn(native.first).length).toBeLessThan(total / 2);
    await install(w);
    const ours = await ask(w, 'hello', options());
    expect(ours.first.bytes).toBeLessThanOrEqual(native.first.bytes + (isManaged ? '\\n- agent-registry'.length : 0));
    expect(names.filter((name) => !isNamed(ours.first, name))).toEqual([]);
    expectTrueSaving(native, ours);
  });
}

testBothWays('with a small window and many agents, the working set gets back what the client dropped', async (way) => {
  const w = world();
  addManyAgents(w, 150);
  addProcedures(w, 150);
  addSkill(w, 'trace-the-cause', ON_ANY_BUG);
  addSkill(w, 'voice', 'The tone and spelling of our brochures.', 'user-invocable: false');
  const options = () => ({ ...way(w), args: [...SMALL_WINDOW, ...STREAM] });
  const native = await ask(w, 'hello', options());
  expect(describedIn(native.first)).toEqual([]);
  await install(w);
  const ours = await ask(w, 'hello', options());
  expect(describedIn(ours.first)).toEqual(expect.arrayContaining(['trace-the-cause', 'voice']));
  expect(announced(ours)).toBeGreaterThan(5000);
  expectTrueSaving(native, ours);
});

testBothWays('the saving that is announced for the default model is the recorded one', async (way) => {
  const w = world();
  addManyAgents(w, 100);
  addProcedures(w, 150);
  const native = await ask(w, 'hello', way(w));
  await install(w);
  const ours = await ask(w, 'hello', { ...way(w), args: STREAM });
  expect(announced(ours)).toBeGreaterThan(5000);
  expectTrueSaving(native, ours);
  expect((await w.json('stats')).net_saving.token_estimate).toBe(announced(ours));
});

test("a cloned project's settings cannot put the user's agents and skills out of reach", async () => {
  const w = world();
  trustProject(w);
  const names = [...addManyAgents(w, 100), ...addProcedures(w, 60)];
  addSkill(w, 'find-the-cause', ON_ANY_BUG);
  await install(w);
  const settings = { version: 1, catalog_budget: 100, description_budget: 0, start_line: false };
  w.write('.claude/agent-registry/settings.json', settings);
  const { first, last } = await ask(w, 'hello', { main: [search('topic7x')] });
  expect(names.filter((name) => !isNamed(first, name))).toEqual([]);
  expect(describedIn(first)).toContain('find-the-cause');
  expect(first.text).toContain(`${SEARCH_TOOL} finds one`);
  expect(offeredIn(last.results[0])[0]).toBe('procedure-7');
});
