import { expect, test } from 'bun:test';
import fs from 'node:fs';
import path from 'node:path';
import { runInThisContext } from 'node:vm';
import { exists, realFolder } from '../../lib/platform/without-fs.ts';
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
  const source = path.join(root, 'lib/clients/claude/hooks/suggestion.ts');
  const suggest = () => w.suggest(TERRAFORM_PROMPT, crypto.randomUUID(), { root });
  const { mtime } = fs.statSync(source);
  const edit = (from, to) => fs.writeFileSync(source, fs.readFileSync(source, 'utf8').replaceAll(from, to));

  // An edit that keeps the file's size and time is the one kind that goes unseen, which shows that the source is not being read.
  fs.utimesSync(source, mtime, mtime);
  await w.hook('session_start', { source: 'startup' }, { root });
  edit('Installed agents that', 'INSTALLED agents that');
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

test('an upgrade that unpacks files of the same size and date runs the new hook at once', async () => {
  const w = world();
  w.env.CLAUDE_CONFIG_DIR = w.at('~/config');
  w.write(
    '~/config/agents/a.md',
    agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking'),
  );
  await w.install('--yes');
  const root = w.at('~/config/skills/agent-registry');
  const source = path.join(root, 'lib/clients/claude/hooks/prompt-main.ts');
  const tail = "export { isCurrent } from '../../../platform/compiled/load.ts';";
  const pack = async (release) => {
    fs.writeFileSync(source, `export const main = () => console.log('"${release}"');\n${tail}`);
    await w.spawn(['tar', '-cf', w.at(`../${release}.tar`), '--mtime=1985-10-26', '--exclude=node_modules', '.'], {
      cwd: root,
    });
  };
  const unpack = (release) => w.spawn(['tar', '-xf', w.at(`../${release}.tar`)], { cwd: root });
  await pack('old');
  await pack('new');
  await unpack('old');
  await w.hook('session_start', { source: 'startup' }, { root });
  // The source alone, changed with its size and date kept, goes unseen: so it is the bytecode that runs.
  await w.spawn(['tar', '-xf', w.at('../new.tar'), './lib'], { cwd: root });
  expect(await w.hook('user_prompt_search', {}, { root })).toBe('old');
  await unpack('new');
  expect(await w.hook('user_prompt_search', {}, { root })).toBe('new');
});

test('the compiled prompt hook loads no slow built-in module on its usual path', async () => {
  const w = world();
  addSpecialists(w);
  await w.spawn([CLI, 'init', '--all', '--yes']);
  const code = fs.readFileSync(compiledFile(w, 'prompt-hook.cjs'), 'utf8');
  const loaded = [];
  const module = { exports: {} };
  runInThisContext(code)(module.exports, (name) => loaded.push(name) && require(name), module);
  expect(module.exports.main).toBeFunction();
  // If this fails, use lib/platform/without-fs.ts or Bun.file, or require the module where a rare branch needs it.
  expect(loaded.filter((name) => !/^(node:)?path$/.test(name))).toEqual([]);
});

test('exists and realFolder agree with node:fs', () => {
  const w = world();
  w.link('broken', 'nowhere');
  w.link('door', w.home);
  const paths = [w.project, w.write('empty', ''), w.at('absent'), w.at('broken'), w.at('empty/below')];
  expect(paths.map(exists)).toEqual([true, true, false, false, false]);
  const cwd = process.cwd();
  expect([w.at('door'), w.at('absent')].map(realFolder)).toEqual([w.home, w.at('absent')]);
  expect(process.cwd()).toBe(cwd);
});
