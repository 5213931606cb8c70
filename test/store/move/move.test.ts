import { expect, test } from 'bun:test';
import fs from 'node:fs';
import fc from 'fast-check';
import { Sandbox } from '../../support/sandbox.ts';
import { agentFile, originals, outsideHome, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const AGENTS = '~/.claude/agents';

test('a move takes the agents, copied ones too, and leaves folders and other files', async () => {
  const w = world();
  w.agent('ops/copied');
  await w.json('init --all --yes');
  w.agent('ops/fresh');
  w.write(`${AGENTS}/README.md`, '# Notes');
  await w.json('init --all --move --yes');
  expect(Object.keys(originals(w.at(AGENTS)))).toEqual(['README.md']);
  expect(w.exists(`${AGENTS}/ops`)).toBe(true);

  w.agent('later');
  expect((await w.json('list')).agents.map(({ id, mode }) => `${id} ${mode}`)).toEqual([
    'copied move',
    'fresh move',
    'later copy',
  ]);
});

test('what a move would harm is only copied, with the reason', async () => {
  const w = world();
  w.write('.claude/agents/hooked.md', agentFile('hooked', 'Guards', 'hooks:\n  Stop: []'));
  w.write('../dotfiles/linked.md', agentFile('linked'));
  w.link(`${AGENTS}/shelf`, w.at('../dotfiles'));
  w.write('.claude/agents/tracked.md', agentFile('tracked'));
  w.write('.github/agents/theirs.agent.md', agentFile('theirs'));
  await w.spawn(['sh', '-c', 'git init -q && git add .claude']);
  const { kept, moved } = await w.json('init --all --move --yes');
  expect(moved).toEqual([]);
  expect(kept.map(({ name, reason }) => `${name}: ${reason}`).sort()).toEqual([
    expect.stringMatching(/^hooked: .*would lose its hooks/),
    expect.stringMatching(/^linked: .*linked folder/),
    'theirs: it belongs to another tool',
    expect.stringMatching(/^tracked: git tracks it/),
  ]);
  const before = outsideHome(w);
  expect((await w.json('init --all --move --force --yes')).moved).toEqual(['linked', 'tracked']);
  await w.json('restore --all --yes');
  expect(outsideHome(w)).toEqual(before);
});

test('links and their targets survive, under a linked config folder too', async () => {
  const w = world();
  w.write('../real-config/agents/plain.md', agentFile('plain'), 0o600);
  w.link('~/.claude', w.at('../real-config'));
  w.write('../shelf/target.md', agentFile('target'));
  w.link(`${AGENTS}/link.md`, '../../shelf/target.md');
  w.link(`${AGENTS}/broken.md`, 'nowhere.md');
  w.link(`${AGENTS}/loop`, '.');
  w.link(`${AGENTS}/self.md`, 'self.md');
  const before = outsideHome(w);
  const modified = fs.statSync(w.at(`${AGENTS}/plain.md`)).mtimeMs;
  const { moved, skipped } = await w.json('init --all --move --yes');
  expect(moved).toEqual(['plain', 'target']);
  expect(skipped.map(({ cause }) => cause)).toEqual(['it is a broken link', 'it is a broken link']);
  expect(w.exists('../shelf/target.md')).toBe(true);
  expect(fs.statSync(w.at('~/.claude/agent-registry/agents/plain.md')).mode & 0o777).toBe(0o600);
  await w.json('restore --all --yes');
  expect(outsideHome(w)).toEqual(before);
  expect(fs.statSync(w.at(`${AGENTS}/plain.md`)).mtimeMs).toBeCloseTo(modified, -1);
});

test('a link whose target has gone comes back as a file', async () => {
  const w = world();
  w.link(`${AGENTS}/link.md`, w.write('../shelf/target.md', agentFile('target')));
  await w.json('init --all --move --yes');
  w.delete('../shelf');
  await w.json('restore --all --yes');
  expect(tree(w.at(AGENTS))).toEqual({ 'link.md': `644 ${agentFile('target')}` });
});

test('a different file at the old path is kept, and so is an edit made in the registry', async () => {
  const w = world();
  w.agent('one', 'Moved');
  await w.json('init --all --move --yes');
  w.write('~/.claude/agent-registry/agents/one.md', agentFile('one', 'Moved and edited'));
  w.agent('one', 'Newcomer');
  await w.json('rebuild');
  const before = tree(w.root);
  expect((await w.cli('restore --all --dry-run')).out).toContain('one.restored.md');
  expect(tree(w.root)).toEqual(before);
  await w.json('restore --all --yes');
  expect([w.read(`${AGENTS}/one.md`), w.read(`${AGENTS}/one.restored.md`)]).toEqual([
    agentFile('one', 'Newcomer'),
    agentFile('one', 'Moved and edited'),
  ]);
  expect(await w.ids()).toHaveLength(2);
});

test('a move out of any folder is restored there', async () => {
  const w = world();
  w.write('../pack/a/one.md', agentFile('one'));
  const before = tree(w.at('../pack'));
  expect((await w.json('init --all --move --yes --from ../pack')).moved).toEqual(['one']);
  w.delete('../pack');
  await w.json('restore one --yes');
  expect(tree(w.at('../pack'))).toEqual(before);
});

test('migrate then restore is the identity on any tree', async () => {
  const part = fc.constantFrom('a', 'A', 'b c', '漢', '.dot', "it's $x", 'é', '-x', 'a\nb', 'agents', 'x.restored');
  const text = fc
    .tuple(fc.constantFrom('one', 'two', '../up', '名'), fc.string())
    .map(([name, body]) => agentFile(name, 'Works', '', body));
  const content = fc.oneof(
    { weight: 4, arbitrary: text },
    text.map((item) => Buffer.from(`\ufeff${item}`, 'utf16le')),
    fc.uint8Array(),
  );
  const file = fc.record({
    scope: fc.constantFrom(AGENTS, '.claude/agents'),
    path: fc.array(part, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/')),
    extension: fc.constantFrom('.md', '.md', '.agent.md', '.MD', '.txt'),
    kind: fc.constantFrom('file', 'file', 'file', 'link', 'twin', 'broken'),
    mode: fc.constantFrom(0o644, 0o600, 0o755, 0o444),
    content,
  });
  let moved = 0;
  const property = fc.asyncProperty(fc.array(file, { maxLength: 12 }), async (files) => {
    const w = new Sandbox();
    try {
      let last = 'nowhere';
      for (const [n, { scope, path, extension, kind, mode, content: bytes }] of files.entries()) {
        const at = `${scope}/${path}${extension}`;
        if (fs.lstatSync(w.at(at), { throwIfNoEntry: false })) continue;
        if (kind === 'file') last = w.write(at, bytes, mode);
        else w.link(at, kind === 'link' ? w.write(`shelf/${n}.md`, bytes, mode) : kind === 'twin' ? last : 'nowhere');
      }
      const before = outsideHome(w);
      moved += (await w.json('init --all --move --yes')).moved.length;
      await w.json('restore --all --yes');
      expect(outsideHome(w)).toEqual(before);
    } finally {
      w.dispose();
    }
  });
  await fc.assert(property, { seed: 5, numRuns: 60 });
  expect(moved).toBeGreaterThan(60);
});
