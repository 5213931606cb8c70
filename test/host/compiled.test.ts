import { expect, test } from 'bun:test';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { existsSync } from '../../lib/host/compiled/lean-fs.ts';
import * as lean from '../../lib/host/compiled/lean-path.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { agentFile, ROOT, useWorlds } from '../support/world.ts';

const world = useWorlds();
const CODE = '~/.claude/agent-registry/cache/v1/code';
const CLI = path.join(ROOT, 'bin/agent-registry');
const compiledFile = (w, name) => w.at(`${CODE}/${fs.readdirSync(w.at(CODE))[0]}/${name}`);

test('compiled, the hook and the look-ups answer as they do from source', async () => {
  const w = world("my 'home' $x");
  addSpecialists(w);
  w.write('.claude/agents/local.md', agentFile('sourdough-baker', 'Bakes sourdough bread with a rye starter'));
  w.write('src/deep/file', '');
  w.link('../door', w.at('src/deep'));
  await w.json('init --all --yes');
  const answers = async () => {
    const hooks = [w.project, w.at('../door'), `${w.project}/src/../`, w.home, '/', w.at('absent')].flatMap((folder) =>
      [TERRAFORM_PROMPT, 'Bake sourdough bread with a rye starter'].map((prompt) =>
        w.hook('user_prompt_search', { prompt, cwd: folder, session_id: crypto.randomUUID() }),
      ),
    );
    const heard = await Promise.all(hooks);
    const lines = [
      'search --top x a',
      'get nobody',
      'search terraform --explain',
      'get terraform-engineer --json',
      'list',
      'search-paged -h',
    ];
    const printed = [];
    for (const line of lines) printed.push(await w.spawn([CLI, ...line.split(' ')]));
    return [heard, printed];
  };
  const fromSource = await answers();
  expect(fromSource[0].filter(Boolean)).toHaveLength(10);
  expect(fs.existsSync(compiledFile(w, 'prompt-hook.cjs.jsc'))).toBe(true);
  expect(await answers()).toEqual(fromSource);
});

test('the compiled hook is what runs, until its source changes or it is damaged', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  const root = w.at('~/.claude/skills/agent-registry');
  const source = path.join(root, 'lib/host/hooks/suggestion.ts');
  const suggest = () => w.suggest(TERRAFORM_PROMPT, crypto.randomUUID(), { root });
  const { mtime } = fs.statSync(source);
  const edit = (from, to) => fs.writeFileSync(source, fs.readFileSync(source, 'utf8').replace(from, to));

  // An edit that keeps the file's time is the one kind that goes unseen, which shows that the source is not being read.
  fs.utimesSync(source, mtime, mtime);
  await w.hook('session_start', { source: 'startup' }, { root });
  edit('Installed agents', 'INSTALLED agents');
  fs.utimesSync(source, mtime, mtime);
  expect(await suggest()).toStartWith('Installed agents');
  edit('INSTALLED', 'Edited');
  expect(await suggest()).toStartWith('Edited agents');

  for (const name of ['prompt-hook.cjs', 'prompt-hook.cjs.jsc', 'prompt-hook.json']) {
    await w.hook('session_start', { source: 'startup' }, { root });
    const file = compiledFile(w, name);
    fs.writeFileSync(file, fs.readFileSync(file).fill(0xff, 200, 1000));
    expect(await suggest()).toContain('terraform-engineer');
  }
});

test('the stand-ins agree with the modules that they stand in for', () => {
  const part = fc
    .array(fc.constantFrom('/', '/', 'a', '.', '..', '.b', 'é '), { maxLength: 6 })
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(part, part, (a, b) => {
      expect([lean.join(a, b), lean.resolve(a, b), lean.dirname(a)]).toEqual([
        path.join(a, b),
        path.resolve(a, b),
        path.dirname(a),
      ]);
    }),
    { seed: 1, numRuns: 5000 },
  );
  const w = world();
  w.link('broken', 'nowhere');
  const paths = [w.project, w.write('empty', ''), w.at('absent'), w.at('broken'), w.at('empty/below')];
  expect(paths.map(existsSync)).toEqual([true, true, false, false, false]);
});
