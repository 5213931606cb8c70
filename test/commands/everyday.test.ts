import { describe, expect, test } from 'bun:test';
import { join } from 'node:path';
import { GROUPS } from '../../lib/commands/cli/table.ts';
import { registrySchema } from '../../lib/store/index/registry-file.ts';
import { addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { agentFile, ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();

async function registered() {
  const w = world();
  addSpecialists(w);
  await w.json('init --all --yes');
  return w;
}

describe('the dispatcher', () => {
  test('every command has its own help', async () => {
    const w = world();
    for (const name of Object.values(GROUPS).flatMap(Object.keys)) {
      expect((await w.cli([name, '--help'])).out).toStartWith(`Usage: agent-registry ${name} `);
    }
    expect(tree(w.root)).toEqual({});
  });

  test.each([
    'nonsense',
    'constructor',
    'search',
    'search x --top 0',
    'search x --top many',
    'search x --bogus',
    'get',
    'list extra',
    'list -s -d',
    'list --tier L9',
    'init --copy --move',
    'restore',
    'search-paged x --page 0',
  ])('"%s" is wrong usage', async (line) => {
    expect(await world().cli(line)).toMatchObject({ status: 2, out: '', err: expect.stringContaining('--help') });
  });

  test('the six also run as scripts, and the launcher keeps the folder of its caller', async () => {
    const w = await registered();
    w.write('.claude/agents/local.md', agentFile('local'));
    for (const line of [
      'init --all --yes',
      'search terraform',
      'search-paged terraform',
      'get local',
      'list',
      'rebuild',
    ]) {
      const [name, ...args] = line.split(' ');
      const { status, out } = await w.spawn([process.execPath, join(ROOT, `bin/${name}.js`), ...args, '--json']);
      expect([line, status, typeof JSON.parse(out)]).toEqual([line, 0, 'object']);
    }
    w.write('bunfig.toml', 'preload = ["./preload.js"]');
    w.write('preload.js', `require('fs').writeFileSync(${JSON.stringify(w.at('ran'))}, '')`);
    w.link('../linked', join(ROOT, 'bin/agent-registry'));
    expect((await w.spawn([w.at('../linked'), 'get', 'local', '--raw'])).out).toBe(agentFile('local'));
    expect(w.exists('ran')).toBe(false);
  });
});

describe('search', () => {
  test('the starters answer until the user has an agent', async () => {
    const w = world();
    expect((await w.json(['search', 'review my login code for security holes']))[0].name).toBe('security-auditor');
    expect(await w.ids()).toHaveLength(12);
    w.agent('mine');
    await w.json('init --all --yes');
    expect(await w.ids()).toEqual(['mine']);
  });

  test('results carry the fixed fields, and no hit is no failure', async () => {
    const w = await registered();
    const [best] = await w.json(['search', TERRAFORM_PROMPT]);
    expect(best).toMatchObject({
      name: 'terraform-engineer',
      summary: expect.stringContaining('Terraform'),
      token_estimate: expect.any(Number),
    });
    expect(best.keywords).toContain('terraform');
    expect(best.score).toBeWithin(0.5, 1.01);
    expect(await w.json('search xylophone')).toEqual([]);
  });

  test('pages cover every result once', async () => {
    const w = world();
    addManyAgents(w, 45);
    await w.json('init --all --yes');
    const all = (await w.json('search constraints --top 99')).map(({ id }) => id);
    const pages = await Promise.all([1, 2, 3, 4].map((page) => w.json(`search-paged constraints --page ${page}`)));
    expect(all).toHaveLength(45);
    expect(pages.flatMap(({ results }) => results.map(({ id }) => id))).toEqual(all);
    expect(pages[2]).toMatchObject({
      query: 'constraints',
      total_results: 45,
      page: 3,
      page_size: 20,
      total_pages: 3,
      has_next: false,
      has_prev: true,
    });
    const window = await w.json('search-paged constraints --offset 7 --limit 3');
    expect(window.results.map(({ id }) => id)).toEqual(all.slice(7, 10));
    expect(await w.json('search constraints')).toHaveLength(5);
  });

  test('--explain names terms and fields, and agrees with the hook under any settings', async () => {
    const w = await registered();
    const [{ explain }] = await w.json(['search', TERRAFORM_PROMPT, '--explain']);
    expect(explain.terms).toContainEqual(
      expect.objectContaining({ word: expect.stringMatching(/terraform/i), field: 'name' }),
    );
    expect(explain.hook.suggests).toBe(true);
    await w.json('config set threshold 1');
    expect((await w.cli(['search', TERRAFORM_PROMPT, '--explain'])).out).toContain('under the threshold of 1');
    expect(await w.suggest(TERRAFORM_PROMPT)).toBe('');
  });

  test('output fits the terminal, and holds no escape code but our own colours', async () => {
    const w = world();
    w.agent(
      'loud',
      `"Paints \\e[31mred\\e]0;title\\a walls\\nand <b>ceilings</b> ${'漢字 word '.repeat(40)}"`,
      '',
      'Body \x1b[2J text',
    );
    await w.json('init --all --yes');
    for (const line of ['search walls', 'list', 'list -d', 'stats']) {
      const { out } = await w.cli(line, { columns: 60 });
      expect(out).not.toContain('\x1b');
      expect(out.split('\n').filter((row) => Bun.stringWidth(row) > 60)).toEqual([]);
    }
    expect((await w.cli('get loud')).out).not.toContain('\x1b');
    expect((await w.cli('search walls', { color: true })).out).toContain('\x1b[1mloud\x1b[0m');
  });
});

describe('get', () => {
  test('takes an exact name, then a unique part in any case', async () => {
    const w = await registered();
    w.agent('react');
    expect((await w.json('get react')).name).toBe('react');
    expect(await w.json('get POSTGRES')).toMatchObject({
      name: 'postgres-tuner',
      content: w.read('~/.claude/agents/data/postgres-tuner.md'),
    });
    expect(await w.cli('get er')).toMatchObject({
      status: 1,
      err: expect.stringMatching(/could be any of: .*postgres-tuner, react-builder/),
    });
    expect(await w.cli('get terrafrom-enginer')).toMatchObject({
      status: 1,
      err: expect.stringContaining('Near names: terraform-engineer'),
    });
  });

  test('--raw gives the bytes, however they are encoded', async () => {
    const w = world();
    const bytes = Buffer.from(`\ufeff${agentFile('wide', 'Reads invoices').replaceAll('\n', '\r\n')}`, 'utf16le');
    w.write('~/.claude/agents/wide.md', bytes);
    await w.json('init --all --yes');
    expect((await w.cli('get wide --raw')).bytes).toEqual(bytes);
    expect((await w.json('search invoices'))[0].name).toBe('wide');
  });
});

describe('init', () => {
  test('copies by default, names each skipped file, and a second run adds only what is new', async () => {
    const w = world();
    addSpecialists(w);
    w.write('~/.claude/agents/README.md', '# Notes\n');
    w.write('~/.claude/agents/empty.md', '');
    w.write('~/.claude/agents/script.md', '---js\n{name: "x"}\n---\n');
    const before = tree(w.at('~/.claude/agents'));
    const { status, err } = await w.cli('init --select infra --select *-tuner --yes');
    expect(status).toBe(0);
    expect(err).toMatch(/empty\.md: it is empty\n.*script\.md: .*never evaluated/);
    expect(await w.ids()).toEqual(['kubernetes-operator', 'postgres-tuner', 'terraform-engineer']);
    const second = await w.json('init --all --yes');
    expect(second.added.map(({ name }) => name)).toEqual(['security-reviewer', 'react-builder']);
    expect((await w.json('init --all --yes')).added).toEqual([]);
    expect(tree(w.at('~/.claude/agents'))).toEqual(before);

    const registry = registrySchema.parse(JSON.parse(w.read('~/.claude/agent-registry/references/registry.json')));
    expect(registry.stats.total_agents).toBe(5);
    for (const { path, content_hash } of registry.agents) {
      expect(Bun.SHA256.hash(w.read(`~/.claude/agent-registry/${path}`), 'hex')).toBe(content_hash);
    }
  });

  test('with no terminal it does not choose or move unasked, and a dry run writes nothing', async () => {
    const w = world();
    addSpecialists(w);
    const before = tree(w.root);
    expect((await w.spawn([join(ROOT, 'bin/agent-registry'), 'init'])).status).toBe(2);
    expect((await w.cli('init --all --move')).status).toBe(2);
    expect((await w.cli('init --all --move --dry-run')).out).toMatch(/Would register 5 agents[\s\S]*Would move 5/);
    expect(tree(w.root)).toEqual(before);
  });

  test('an import outlives its folder, and importing it again keeps the earlier version', async () => {
    const w = world();
    w.write('../pack/ops/pager.md', agentFile('pager', 'First edition'));
    await w.json('init --all --yes --from ../pack');
    w.write('../pack/ops/pager.md', agentFile('pager', 'Second edition'));
    expect((await w.json('init --all --yes --from ../pack')).updated).toEqual(['pager']);
    w.delete('../pack');
    expect((await w.json('get pager')).summary).toBe('Second edition');
    expect(Object.values(tree(w.at('~/.claude/agent-registry/archive')))).toEqual([
      expect.stringContaining('First edition'),
    ]);
    expect(await w.cli('init --yes --from ../pack')).toMatchObject({
      status: 1,
      err: expect.stringContaining('pack: it does not exist'),
    });
  });
});

test('eval scores a labelled set, and names a bad line', async () => {
  const w = world();
  w.write('set/agents/a.md', agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking'));
  w.write('set/agents/b.md', agentFile('baker', 'Bakes sourdough bread'));
  const cases = [
    { prompt: TERRAFORM_PROMPT, expect: ['terraform-engineer'] },
    { prompt: 'tune the piano', expect: ['baker'] },
    { prompt: 'yes, go ahead', expect: [] },
  ];
  w.write('set/queries.jsonl', `\ufeff${cases.map((item) => JSON.stringify(item)).join('\r\n')}\r\n\r\n`);
  const { sets } = await w.json('eval set');
  expect(sets).toMatchObject([
    {
      file: 'queries.jsonl',
      hit_at_1: 0.5,
      hit_at_3: 0.5,
      hook_right: 0.5,
      hook_noise: 0,
      worst_misses: [{ prompt: 'tune the piano' }],
    },
  ]);
  w.write('set/more.jsonl', '{"prompt":"x","expect":[]}\n{"prompt":1}');
  expect(await w.cli('eval set')).toMatchObject({ status: 1, err: expect.stringContaining('more.jsonl, line 2') });
  expect(w.exists('~/.claude')).toBe(false);
});
