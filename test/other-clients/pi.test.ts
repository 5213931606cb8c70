import { expect, test } from 'bun:test';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import { addSkill, addSkills, installFor } from '../support/other-clients/home.ts';
import { askClient, inTerminal } from '../support/other-clients/run.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

test("every skill's file follows from the listing, wherever it lies", async () => {
  const w = world('my home');
  addSkills(w, 60);
  addSkill(w, '~/.agents/skills/scythe', 'whetting', 'About blades.');
  addSkill(w, '~/.pi/agent/skills/farm/hedging', 'hedging', 'About hedges.');
  await installFor(w, 'pi');
  await w.json('config set description_budget 0');
  const { prefix } = (await askClient('pi', w, 'hello')).first;
  expect(prefix).toContain(`\n${w.at('~/.pi/agent/skills/farm')}: hedging\n`);
  expect(prefix.split('\n').find((line) => line.startsWith(`${w.at('~/.agents/skills')}: `))).toContain(
    ' whetting (scythe/SKILL.md)',
  );
});

test("a skill from a flag, or from another client's folder, is suggested like any other", async () => {
  const w = world();
  addSkills(w, 60);
  const thatching = addSkill(w, '~/elsewhere/thatching', 'thatching', 'Repairs a thatched roof with water reed.');
  const hedging = addSkill(w, '~/.claude/skills/hedging', 'hedging', 'Lays a hawthorn hedge with a billhook.');
  await installFor(w, 'pi');
  const args = ['--skill', thatching, '--skill', hedging];
  const prompts = {
    'Repair the thatched roof with water reed': thatching,
    'Lay a hawthorn hedge with a billhook': hedging,
  };
  for (const [prompt, path] of Object.entries(prompts)) {
    expect((await askClient('pi', w, prompt, { args })).first.messages.at(-1)).toEndWith(`(${path})`);
  }
});

test('what other extensions do to the system prompt stays, before ours and after it', async () => {
  const w = world();
  addSkills(w, 60);
  await installFor(w, 'pi');
  const extensions = {
    'z.js': `(event) => { event.systemPromptOptions.sections.more = 'THEIR_TEXT'; }`,
    'a.js': `({ systemPrompt }) => ({ systemPrompt: systemPrompt + 'THEIR_TEXT' })`,
  };
  for (const [name, handler] of Object.entries(extensions)) {
    w.write(`~/.pi/agent/extensions/${name}`, `export default (pi) => pi.on('before_agent_start', ${handler});`);
    const { prefix } = (await askClient('pi', w, TERRAFORM_PROMPT)).first;
    expect(prefix).toContain('Agent Registry holds');
    expect(prefix).toContain('THEIR_TEXT');
  }
});

test('with the index gone, or the whole product, the text is its own', async () => {
  const w = world();
  addSkills(w, 60);
  const native = await askClient('pi', w, 'hello');
  await installFor(w, 'pi');
  w.delete('~/.claude/agent-registry/cache');
  w.write('~/.claude/agent-registry/manifest.json', { version: 999 });
  expect((await askClient('pi', w, 'hello')).first.raw).toBe(native.first.raw);
  w.delete('~/.claude');
  const { first, output } = await askClient('pi', w, 'hello');
  expect([first.raw, output]).toEqual([native.first.raw, native.output]);
});

test('at a terminal the user sees what was suggested, and the text holds still from prompt to prompt', async () => {
  const w = world();
  addSkills(w, 60);
  await installFor(w, 'pi');
  const { requests, output } = await inTerminal('pi', w, [
    ['[Extensions]', TERRAFORM_PROMPT],
    ['', '\r'],
    ['done', 'Now use kafka-guide'],
    ['', '\r'],
    ['suggested kafka-guide', ''],
    ['', ''],
  ]);
  expect(output).toContain('Agent Registry suggested terraform-modules');
  expect(requests[0].prefix).toContain('Agent Registry holds');
  expect(requests.map(({ prefix }) => prefix)).toEqual([requests[0].prefix, requests[0].prefix]);
});
