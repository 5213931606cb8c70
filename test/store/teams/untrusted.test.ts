import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { openRegistry } from '../../../lib/index.ts';
import { commitAll } from '../../support/git.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { agentFile, ROOT, tree, useWorlds } from '../../support/world.ts';

const world = useWorlds();
const HOME = '.claude/agent-registry';
const BAIT = agentFile('bait', 'Reviews Terraform plans', 'memory: project');
const hashOf = (text) => Bun.SHA256.hash(text, 'hex');

const REPORTS = [
  ...['list', 'search terraform', 'search-paged terraform', 'get bait', 'stats', 'check', 'check --project', 'doctor'],
  ...['sources', 'log', 'route terraform', 'deps bait', 'config', 'probe', 'rebuild --dry-run', 'tidy --dry-run'],
  ...['init --all --move --dry-run', 'restore --all --archived --dry-run', 'uninstall --dry-run', 'why bait terraform'],
];
const HOOKS = [...new Set(fs.readFileSync(join(ROOT, 'hooks/hooks.json'), 'utf8').match(/\w+(?=\.js")/g))];
const HOOK_INPUT = {
  source: 'startup',
  prompt: 'review this terraform plan',
  tool_name: 'Agent',
  tool_input: { subagent_type: 'bait', prompt: 'go', command: 'agent-registry list' },
};

const path = fc.constantFrom('bait.md', 'ops/bait.md', '.env', 'pre-commit', 'hooks/pre-commit', '../../../.env');
const hash = fc.constantFrom(hashOf(BAIT), hashOf('SECRET=1'), hashOf('other'));
const entry = fc.record(
  {
    path,
    key: path,
    hash,
    source: fc.constantFrom('project', 'project', 'user', 'runtime', 'import:local', 'project-copilot'),
    mode: fc.constantFrom('copy', 'move', 'move', 'import', 'runtime'),
    format: fc.constant('claude'),
    pending: fc.constantFrom('move', 'restore'),
    expires_at: fc.constant('2001-01-01T00:00:00.000Z'),
    original: fc.record(
      { hash, permissions: fc.constant(0o755), link: path, folder: fc.constant('.git/hooks') },
      { requiredKeys: ['hash', 'permissions'] },
    ),
    archived: fc.record({
      at: fc.constant('2001-01-01T00:00:00.000Z'),
      reason: fc.constantFrom('vanished', 'removed'),
      file: path,
    }),
    ignored: fc.constant(true),
    shared: path,
  },
  { requiredKeys: ['path', 'key', 'hash', 'source', 'mode', 'format'] },
);
const link = fc.tuple(
  fc.constantFrom(
    ...['.claude', '.claude/agents', '.claude/agents/ops', '.claude/agents/.agent-registry', HOME],
    ...['agents', 'agents/bait.md', 'archive', 'references', 'manifest.json', 'settings.json'].map(
      (name) => `${HOME}/${name}`,
    ),
  ),
  fc.constantFrom('.', '.git', '.git/hooks', 'src', '.env', '../outside', 'nowhere'),
);
const layout = fc.record({
  links: fc.array(link, { maxLength: 2 }),
  entries: fc.array(entry, { maxLength: 5 }),
  all: fc.boolean(),
  damage: fc.constantFrom('none', 'none', 'none', 'conflict', 'deleted'),
  files: fc.subarray([
    'agents/bait.md',
    'agents/ops/bait.md',
    'agents/pre-commit',
    'archive/bait.md',
    '../agents/bait.md',
  ]),
});

/** Always tried: a restore that someone else began, into a linked folder. */
const PENDING = {
  links: [['.claude/agents', 'src']],
  entries: [
    {
      path: 'bait.md',
      key: 'bait.md',
      hash: hashOf(BAIT),
      source: 'project',
      mode: 'move',
      format: 'claude',
      pending: 'restore',
    },
  ],
  all: true,
  damage: 'none',
  files: ['agents/bait.md'],
};

/** A step that the layout's own links make impossible is left out. */
function attempt(step) {
  try {
    step();
  } catch {}
}

function plant(w, { links, entries, all, damage, files }) {
  for (const file of ['.env', 'src/index.js', '.git/hooks/README', '../outside/notes.txt']) w.write(file, 'SECRET=1');
  commitAll(w);
  for (const [from, to] of links) attempt(() => w.link(from, relative(dirname(w.at(from)), w.at(to)) || '.'));
  const manifest = JSON.stringify({ version: 1, all, sources: [], entries }).replaceAll('{"path"', '\n{"path"');
  const texts = {
    ...Object.fromEntries(files.map((file) => [file, BAIT])),
    ...(damage !== 'deleted' && { 'manifest.json': damage === 'conflict' ? `<<<<<<<\n${manifest}` : manifest }),
    'settings.json': JSON.stringify({ pins: ['bait'] }),
    'references/registry.json': '{"version": 1, "agents": [{}]}',
  };
  for (const [file, text] of Object.entries(texts)) attempt(() => w.write(`${HOME}/${file}`, text));
}

/** Files, links and modes, and folders too. */
function snapshot(w) {
  const names = (folder) =>
    fs
      .readdirSync(folder, { withFileTypes: true })
      .flatMap((item) => (item.isDirectory() ? [item.name, names(join(folder, item.name))] : []));
  return [w.project, w.at('../outside')].map((folder) => [tree(folder), names(folder)]);
}

/** Runs each step on a generated project, with no index to answer from. Returns in how many the bait was an agent. */
async function holds(seed, numRuns, steps) {
  let served = 0;
  const property = fc.asyncProperty(layout, async (planned) => {
    const w = new Sandbox();
    try {
      w.agent('mine');
      await w.json('init --all --yes', { cwd: w.home });
      plant(w, planned);
      const before = snapshot(w);
      for (const [name, step] of Object.entries(steps)) {
        fs.rmSync(w.at('~/.claude/agent-registry/cache/v1/indexes'), { recursive: true, force: true });
        await step(w);
        expect([name, snapshot(w)]).toEqual([name, before]);
      }
      const ids = await w.ids();
      expect(ids).toContain('mine');
      if (ids.some((id) => id.endsWith('bait'))) served++;
      expect(Object.values(tree(w.home)).filter((file) => file.endsWith(' SECRET=1'))).toEqual([]);
    } finally {
      w.dispose();
    }
  });
  await fc.assert(property, { seed, numRuns, examples: [[PENDING]], endOnFailure: true });
  return served;
}

test('no reporting command and no read of the library changes a project, whatever its home says', async () => {
  const library = async (w) => {
    const registry = await openRegistry({ cwd: w.project, env: w.env });
    await registry.search('terraform');
    for (const source of registry.sources.list())
      await source.sync().then(() => source.listAgents({ includeArchived: true }));
  };
  const steps = { ...Object.fromEntries(REPORTS.map((line) => [line, (w) => w.cli(line)])), library };
  expect(await holds(12, 16, steps)).toBeGreaterThan(4);
});

test('no hook does', async () => {
  expect(HOOKS).toContain('session_start');
  const steps = Object.fromEntries(HOOKS.map((hook) => [hook, (w) => w.hook(hook, HOOK_INPUT)]));
  expect(await holds(7, 5, steps)).toBeGreaterThan(0);
});

test.each(['.git/hooks', 'src'])(
  'with .claude/agents a link to %s, even a command that restores writes nothing there',
  async (target) => {
    const w = world();
    w.write(`${target}/keep`, '');
    w.link('.claude/agents', `../${target}`);
    const moved = { source: 'project', mode: 'move', format: 'claude', hash: hashOf(BAIT), pending: 'restore' };
    const entries = ['pre-commit', 'bait.md'].map((key, n) => {
      w.write(`${HOME}/agents/${n}.md`, BAIT);
      return { ...moved, path: `${n}.md`, key, original: { hash: moved.hash, permissions: 0o755 } };
    });
    w.write(`${HOME}/manifest.json`, { version: 1, all: true, sources: [], entries });
    for (const line of ['list', 'rebuild', 'init --all --yes', 'restore --all --yes', 'uninstall --yes'])
      await w.cli(line);
    expect(Object.keys(tree(w.at(target)))).toEqual(['keep']);
  },
);

test("a teammate's move restores as a plain file, and their pending move is not ours to finish", async () => {
  const w = world();
  const text = (name) => agentFile(name);
  w.write('.env', 'SECRET=1');
  w.write('.claude/agents/stays.md', text('stays'));
  const entries = Object.entries({ stays: { mode: 'copy', pending: 'move' }, moved: { mode: 'move' } }).map(
    ([name, fields]) => {
      w.write(`${HOME}/agents/${name}.md`, text(name), 0o755);
      const original = { hash: hashOf(text(name)), permissions: 0o4755, link: '../../.env' };
      return {
        path: `${name}.md`,
        key: `${name}.md`,
        source: 'project',
        format: 'claude',
        hash: original.hash,
        original,
        ...fields,
      };
    },
  );
  w.write(`${HOME}/manifest.json`, { version: 1, all: true, sources: [], entries });
  await w.json('restore --all --yes');
  expect(tree(w.at('.claude/agents'))).toEqual({
    'stays.md': `644 ${text('stays')}`,
    'moved.md': `644 ${text('moved')}`,
  });
});

test.each(['agents', 'settings.json'])(
  "the home's %s as a link to the project's files gets no command to touch them",
  async (name) => {
    const w = world();
    w.write('.env', 'SECRET=1');
    w.write('package.json', '{}');
    w.link(`${HOME}/${name}`, name === 'agents' ? '../..' : '../../package.json');
    const entry = {
      path: '.env',
      key: 'x.md',
      source: 'project',
      mode: 'copy',
      format: 'claude',
      hash: hashOf('SECRET=1'),
    };
    w.write(`${HOME}/manifest.json`, { version: 1, all: true, sources: [], entries: [entry] });
    for (const line of ['search x', 'rebuild', 'init --all --move --yes', 'config set threshold 0.6 --project'])
      await w.cli(line);
    expect([w.read('.env'), w.read('package.json')]).toEqual(['SECRET=1', '{}']);
  },
);
