import { expect, test } from 'bun:test';
import { digest } from '../../lib/platform/paths.ts';
import { agentFile } from '../support/sandbox.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const GBK = Buffer.from('b8d6c7d9', 'hex');

test('an agent whose name and file name are in another script goes by its name', async () => {
  const w = world();
  const ids = {
    调音师: '调音师',
    'Настройщик пианино': 'настройщик-пианино',
    'API 設計者': 'api-設計者',
    समीक्षक: 'समीक्षक',
  };
  for (const name of Object.keys(ids)) w.write(`~/.claude/agents/${name}.md`, agentFile(name));
  await w.json('init --all --yes');
  expect(await w.ids()).toEqual(Object.values(ids).sort());
  for (const [name, id] of Object.entries(ids)) expect((await w.json(['get', name])).id).toBe(id);
});

test('settings that hold the hashed id of such an agent still apply', async () => {
  const w = world();
  const [pinned, excluded] = ['调音师', '园丁'].map((name) => {
    w.write(`~/.claude/agents/${name}.md`, agentFile(name));
    return `agent-${digest(name).slice(0, 6)}`;
  });
  w.write('~/.claude/agent-registry/settings.json', { pins: [pinned], exclude: [excluded] });
  await w.json('init --all --yes');
  expect([(await w.json('get 调音师')).pinned, (await w.json('get 园丁')).excluded]).toEqual([true, true]);
});

test('an agent or skill that is not UTF-8 is kept, and `init` and `check` name the file and the cause', async () => {
  const w = world();
  const text = Buffer.concat([Buffer.from('---\nname: tuner\ndescription: '), GBK, Buffer.from('\n---\nTune.')]);
  const paths = ['~/.claude/agents/tuner.md', '~/.gemini/agents/voicer.md', '~/.claude/skills/tune/SKILL.md'];
  for (const path of paths) w.write(path, text);
  const init = await w.cli('init --all --yes');
  expect(init.out + init.err).toMatch(/tuner\.md.*not valid UTF-8/);
  expect(await w.ids()).toHaveLength(2);
  const { errors, warnings } = JSON.parse((await w.cli('check --json')).out);
  const named = [...errors, ...warnings].filter(({ message }) => message.includes('not valid UTF-8'));
  expect(named.map(({ path }) => path).sort()).toEqual(paths.map((path) => w.at(path)).sort());
});

test('settings that are not UTF-8 apply with a warning, and are never rewritten', async () => {
  const w = world();
  const text = Buffer.concat([Buffer.from('// '), GBK, Buffer.from('\n{"suggestions": 1}')]);
  const path = w.write('~/.claude/agent-registry/settings.json', text);
  const { out, err } = await w.cli('config get suggestions');
  expect([out.trim(), err]).toEqual(['1', expect.stringContaining('not valid UTF-8')]);
  expect((await w.cli('config set suggestions 2')).status).toBe(1);
  expect(await Bun.file(path).bytes()).toEqual(new Uint8Array(text));
});
