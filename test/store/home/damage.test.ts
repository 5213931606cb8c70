import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../../lib/platform/limits.ts';
import { indexPath } from '../../../lib/store/index/locations.ts';
import { SCHEMAS } from '../../../scripts/schemas.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../../support/fleet.ts';
import { agentFile, ROOT, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '~/.claude/agent-registry';

async function moved() {
  const w = world();
  addSpecialists(w);
  const before = tree(w.at('~/.claude/agents'));
  await w.json('init --all --move --yes');
  return { w, before };
}

describe('damage', () => {
  const harms = {
    deleted: (path) => fs.rmSync(path),
    emptied: (path) => fs.writeFileSync(path, ''),
    'cut short': (path) => fs.truncateSync(path, fs.statSync(path).size >> 1),
    'overwritten in the middle': (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(0x7b, 100, 500)),
  };

  test.each(Object.keys(harms))('an index or registry.json that is %s heals', async (harm) => {
    const { w } = await moved();
    const index = indexPath({ ...w.context(), project: undefined }, 'index.bin');
    for (const path of [index, w.at(`${HOME}/references/registry.json`)]) {
      const sound = fs.readFileSync(path);
      harms[harm](path);
      await w.suggest(TERRAFORM_PROMPT);
      expect((await w.json('search terraform'))[0].id).toBe('terraform-engineer');
      expect(fs.readFileSync(path).equals(sound)).toBe(true);
    }
  });

  test.each([true, false])(
    'a damaged manifest is kept aside, and every moved agent goes back (backup: %p)',
    async (hasBackup) => {
      const { w, before } = await moved();
      const damaged = w.read(`${HOME}/manifest.json`).slice(0, 300);
      w.write(`${HOME}/manifest.json`, damaged);
      if (!hasBackup) w.delete(`${HOME}/state`);
      const { out, err } = await w.cli('list -s');
      expect(out.trim().split('\n')).toHaveLength(5);
      expect(w.read(/kept as (\S+\.json)/.exec(err)[1])).toBe(damaged);
      await w.json('restore --all --yes');
      expect(tree(w.at('~/.claude/agents'))).toEqual(before);
    },
  );

  test('a file put in the home by hand is an agent, and is never written over', async () => {
    const { w } = await moved();
    w.write(`${HOME}/agents/by-hand.md`, agentFile('by-hand'));
    w.write(`${HOME}/agents/notes.md`, '# Mine');
    w.agent('notes');
    expect(await w.ids()).toEqual(expect.arrayContaining(['by-hand', 'notes']));
    expect(w.read(`${HOME}/agents/notes.md`)).toBe('# Mine');
  });
});

describe('versions', () => {
  test.each(['manifest.json', 'settings.json', 'references/registry.json'])(
    'a newer %s is refused, and nothing is written',
    async (file) => {
      const { w } = await moved();
      w.write(`${HOME}/${file}`, { version: 2, future: true });
      const before = tree(w.home);
      for (const line of [
        'list',
        'init --all --yes',
        'rebuild',
        'restore --all --yes',
        'config set threshold 0.6',
        'uninstall --yes',
      ]) {
        expect(await w.cli(line)).toMatchObject({
          status: 1,
          err: expect.stringContaining(`${file} has format version 2`),
        });
      }
      expect(tree(w.home)).toEqual(before);
      expect((await w.hook('session_start', { source: 'startup' })).systemMessage).toContain('hides nothing');
    },
  );

  // test/fixtures/home-v1 is a home as version 1 wrote it. It is never regenerated.
  test('a version 1 home opens whole', async () => {
    const w = world();
    fs.cpSync(join(ROOT, 'test/fixtures/home-v1'), w.at('~/.claude'), { recursive: true });
    const { agents } = await w.json('list');
    expect(agents.map(({ id, mode }) => `${id} ${mode}`).sort()).toEqual([
      'adopted import',
      'copied copy',
      'from-git copy',
      'imported import',
      'moved move',
      'temporary runtime',
    ]);
    for (const { id, path } of agents) expect((await w.cli(`get ${id} --raw`)).bytes).toEqual(fs.readFileSync(path));
    expect(await w.json('get copied')).toMatchObject({ tier: 'L2', pinned: true, team: 'core' });
    expect((await w.json('get old-name')).id).toBe('adopted');
    expect(await w.json('config get threshold')).toBe(0.6);
    expect((await w.json('stats')).usage).toContainEqual({ id: 'moved', suggested: 0, used: 1 });
    expect((await w.json('log removed')).entries.map(({ event }) => event)).toEqual(['removed', 'added']);
    await w.json('restore moved removed --yes');
    expect(tree(w.at('~/.claude/agents'))).toMatchObject({
      'ops/moved.md': `600 ${agentFile('moved')}`,
      'removed.md': `644 ${agentFile('removed')}`,
    });
  });

  test('the published JSON Schemas are those that the product validates with', () => {
    for (const [name, text] of Object.entries(SCHEMAS))
      expect(fs.readFileSync(join(ROOT, 'references', name), 'utf8')).toBe(text);
  });
});

describe('limits', () => {
  /** Caps on CPU seconds and on data memory, which a run that took in such input would break. */
  const capped = (w, ...args) =>
    w.spawn([
      'bash',
      '-c',
      'ulimit -t 30; ulimit -d 1500000; exec "$@"',
      'capped',
      join(ROOT, 'bin/agent-registry'),
      ...args,
    ]);

  test('each file past one is refused with its cause, and the rest are taken', async () => {
    const w = world();
    w.agent('fine');
    fs.truncateSync(w.write('~/.claude/agents/huge.md', agentFile('huge')), 2 * 2 ** 30);
    w.agent('long-header', 'x'.repeat(LIMITS.headerChars));
    w.agent('nested', 'Deep', `tools: ${'['.repeat(20_000)}`);
    w.agent(`${'d/'.repeat(LIMITS.folderDepth + 1)}deep`);
    await w.spawn(['mkfifo', w.at('~/.claude/agents/pipe.md')]);
    const { status, out } = await capped(w, 'init', '--all', '--move', '--yes', '--json');
    const { moved: taken, skipped } = JSON.parse(out);
    expect([status, taken]).toEqual([0, ['fine']]);
    expect(skipped.map(({ cause }) => /deeper|larger|longer|regular/.exec(cause)?.[0]).sort()).toEqual([
      'deeper',
      'deeper',
      'larger',
      'longer',
      'regular',
    ]);
  });

  test('too many agents, too long a query and endless input are refused', async () => {
    const w = world();
    fs.mkdirSync(w.at('many'));
    for (let n = 0; n <= LIMITS.agents; n++) fs.writeFileSync(w.at(`many/${n}.md`), '');
    for (const args of [
      ['init', '--yes', '--from', 'many'],
      ['search', 'x'.repeat(LIMITS.queryChars + 1)],
      ['register', '/dev/zero'],
    ]) {
      expect(await capped(w, ...args)).toMatchObject({ status: 1, err: expect.stringContaining('the limit of') });
    }
    fs.mkdirSync(w.at('~/.claude'), { recursive: true });
    fs.renameSync(w.at('many'), w.at('~/.claude/agents'));
    expect(await capped(w, 'init', '--all', '--yes')).toMatchObject({
      status: 1,
      err: expect.stringMatching(/\.claude\/agents: .*the limit of/),
    });
  });
});
