import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { addManyAgents, addSpecialists } from '../../support/fleet.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { agentFile, originals, outsideHome, ROOT, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const CLI = join(ROOT, 'bin/agent-registry');
const OPERATIONS = [
  'writeFileSync',
  'renameSync',
  'unlinkSync',
  'linkSync',
  'symlinkSync',
  'mkdirSync',
  'chmodSync',
  'utimesSync',
  'fsyncSync',
  'copyFileSync',
  'rmSync',
  'readFileSync',
];
/** A sweep runs its command three times for each of some 200 file operations. */
const SWEEP_MS = 900_000;
const [MOVE, RESTORE] = ['init --all --move --yes', 'restore --all --yes'];

/**
 * Fails the nth file operation; a write gets half its bytes down first. `death` also fails every later one, so that no
 * clean-up runs. Returns whether there was an nth.
 */
async function withFault(n, kind, run) {
  const real = Object.fromEntries(OPERATIONS.map((name) => [name, fs[name]]));
  let calls = 0;
  for (const name of OPERATIONS) {
    fs[name] = (...args) => {
      if (++calls < n || (calls > n && kind !== 'death')) return real[name](...args);
      if (calls === n && name === 'writeFileSync') real[name](args[0], args[1].slice(0, args[1].length >> 1));
      throw Object.assign(new Error('injected'), { code: kind === 'death' ? 'EIO' : kind, path: String(args[0]) });
    };
  }
  try {
    await run();
  } finally {
    Object.assign(fs, real);
  }
  return calls >= n;
}

function plant(w) {
  w.write('~/.claude/agents/ops/one.md', agentFile('one'), 0o600);
  w.write('../shelf/two.md', agentFile('two'));
  w.link('~/.claude/agents/two.md', '../../../shelf/two.md');
  w.write('.claude/agents/three.md', agentFile('three'));
}

describe.each(['death', 'ENOSPC', 'EROFS'])('%s at any file operation', (kind) => {
  test.each([MOVE, RESTORE])(
    'of "%s" loses nothing, and the next run finishes the job',
    async (command) => {
      let n = 0;
      for (let struck = true; struck; ) {
        const w = new Sandbox();
        try {
          plant(w);
          const before = outsideHome(w);
          if (command === RESTORE) await w.json(MOVE);
          struck = await withFault(++n, kind, () => w.cli(command));
          const files = Object.values(tree(w.root));
          for (const name of ['one', 'two', 'three'])
            expect(files.some((file) => file.endsWith(agentFile(name)))).toBe(true);

          await w.json(command);
          const modes = (await w.json('list')).agents.map(({ id, mode }) => `${id} ${mode}`);
          expect([n, ...modes]).toEqual([
            n,
            ...['three', 'one', 'two'].map((id) => `${id} ${command === MOVE ? 'move' : 'copy'}`),
          ]);
          await w.json(RESTORE);
          expect([n, outsideHome(w)]).toEqual([n, before]);
        } finally {
          w.dispose();
        }
      }
      expect(n).toBeGreaterThan(50);
    },
    SWEEP_MS,
  );
});

test('an original edited between its copy and its removal stays', async () => {
  const w = world();
  const path = w.agent('one', 'Before');
  const { fsyncSync } = fs;
  fs.fsyncSync = (fd) => {
    if (w.exists('~/.claude/agent-registry/agents/one.md')) fs.writeFileSync(path, agentFile('one', 'After'));
    fsyncSync(fd);
  };
  const outcome = await w.cli(MOVE).finally(() => Object.assign(fs, { fsyncSync }));
  expect(outcome).toMatchObject({ status: 1, err: expect.stringContaining('changed while it was being moved') });
  expect(await w.json('get one')).toMatchObject({ summary: 'After', mode: 'copy' });
});

test('real SIGKILLs during moves and restores end with an identical tree', async () => {
  const w = world();
  addManyAgents(w, 60, '../collection');
  const { status, out, err } = await w.spawn([
    process.execPath,
    join(ROOT, 'scripts/kill-test.ts'),
    w.at('../collection'),
    '4',
  ]);
  expect([status, err]).toEqual([0, '']);
  expect(out).toMatch(/4 of 4 rounds ended with an identical tree/);
});

test('a dead process cannot hold the lock, and a live one makes others wait', async () => {
  const w = world();
  w.agent('one');
  const code = `import { withLock } from '${ROOT}/lib/platform/lock.ts'; import { locate } from '${ROOT}/lib/platform/context.ts';
    withLock(locate(process.env, '/'), () => { console.log('held'); Bun.sleepSync(200000); });`;
  const holder = Bun.spawn([process.execPath, '-e', code], { env: w.env, cwd: w.root });
  await holder.stdout.getReader().read();
  const writer = w.spawn([CLI, 'init', '--all', '--yes']);
  await Bun.sleep(1500);
  expect(w.exists('~/.claude/agent-registry/manifest.json')).toBe(false);
  holder.kill('SIGKILL');
  expect((await writer).status).toBe(0);
  expect(await w.ids()).toEqual(['one']);
});

test('four writers and a stream of hooks lose nothing, and print nothing broken', async () => {
  const w = world();
  addSpecialists(w);
  const before = tree(w.at('~/.claude/agents'));
  await w.json('init --all --yes');
  const rounds = [0, 1, 2, 3];
  for (const n of rounds) w.write(`../pack${n}/imported${n}.md`, agentFile(`imported${n}`));
  const writer = async (lineOf) => {
    for (const n of rounds) {
      const { status, out, err } = await w.spawn([CLI, ...lineOf(n).split(' '), '--json'], {
        stdin: agentFile(`temp${n}`),
      });
      expect([status, typeof JSON.parse(out), err.replace(/.*not installed.*\n/, '')]).toEqual([0, 'object', '']);
    }
  };
  let writing = true;
  const writers = Promise.all([
    writer((n) => (n % 2 ? RESTORE : MOVE)),
    writer((n) => `init --all --yes --from ../pack${n}`),
    writer(() => 'register -'),
    writer((n) => (n % 2 ? 'rebuild --force' : `config set overrides.react-builder.version v${n}`)),
  ]).finally(() => {
    writing = false;
  });
  // There is always an index, the old or the new, so every hook has its answer. The prompt names the agent, since
  // one that is only ever suggested in vain stops being suggested.
  while (writing) expect(await w.suggest('use the terraform-engineer agent')).toContain('- terraform-engineer (');
  await writers;
  expect(await w.ids()).toHaveLength(5 + 4 + 4);
  expect(originals(w.at('~/.claude/agents'))).toEqual(before);
});
