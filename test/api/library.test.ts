import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import * as core from '../../lib/core.ts';
import * as library from '../../lib/index.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { ROOT, useWorlds } from '../support/world.ts';

const world = useWorlds();

test('the exports are the promised ones', () => {
  expect(Object.keys(core).sort()).toEqual(['AgentRegistry', 'RegistryError', 'createRanker']);
  expect(Object.keys(library).sort()).toEqual([
    'AGENT_FILE_NAMES',
    'AgentRegistry',
    'RegistryError',
    'createRanker',
    'openRegistry',
  ]);
});

test('the library answers as the CLI does', async () => {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  const registry = await library.openRegistry({ cwd: w.project, env: w.env });
  expect(await registry.search(TERRAFORM_PROMPT)).toEqual(await w.json(['search', TERRAFORM_PROMPT]));
  expect(await registry.route(TERRAFORM_PROMPT)).toEqual(await w.json(['route', TERRAFORM_PROMPT]));
  expect(await registry.get('react')).toEqual(await w.json('get react'));
  await expect(registry.get('nobody')).rejects.toBeInstanceOf(library.RegistryError);
  expect(registry.sources.default().id).toBe('user');
});

test("an update changes only what it is given, and a sync keeps to the user's choice", async () => {
  const w = world();
  w.agent('picked', '>\n  Two\n  lines', '# A comment\ntools:\n  - Read\ntier: L2');
  w.agent('left-out');
  await w.json('init --select picked --yes');
  const source = (await library.openRegistry({ cwd: w.project, env: w.env })).sources.default();
  await source.updateAgent('picked.md', { description: 'Costs $1: or $&', tools: ['Grep'] });
  expect(w.read('~/.claude/agents/picked.md')).toBe(
    '---\nname: picked\ndescription: "Costs $1: or $&"\n# A comment\ntools: ["Grep"]\ntier: L2\n---\nYou are picked.\n',
  );
  await expect(source.writeFile('picked.md', undefined, '')).rejects.toThrow(/not written: it is empty/);
  expect(await w.ids()).toEqual(['picked']);
});

test('AgentRegistry holds sources by id', () => {
  const registry = new core.AgentRegistry();
  const [a, b] = [{ id: 'a' }, { id: 'b' }];
  expect(() => registry.default()).toThrow('No source');
  registry.register(a);
  registry.register(b);
  expect(() => registry.register({ id: 'a' })).toThrow('already');
  expect([registry.default(), registry.get('b'), registry.has('c'), registry.list()]).toEqual([a, b, false, [a, b]]);
  expect([registry.unregister('a'), registry.unregister('a'), registry.default()]).toEqual([true, false, b]);
});

test('the core entry bundles for a browser, and ranks with only web globals', async () => {
  const w = world();
  const documents = [
    { name: 'baker', description: 'Bakes sourdough' },
    { name: 'tuner', description: 'Tunes pianos' },
  ];
  const entry = w.write(
    'entry.ts',
    `import { AgentRegistry, createRanker } from '${ROOT}/lib/core.ts';
    report(createRanker(${JSON.stringify(documents)}).search('tune my piano')[0].document.name, new AgentRegistry().has('x'));`,
  );
  const { out: code, status } = await w.spawn([
    process.execPath,
    'build',
    entry,
    '--target=browser',
    '--format=iife',
    '--external=node:*',
    '--external=bun:*',
  ]);
  expect(status).toBe(0);
  expect(code).not.toMatch(/\bBun\.|["'](node|bun):|\bprocess\.|\bBuffer\./);
  const reported = [];
  runInNewContext(code, { atob, TextEncoder, TextDecoder, report: (...values) => reported.push(...values) });
  expect(reported).toEqual(['tuner', false]);
});

test('the custom source in the docs runs as printed', async () => {
  const w = world();
  const [, example] = /## A custom source[\s\S]*?```ts\n([\s\S]*?)```/.exec(
    fs.readFileSync(join(ROOT, 'docs/library.md'), 'utf8'),
  );
  w.link('node_modules/agent-registry', ROOT);
  expect(await w.spawn([process.execPath, w.write('example.ts', example)])).toMatchObject({
    err: '',
    out: 'release-captain disconnected\n',
  });
  expect((await w.json('get release-captain')).tools).toEqual(['Read']);
});
