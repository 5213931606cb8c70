import { afterEach, expect, test } from 'bun:test';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { updateUse } from '../../lib/store/use/update.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { agentFile, ROOT, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SERVER = [join(ROOT, 'bin/cli.js'), 'mcp'];
const clients = [];
afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())));

const addSkill = (w, folder, name, description, header) =>
  w.write(`${folder}/${name}/SKILL.md`, agentFile(name, description, header, `The steps of ${name}.`));

async function connect(...flags) {
  const w = world();
  addSpecialists(w);
  addSkill(w, '~/.agents/skills', 'thatching', 'Repairs a thatched roof with water reed.');
  await w.json('init --all --yes');
  const client = new Client({ name: 'test', version: '1' });
  clients.push(client);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [...SERVER, ...flags], cwd: w.project, env: w.env }),
  );
  const call = async (name, input) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { w, client, call };
}

test("the SDK's client finds and reads agents and skills, and a read counts as a use", async () => {
  const { w, client, call } = await connect();
  const { tools } = await client.listTools();
  expect(tools.map(({ name, inputSchema }) => [name, inputSchema.required])).toEqual([
    ['search', ['query']],
    ['get', ['name']],
  ]);
  expect((await call('search', { query: TERRAFORM_PROMPT })).text).toMatch(
    /^- terraform-engineer \(\d\.\d\d\): Builds/,
  );
  expect((await call('search', { query: 'thatched roof' })).text).toContain(
    w.at('~/.agents/skills/thatching/SKILL.md'),
  );
  expect((await call('get', { name: 'terraform-engineer' })).text).toContain('You are terraform-engineer.');
  expect((await call('get', { name: 'Thatching' })).text).toContain('The steps of thatching.');
  expect(updateUse(w.context()).use('skill', 'thatching').uses).toBe(1);
});

test('each call sees the files and the settings as they are then', async () => {
  const { w, call } = await connect();
  addSkill(w, '.agents/skills', 'hedging', 'Lays a hawthorn hedge.');
  addSkill(w, '.agents/skills', 'felling', 'Fells a hawthorn hedge.', 'disable-model-invocation: true');
  const { text } = await call('search', { query: 'hawthorn hedge' });
  expect(text).toContain('- hedging');
  expect(text).not.toContain('felling');
  await w.json('disable hedging');
  expect((await call('search', { query: 'hawthorn hedge' })).text).not.toContain('hedging');
});

test('of two namesakes get gives the agent, unless asked for the skill', async () => {
  const { w, call } = await connect();
  addSkill(w, '~/.agents/skills', 'postgres-tuner', 'Tunes a database.');
  expect((await call('get', { name: 'postgres-tuner' })).text).toContain('You are postgres-tuner.');
  expect((await call('get', { name: 'postgres-tuner', kind: 'skill' })).text).toContain('The steps of');
});

test('--client searches only the skills that this client loads', async () => {
  const { w, call } = await connect('--client', 'codex');
  addSkill(w, '~/.claude/skills', 'reed-cutting', 'Cuts water reed for a thatched roof.');
  const { text } = await call('search', { query: `water reed for a thatched roof, ${TERRAFORM_PROMPT}` });
  expect(text.match(/^- \S+/gm)).toEqual(['- thatching']);
});

test('get returns nothing that is not in the registry', async () => {
  const { w, call } = await connect();
  const notes = w.write('~/.agents/skills/thatching/notes.md', 'PRIVATE');
  w.write('notes.md', 'PRIVATE');
  for (const name of [notes, 'notes.md', 'thatching/notes.md', '../project/notes.md', '*', 'a\0b', '__proto__']) {
    expect(await call('get', { name })).toEqual({ text: expect.stringContaining('is named'), isError: true });
  }
});

test("bad requests get the protocol's errors, and the server goes on", async () => {
  const { client, call } = await connect();
  await expect(call('run', {})).rejects.toMatchObject({ code: -32602 });
  for (const input of [{}, { query: 7 }, { query: ' ' }, { query: 'a'.repeat(100_001) }]) {
    expect(await call('search', input)).toEqual({ text: expect.stringContaining('query'), isError: true });
  }
  const answers = [];
  const { onmessage } = client.transport;
  client.transport.onmessage = (message) => (message.error ? answers.push(message.error.code) : onmessage(message));
  await client.transport.send({ jsonrpc: '2.0', id: 'x', method: 'nothing/such' });
  await client.transport.send({ id: 'y', method: 7 });
  expect((await call('search', { query: 'thatched roof' })).text).toContain('- thatching');
  expect(answers.sort()).toEqual([-32600, -32601]);
});

test('it ends when its input does, and prints nothing of its own', async () => {
  expect(await world().spawn([process.execPath, ...SERVER], { stdin: '' })).toMatchObject({
    status: 0,
    out: '',
    err: '',
  });
});
