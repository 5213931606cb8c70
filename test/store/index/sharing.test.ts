import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { savedIndex } from '../../../lib/store/index/registry-index.ts';
import { addSpecialists } from '../../support/fleet.ts';
import { canHaveManagedSettings } from '../../support/managed.ts';
import { agentFile, ROOT, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const CACHE = '~/.claude/agent-registry/cache/v1';
const names = (w, folder) => fs.readdirSync(w.at(`${CACHE}/${folder}`));
const bases = (w) => names(w, 'shared').filter((name) => name.endsWith('.base'));

async function registered() {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  return w;
}

test("projects share the user's base, and the indexes of deleted ones go", async () => {
  const w = await registered();
  const shared = names(w, 'shared');
  for (let n = 0; n < 6; n++) {
    w.write(`../p${n}/.claude/settings.local.json`, {});
    expect((await w.json('search terraform', { cwd: w.at(`../p${n}`) }))[0].id).toBe('terraform-engineer');
  }
  expect([names(w, 'shared'), names(w, 'indexes').length]).toEqual([shared, 7]);

  w.write('../p0/.claude/agents/own.md', agentFile('own'));
  await w.json('init --all --yes', { cwd: w.at('../p0') });
  expect(await w.ids({ cwd: w.at('../p0') })).toContain('own');
  expect(bases(w)).toEqual(shared.filter((name) => name.endsWith('.base')));

  for (let n = 0; n < 6; n++) w.delete(`../p${n}`);
  w.agent('tuner');
  await w.json('list');
  expect([names(w, 'indexes'), bases(w).length]).toEqual([['user'], 1]);
});

test('an index that is open still answers after its base has been removed', async () => {
  const w = await registered();
  const [open, [base]] = [savedIndex(w.context()), bases(w)];
  w.agent('tuner');
  await w.json('list');
  expect(bases(w)).not.toContain(base);
  expect(open.agents().map(({ id }) => id)).toContain('terraform-engineer');
});

test.each(['base', 'model', 'paths'])('a damaged %s file heals', async (kind) => {
  const w = await registered();
  const before = tree(w.at(`${CACHE}/shared`));
  for (const name of names(w, 'shared').filter((each) => each.endsWith(kind))) {
    const bytes = fs.readFileSync(w.at(`${CACHE}/shared/${name}`));
    w.write(`${CACHE}/shared/${name}`, bytes.fill(0x7b, bytes.length >> 1));
  }
  expect((await w.json('get terraform-engineer')).id).toBe('terraform-engineer');
  const ofKind = (files) => Object.entries(files).filter(([name]) => name.endsWith(kind)).length;
  const after = tree(w.at(`${CACHE}/shared`));
  expect(ofKind(after)).toBe(ofKind(before));
  expect(Object.values(after).some((text) => text.endsWith('{'.repeat(50)))).toBe(false);
});

/** Runs a search as Claude Code's sandbox would: the home read-only, and `/dev/null` over missing paths. */
function searchSandboxed(w, masked, query) {
  const mounts = masked.map((path) => `touch ${path} && mount --bind /dev/null ${path}`);
  const script = [...mounts, 'mount --bind "$HOME" "$HOME"', 'mount -o remount,bind,ro "$HOME"', 'exec "$@"'];
  const user = process.getuid() === 0 ? [] : ['--map-root-user'];
  const search = [process.execPath, '--preload', w.at('../trace.js'), `${ROOT}/bin/search.js`, query];
  w.write('../trace.js', `process.on('exit', () => console.log(Object.keys(require.cache).join()));`);
  return w.spawn(['unshare', '--mount', ...user, 'sh', '-c', script.join(' && '), 'sh', ...search]);
}

const hasNamespaces = await canHaveManagedSettings();
const MASKED = ['.claude/agents', '.claude/commands', '.claude/skills', '.claude/settings.json', '.mcp.json'];

test.skipIf(!hasNamespaces).each([true, false])(
  'in the sandbox a search is quiet, and rebuilds only after a real change (project has a .claude: %p)',
  async (hasFolder) => {
    const w = await registered();
    if (hasFolder) w.write('.claude/settings.local.json', {});
    await w.spawn([process.execPath, `${ROOT}/bin/cli.js`, 'rebuild']);
    fs.mkdirSync(w.at('.claude'), { recursive: true });
    const unchanged = await searchSandboxed(w, MASKED, 'terraform');
    expect([unchanged.err, unchanged.out]).toEqual(['', expect.stringContaining('terraform-engineer')]);
    expect(unchanged.out).toContain('lookup.cjs');
    expect(unchanged.out).not.toContain('store/refresh.ts');

    w.agent('tuner', 'Tunes harpsichords');
    const changed = await searchSandboxed(w, MASKED, 'harpsichords');
    expect([changed.err, changed.out]).toEqual(['', expect.stringContaining('tuner')]);
    expect(changed.out).toContain('store/refresh.ts');
  },
);
