import { expect, test } from 'bun:test';
import { ask } from '../support/client.ts';
import { addFiller } from '../support/fleet.ts';
import { search, useTool } from '../support/mock-api.ts';
import { useInstall } from '../support/product.ts';
import { pluginAmongSkills, skillFile } from '../support/skills.ts';
import { useWorlds } from '../support/world.ts';
import { addProcedures, addSkill, describedIn, isNamed, NAMES, offeredIn, STREAM, testBothWays } from './told.ts';

const world = useWorlds();
const install = useInstall();

test("a user's, a project's and a plugin's skill and a command are each suggested, and run on the first turn", async () => {
  const w = world();
  addFiller(w, 'skill');
  const kit = pluginAmongSkills(w, 'kit');
  const cases = [
    ['sourdough', '~/.claude/skills/sourdough/SKILL.md', 'Bakes sourdough bread and plans its fermentation schedule'],
    ['harpsichord', '.claude/skills/harpsichord/SKILL.md', 'Tunes a harpsichord to a historical temperament'],
    ['kit:beekeeping', `${kit}/skills/beekeeping/SKILL.md`, 'Inspects a beehive for varroa mites and plans treatment'],
    ['payroll', '~/.claude/commands/payroll.md', 'Calculates the monthly payroll and its tax withholding'],
  ];
  for (const [id, path, description] of cases) w.write(path, skillFile(description, '', `BODY_${id}`));
  await install(w);
  for (const [id, , description] of cases) {
    const { first, last } = await ask(w, `Please help: ${description}`, { main: [useTool('Skill', { skill: id })] });
    expect(first.raw).toMatch(new RegExp(`the Skill tool runs.*- ${id} \\(\\d\\.\\d\\d\\)`));
    expect(first.raw).not.toMatch(/FILLER|Only names from the listing/);
    expect(first.raw).toContain('- simplify: Review');
    expect(last.raw).toContain(`BODY_${id}`);
  }
});

testBothWays('pinned and used skills are described; manual-only and disabled ones are never offered', async (way) => {
  const w = world();
  addProcedures(w, 400);
  addSkill(w, 'manual', 'Handles topic1x by hand', 'disable-model-invocation: true');
  await install(w);
  await w.json('pin procedure-399');
  await w.json('disable procedure-3');
  await ask(w, '/procedure-398');
  const { first, last } = await ask(w, 'hello', { ...way(w), main: [search('topic1x topic3x')] });
  expect(describedIn(first)).toEqual(expect.arrayContaining(['procedure-398', 'procedure-399']));
  expect(describedIn(first).length).toBeLessThan(40);
  expect([isNamed(first, 'procedure-1'), isNamed(first, 'manual')]).toEqual([true, false]);
  expect(last.results[0].match(/(procedure-[13]|manual)\b/g)).toEqual(['procedure-1']);
});

test('skills stay as they are until the user agrees, who is told once', async () => {
  const w = world();
  addFiller(w, 'agent');
  addProcedures(w, 20);
  await install(w);
  await w.json('config unset skills');
  const start = () => ask(w, 'Handle topic7x from start to end', { args: STREAM });
  const [told, again] = [await start(), await start()];
  expect([told, again].map(({ out }) => out.includes('agent-registry config set skills true'))).toEqual([true, false]);
  expect([describedIn(again.first).length, offeredIn(again.first.text)]).toEqual([20, []]);
  await w.json('config set skills true');
  await w.json('config set description_budget 0');
  const { first } = await start();
  expect([describedIn(first), offeredIn(first.text)]).toEqual([[], ['procedure-7']]);
});

test("skills that the user has cut to their names stay so, a built-in one or the user's own", async () => {
  const w = world();
  addFiller(w, 'skill');
  addSkill(w, 'origami', 'Use when encountering any bug, before proposing fixes.');
  w.write('~/.claude/settings.json', { skillOverrides: { loop: 'name-only', origami: 'name-only' } });
  await install(w);
  const { first } = await ask(w, 'hello');
  expect(first.text).toContain(NAMES);
  expect(first.text).toMatch(/^- loop$/m);
  expect([describedIn(first), isNamed(first, 'origami')]).toEqual([[], true]);
});

test('the search puts an id first, however many namesakes there are, unless it cannot be called', async () => {
  const w = world();
  addFiller(w, 'agent');
  for (const folder of 'abcdefgh') w.agent(`${folder}x/reviewer`, 'Reviews code');
  await install(w);
  await w.json('disable bx:reviewer');
  const { last } = await ask(w, 'hello', { main: [search('gx:reviewer'), search('bx:reviewer')] });
  expect(offeredIn(last.results[0])).toHaveLength(5);
  expect(last.results[0].match(/^- \S+ \S+/m)[0]).toBe('- gx:reviewer (1.00):');
  expect(last.results[1]).not.toContain('bx:reviewer');
});
