import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { commitAll, git } from '../support/git.ts';
import { ROOT, useWorlds } from '../support/world.ts';
import { bareCopy, sh, talk } from './shell.ts';

const world = useWorlds();
const SKILL = '~/.claude/skills/agent-registry';
const RUNTIME = '~/.claude/agent-registry/runtime/bun';
/** How a program for an Apple processor begins, with the rest cut off. */
const FOREIGN = Buffer.concat([Buffer.from('cffaedfe0c000001', 'hex'), Buffer.alloc(200)]);

async function expectSuggestion(w) {
  const { first, failedHooks } = await talk(w, TERRAFORM_PROMPT);
  expect([failedHooks, /- terraform-engineer \(\d/.test(first.raw)]).toEqual([[], true]);
}

test("another machine's Bun in the home gets a remedy, and is replaced once there is one that works", async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  const breakBun = () => {
    w.delete(RUNTIME);
    w.write(RUNTIME, FOREIGN, 0o755);
  };
  const cli = (...args) => w.spawn([w.at(`${SKILL}/bin/agent-registry`), ...args]);
  breakBun();
  expect((await talk(w, TERRAFORM_PROMPT)).logs.join()).toContain('install.sh --here');
  expect(await cli('doctor')).toMatchObject({ status: 1, err: expect.stringContaining("install.sh' --here") });

  w.link('~/.bun/bin/bun', process.execPath);
  expect((await cli('doctor', '--fix')).out).toContain('does not run on this machine');
  await expectSuggestion(w);

  breakBun();
  await talk(w, 'hello', { env: { PATH: `${w.at('~/.bun/bin')}:${w.env.PATH}` } });
  await expectSuggestion(w);
});

test('the hooks find Bun after the home is moved, and where skills/ is a link', async () => {
  const [w, linked] = [world(), world()];
  addSpecialists(w);
  await w.install('--yes');
  w.env.HOME = w.at('../moved');
  fs.renameSync(w.home, w.env.HOME);
  await expectSuggestion(w);

  addSpecialists(linked);
  linked.write('../dotfiles/deep/skills/.keep', '');
  linked.link('~/.claude/skills', linked.at('../dotfiles/deep/skills'));
  await linked.install('--yes');
  await expectSuggestion(linked);
});

test('with ~/.claude in git, neither Bun nor a package is added', async () => {
  const w = world();
  await w.install('--yes');
  const added = await sh(w, 'cd ~/.claude; git init -q; git add -An');
  expect(added).toContain('skills/agent-registry/SKILL.md');
  expect(added).not.toMatch(/node_modules|runtime\/bun/);
});

test('a clone made with core.autocrlf installs and runs', async () => {
  const w = world();
  addSpecialists(w);
  commitAll(w, bareCopy(w.at('../source')));
  git(w, 'clone -q -c core.autocrlf=true ../source ../clone');
  w.link('../clone/node_modules', join(ROOT, 'node_modules'));
  await sh(w, '../clone/install.sh --yes');
  expect(await sh(w, `${SKILL}/bin/agent-registry list -s`)).toContain('terraform-engineer');
  await expectSuggestion(w);
  expect(w.read('../clone/bin/agent-registry.cmd')).toContain('\r\n');
});

test("no launcher obeys the project's bunfig.toml or .env, and each knows the caller's folder", async () => {
  const w = world();
  w.write('bunfig.toml', 'preload = ["./preload.js"]');
  w.write('preload.js', `require('node:fs').writeFileSync(${JSON.stringify(w.at('ran'))}, '');`);
  w.write('.env', `CLAUDE_CONFIG_DIR=${w.at('config')}`);
  w.write('.claude/agents/ours.md', '---\nname: ours\ndescription: Of this project\n---\nText');
  // With no shell on PATH, as on Windows.
  w.link('../tools/node', Bun.which('node'));
  const env = { PATH: w.at('../tools') };
  expect(await w.spawn([join(ROOT, 'bin/install.js'), '--yes'], { env })).toMatchObject({ status: 0, err: '' });
  expect((await w.spawn([join(ROOT, 'bin/npm-cli.js'), 'list', '-s'], { env })).out).toBe('ours\n');
  expect((await w.spawn([join(ROOT, 'bin/npm-cli.js'), 'get', 'nobody'], { env })).status).toBe(1);
  await w.install('--yes');
  expect(await sh(w, `${SKILL}/bin/agent-registry list -s`)).toBe('ours\n');
  await talk(w, 'hello');
  expect([w.exists('ran'), w.exists('config')]).toEqual([false, false]);
});
