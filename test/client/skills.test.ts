import { expect, test } from 'bun:test';
import { ask, converse } from '../support/client.ts';
import { addManyAgents, addSpecialists } from '../support/fleet.ts';
import { callAgent, useTool } from '../support/mock-api.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const search = (query) => useTool('mcp__agent-registry__search', { query });
const skillFile = (description, header = '', body = 'Do it.') =>
  `---\ndescription: ${description}\n${header}---\n${body}\n`;
const FILLER =
  'It lays out the steps in order, says what to check after each, and gives the usual remedies when one fails.';

function addSkills(w, total) {
  return Array.from({ length: total }, (_, n) => {
    w.write(
      `~/.claude/skills/procedure-${n}/SKILL.md`,
      skillFile(`LISTED_${n} Handles topic${n}x from start to end. ${FILLER}`, '', `BODY_${n}`),
    );
    return `procedure-${n}`;
  });
}

test("a user's, a project's and a plugin's skill and a command are each suggested, and run on the first turn", async () => {
  const w = world();
  addSkills(w, 12);
  w.write('~/.claude/skills/kit/.claude-plugin/plugin.json', { name: 'kit' });
  const cases = [
    ['sourdough', '~/.claude/skills/sourdough/SKILL.md', 'Bakes sourdough bread and plans its fermentation schedule'],
    ['harpsichord', '.claude/skills/harpsichord/SKILL.md', 'Tunes a harpsichord to a historical temperament'],
    [
      'kit:beekeeping',
      '~/.claude/skills/kit/skills/beekeeping/SKILL.md',
      'Inspects a beehive for varroa mites and plans treatment',
    ],
    ['payroll', '~/.claude/commands/payroll.md', 'Calculates the monthly payroll and its tax withholding'],
  ];
  for (const [id, path, description] of cases) w.write(path, skillFile(description, '', `BODY_${id}`));
  await w.install('--yes');
  for (const [id, , description] of cases) {
    const { first, last } = await ask(w, `Please help: ${description}`, { main: [useTool('Skill', { skill: id })] });
    expect(first.raw).toMatch(new RegExp(`the Skill tool runs.*- ${id} \\(\\d\\.\\d\\d\\)`));
    expect(first.raw).not.toMatch(/LISTED_|Only names from the listing/);
    expect(first.raw).toContain('- simplify: Review');
    expect(last.raw).toContain(`BODY_${id}`);
  }
});

test('pinned and used skills keep their descriptions; manual-only, denied and disabled ones are never offered', async () => {
  const w = world();
  addSkills(w, 400);
  w.write('~/.claude/skills/manual/SKILL.md', skillFile('Handles topic1x by hand', 'disable-model-invocation: true\n'));
  w.write('~/.claude/settings.json', { permissions: { deny: ['Skill(procedure-2)'] } });
  await w.install('--yes');
  await w.json('pin procedure-399');
  await w.json('disable procedure-3');
  await ask(w, '/procedure-398');
  const { first, last } = await ask(w, 'hello', {
    main: [search('topic1x topic2x topic3x topic4x')],
    args: ['--disallowedTools', 'Skill(procedure-4)'],
  });
  expect(first.raw.match(/LISTED_\d+/g).sort()).toEqual(['LISTED_398', 'LISTED_399']);
  expect(first.raw.match(/procedure-[1-4]\b/g)).toEqual(['procedure-1']);
  expect(last.results[0].match(/(procedure-[1-4]|manual)\b/g)).toEqual(['procedure-1']);
});

test('a handful of skills stays as it is, and so do all until the user agrees, who is told once', async () => {
  const w = world();
  addSpecialists(w);
  addSkills(w, 5);
  await w.install('--yes');
  const listed = async () => (await ask(w, 'hello')).first.raw.match(/LISTED_\d+/g)?.length;
  expect(await listed()).toBe(5);

  addSkills(w, 20);
  await w.json('config unset skills');
  const start = async () => (await w.hook('session_start', { source: 'startup' })).systemMessage;
  expect(await start()).toContain('agent-registry config set skills true');
  expect(await start()).toBeUndefined();
  expect(await listed()).toBe(20);
  expect(await w.suggest('Handle topic7x from start to end')).not.toContain('procedure-7');
  await w.json('config set skills true');
  expect(await listed()).toBeUndefined();
  expect(await w.suggest('Handle topic7x from start to end')).toContain('- procedure-7 (');
});

test('300 agents and 150 skills cost at most 12% with every name visible, and stats agrees', async () => {
  const w = world();
  const bare = (await ask(w, 'hello')).first.bytes;
  const names = [...addManyAgents(w, 300), ...addSkills(w, 150)];
  const native = (await ask(w, 'hello')).first.bytes - bare;
  await w.install('--yes');
  const { first } = await ask(w, 'hello');
  const words = new Set(first.raw.split(/\\n|[ "]/));
  expect(names.filter((name) => !words.has(name))).toEqual([]);
  expect(first.bytes - bare).toBeLessThanOrEqual(native * 0.12);
  const stats = await w.json('stats');
  expect(Math.abs(stats.listing.bytes / native - 1)).toBeLessThan(0.1);
  expect(Math.abs(stats.net_saving.bytes / (native - (first.bytes - bare)) - 1)).toBeLessThan(0.1);
});

test('what the budget leaves unnamed is found with the tool and run, in a subagent too, and the prefix holds', async () => {
  const w = world();
  addManyAgents(w, 100);
  addSkills(w, 100);
  await w.install('--yes');
  await w.json('config set catalog_budget 500');
  await converse(
    w,
    async (say, api) => {
      api.main = [search('kafka debugger'), callAgent('kafka-debugger'), callAgent('general-purpose')];
      api.subagents = [{ type: 'text', text: 'done' }, search('topic97x'), useTool('Skill', { skill: 'procedure-97' })];
      const requests = [...(await say('hello')), ...(await say('thanks'))];
      const [main, subagents] = [false, true].map((is) => requests.filter(({ subagent }) => Boolean(subagent) === is));
      expect(main[0].raw).not.toMatch(/kafka-debugger|procedure-97/);
      expect(main[1].results[0]).toMatch(/Agent tool runs.*\n- kafka-debugger \(/);
      expect(subagents[0].system).toContain('You are kafka-debugger.');
      expect(subagents[2].results[0]).toMatch(/Skill tool runs:\n- procedure-97 \(/);
      expect(subagents[3].raw).toContain('BODY_97');
      const listings = main.map(({ raw }) => raw.match(/Agent Registry holds.*?(?=\\n\\n|")/g).join());
      expect(new Set(listings).size).toBe(1);
    },
    { args: ['--permission-mode', 'default'] },
  );
});

test('the tool puts an id first, however many namesakes there are, unless it cannot be called', async () => {
  const w = world();
  for (const folder of 'abcdefgh') w.agent(`${folder}x/reviewer`, 'Reviews code');
  await w.install('--yes');
  await w.json('disable bx:reviewer');
  const { last } = await ask(w, 'hello', { main: [search('gx:reviewer'), search('bx:reviewer')] });
  expect(last.results[0].match(/^- \S+/gm)).toHaveLength(5);
  expect(last.results[0].match(/^- \S+ \S+/m)[0]).toBe('- gx:reviewer (1.00):');
  expect(last.results[1]).not.toContain('bx:reviewer');
});
