import { expect, spyOn, test } from 'bun:test';
import fs from 'node:fs';
import { signatureOf } from '../../../lib/platform/fingerprint.ts';
import { contentHash } from '../../../lib/platform/paths.ts';
import { openFileCache } from '../../../lib/store/home/file-cache.ts';
import { addSpecialists } from '../../support/fleet.ts';
import { skillFile } from '../../support/skills.ts';
import { agentFile, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '~/.claude/agent-registry';
const DATABASE = `${HOME}/cache/v1/files.sqlite`;

/** A file is not remembered until the disk's clock has moved on from its last change. */
const letClockTick = () => Bun.sleep(30);

async function registered(flags = '') {
  const w = world();
  addSpecialists(w);
  for (let n = 0; n < 60; n++) w.agent(`more/filler${n}`);
  w.write('~/.claude/skills/notes/SKILL.md', skillFile('Writes release notes'));
  await letClockTick();
  await w.json(`init --all --yes ${flags}`.trim());
  return w;
}

async function markdownReadBy(run) {
  const spy = spyOn(fs, 'readFileSync');
  await run();
  const paths = spy.mock.calls.map(([path]) => String(path)).filter((path) => path.endsWith('.md'));
  spy.mockRestore();
  return [...new Set(paths.map((path) => path.replace(/.*\//, '')))];
}

test.each(['--copy', '--move'])('after init %s, a look-up reads only the file that is new', async (flag) => {
  const w = await registered(flag);
  w.agent('tuner', 'Tunes harpsichords');
  expect(await markdownReadBy(() => w.json('search harpsichords'))).toEqual(['tuner.md']);
  expect((await w.json('search harpsichords'))[0].id).toBe('tuner');
  expect((await markdownReadBy(() => w.json('rebuild --force'))).length).toBeGreaterThan(60);
});

test.each([
  ['its original changes', (w) => w.agent('more/filler1', 'Something new')],
  ['its original goes', (w) => w.delete('~/.claude/agents/more/filler1.md')],
])('a copy that the cache is wrong about is kept when %s', async (_, change) => {
  const w = await registered();
  const copy = w.at(`${HOME}/agents/more/filler1.md`);
  const hash = contentHash(fs.readFileSync(copy));
  w.write(copy, agentFile('filler1', 'Edited in the store, and nowhere else'));
  openFileCache(w.context()).note(copy, signatureOf(fs.statSync(copy)), hash);
  change(w);
  await w.json('list');
  expect(Object.values(tree(w.at(`${HOME}/archive`))).join()).toContain('and nowhere else');
});

test('an original that the cache is wrong about is not lost in a move', async () => {
  const w = await registered();
  const original = w.at('~/.claude/agents/more/filler1.md');
  const hash = contentHash(fs.readFileSync(original));
  w.agent('more/filler1', 'Edited unnoticed');
  openFileCache(w.context()).note(original, signatureOf(fs.statSync(original)), hash);
  await w.cli('init --all --move --yes');
  expect(w.read(original)).toContain('Edited unnoticed');
  await w.json('init --all --move --yes');
  expect(w.read(`${HOME}/agents/more/filler1.md`)).toContain('Edited unnoticed');
});

test.each([
  ['overwritten in the middle', (bytes) => bytes.fill(0x7b, 4096, bytes.length >> 1)],
  ['cut short', (bytes) => bytes.subarray(0, bytes.length >> 1)],
  ['not ours', () => 'x'],
])('a cache that is %s changes no result', async (_, harm) => {
  const w = await registered();
  const before = await w.json('list');
  // The copies that init has just written are about to be read again, and must be old enough to be remembered.
  await letClockTick();
  w.write(DATABASE, harm(fs.readFileSync(w.at(DATABASE))));
  w.delete(`${HOME}/cache/v1/indexes`);
  expect(await w.json('list')).toEqual(before);
  w.agent('tuner');
  expect(await markdownReadBy(() => w.json('list'))).toEqual(['tuner.md']);
});
