// These tests install packages with npm, so they need the registry that it is set up for.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { VERSION } from '../../lib/platform/package.ts';
import { claude } from '../support/client.ts';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { commitAll, git } from '../support/git.ts';
import { useWorlds } from '../support/world.ts';
import { bareCopy, expectMainJob, expectOneRemedy, sh, talk, withNpm } from './shell.ts';

const world = useWorlds();
const PLUGIN = 'agent-registry@agent-registry';
const CACHE = '~/.claude/plugins/cache/agent-registry/agent-registry';

/** Runs one of the client's plugin commands with npm at hand, as it needs to install the lock file's packages. */
async function plugin(w, ...args) {
  const { PATH } = w.env;
  Object.assign(w.env, withNpm(w));
  await claude(w, 'plugin', ...args);
  w.env.PATH = PATH;
}

/** The client runs a folder's plugin in that folder, and one from git in its cache. */
async function installFrom(w, kind) {
  addSpecialists(w);
  const source = bareCopy(w.at('../source'));
  commitAll(w, source);
  const entry = { name: 'agent-registry', source: { source: 'url', url: `file://${source}` } };
  w.write('../market/.claude-plugin/marketplace.json', {
    name: 'agent-registry',
    owner: { name: 'x' },
    plugins: [entry],
  });
  await plugin(w, 'marketplace', 'add', kind === 'git' ? w.at('../market') : source);
  await plugin(w, 'install', PLUGIN);
  return source;
}

test.each(['a folder', 'git'])('from %s with no Bun, one command completes it, for later updates too', async (kind) => {
  const w = world();
  const source = await installFrom(w, kind);
  const packages = fs.readdirSync(w.at(`${CACHE}/${VERSION}/node_modules`));
  expect(packages).toContain('zod');
  expect(packages.filter((name) => /bun|oven|anthropic|biome|typescript|knip/.test(name))).toEqual([]);
  await sh(w, `${await expectOneRemedy(w)} --yes`, withNpm(w));
  expect(w.exists('~/.claude/skills/agent-registry')).toBe(false);
  await expectMainJob(w);

  git(w, 'checkout .', source);
  for (const file of ['package.json', '.claude-plugin/plugin.json'].map((name) => join(source, name)))
    w.write(file, w.read(file).replace(`"version": "${VERSION}"`, '"version": "99.0.0"'));
  commitAll(w, source);
  await plugin(w, 'update', PLUGIN);
  // The client has read the shipped hooks.json before anything of ours can run, so the mod puts Bun on the PATH.
  const { first, failedHooks } = await talk(w, TERRAFORM_PROMPT);
  expect(failedHooks).toEqual([]);
  expect(first.raw).toMatch(/- terraform-engineer \(\d/);
  await expectMainJob(w);

  expect((await w.cli('uninstall --yes')).out).toContain(`claude plugin uninstall ${PLUGIN}`);
  expect(git(w, 'status --porcelain', source)).toBe('');
});

test('with a recent Bun on PATH a folder needs no further step, and an old one is passed over or named', async () => {
  const w = world();
  const source = await installFrom(w, 'a folder');
  await w.json('init --all --yes');
  const { PATH } = w.env;
  w.link('../recent/bun', process.execPath);
  w.env.PATH = `${w.at('../recent')}:${PATH}`;
  for (let n = 0; n < 2; n++) await expectMainJob(w);

  await sh(w, 'mkdir ../old; cd ../old; echo {} >package.json; npm install --ignore-scripts bun@1.3.2', withNpm(w));
  const [old] = new Bun.Glob('node_modules/@oven/*/bin/bun').scanSync({ cwd: w.at('../old'), absolute: true });
  w.link('../old/bun', old.replace('-musl', ''));
  w.env.PATH = `${w.at('../old')}:${PATH}`;
  w.delete('~/.claude/agent-registry/cache');
  const cli = (...args) => w.spawn([join(source, 'bin/agent-registry'), ...args]);
  await expectOneRemedy(w);
  expect(await cli('list')).toMatchObject({ status: 1, err: expect.stringContaining('or later and found 1.3.2') });
  expect(w.exists('~/.claude/agent-registry/cache')).toBe(false);

  w.link('~/.bun/bin/bun', process.execPath);
  await expectMainJob(w);
  expect((await cli('doctor')).out).toMatch(/Bun 1\.3\.2 on PATH is passed over: it is older than/);
  expect(git(w, 'status --porcelain', source)).toBe('');
});
