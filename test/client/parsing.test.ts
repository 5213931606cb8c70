import { expect, test } from 'bun:test';
import { parseAgent } from '../../lib/clients/parse.ts';
import { ask } from '../support/client.ts';
import { callAgent } from '../support/mock-api.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();

const file = (lines) => `---\nname: NAME\n${lines}\n---\nYou are NAME.\n`;
const described = (description) => file(`description: ${description}\ntools: Read`);
const having = (lines) => file(`description: Tends\n${lines}`);
const PLAIN = described('Tends');

const DROPPED = [
  ...[`\n${PLAIN}`, `\ufeff\ufeff${PLAIN}`, PLAIN.replaceAll('\n', '\r'), PLAIN.replace('\n---\n', '\n...\n')],
  ...['a\nb', 'a: x\n  b', '"a" b', "'it's'", '"a --- b"', '- a', 'a:', '12', '[a, b]', '""', '#a'].map(described),
  ...['descripton: Tends', 'Description: Tends', 'description:Tends'].map(file),
  ...['x2: a: b', 'stray words', 'tools: "Read", "Grep"', 'hooks: []'].map(having),
  ...['1', '[{type: command, command: x}]', '[{hooks: [{type: command}]}]'].map((hooks) =>
    having(`hooks: {PreToolUse: ${hooks}}`),
  ),
  ...['NAME:x', 'NAME：x', '-NAME', '[NAME]'].map((name) => PLAIN.replace('NAME', name)),
];
const MISREAD = [
  ...['Mends key #40', 'a --- b'].map(described),
  ...['Tools: Read', 'tools: Read; Grep', 'disallowed-tools: Bash', 'disallowedTools: Bash, *'].map(having),
];
const SOUND = [
  ...[PLAIN, `\ufeff${PLAIN}`, described('a: b').replaceAll('\n', '\r\n'), PLAIN.replace('\n---\n', '\n  ---\n')],
  ...['a: b #c', 'a\\nb', '"a\\nb"', 'a\n  b', '|\n  a\n  b', '>-\n  a\n\n  b', '[a] b', '`a` b', '2026-01-01'].map(
    described,
  ),
  ...['x-y: a: b\ntools: [Read, Grep]', 'tools:\n\t- Read', 'tools: Read Grep', 'tools: [Read, 7]'].map(having),
  ...['tools: Read, *', 'hooks: {Stop: 1}', 'tools: Bash(git log, git diff), Read'].map(having),
];

function install(w, texts) {
  return texts.map((text, n) => {
    const content = text.replaceAll('NAME', `case${n}x`);
    w.write(`~/.claude/agents/${n}.md`, content);
    return { text, id: `case${n}x`, agent: parseAgent(Buffer.from(content), `${n}.md`).agent };
  });
}

test('we know which files the client drops, which it misreads, and what it lists for the rest', async () => {
  const w = world();
  const cases = install(w, [...DROPPED, ...MISREAD, ...SOUND]);
  const { raw } = (await ask(w, 'hello')).first;
  const verdict = (text) => (DROPPED.includes(text) ? 'dropped' : MISREAD.includes(text) ? 'misread' : 'sound');
  for (const { text, id, agent } of cases) {
    const { name, description, run, clientDrops, clientFault } = agent;
    const denied = run.disallowedTools ? ` except ${run.disallowedTools.join(', ')}` : '';
    const entry = `- ${name}: ${description} (Tools: ${run.tools?.join(', ') ?? `All tools${denied}`})`;
    const client = raw.includes(JSON.stringify(entry).slice(1, -1))
      ? 'sound'
      : raw.includes(id)
        ? 'misread'
        : 'dropped';
    const ours = clientDrops ? 'dropped' : clientFault ? 'misread' : 'sound';
    expect({ text, client, ours }).toEqual({ text, client: verdict(text), ours: verdict(text) });
  }
});

test('a field in an odd spelling runs as our reading of it does', async () => {
  const w = world();
  w.write('CLAUDE.md', 'HOUSE_RULES');
  const odd = ['effort: Low', 'effort: [XHigh]', 'Effort: low', 'model: " Haiku "', 'model: [haiku]', 'tools: 7'];
  odd.push('omitClaudeMd: "true"', 'omitClaudeMd: yes');
  const asRead = (lines) => {
    const { run } = parseAgent(Buffer.from(having(lines)), 'a.md').agent;
    return Object.entries(run).map(([field, value]) => `${field}: ${JSON.stringify(value)}`);
  };
  const cases = install(w, odd.flatMap((lines) => [lines, asRead(lines).join('\n')]).map(having));
  const { subagents } = await ask(w, 'hello', { main: [cases.map(({ id }) => callAgent(id))] });
  const runs = cases.map(({ id }) => {
    const { raw, model, tools } = subagents.find(({ system }) => system.includes(id));
    return { model, tools, effort: JSON.parse(raw).output_config, rules: raw.includes('HOUSE_RULES') };
  });
  for (const [n, lines] of odd.entries()) expect([lines, runs[2 * n + 1]]).toEqual([lines, runs[2 * n]]);
  expect(new Set(runs.map((run) => JSON.stringify(run))).size).toBe(6);
});
