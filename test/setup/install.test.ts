import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { ENTER, onTerminal } from '../support/terminal.ts';
import { agentFile, ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const SKILL = '~/.claude/skills/agent-registry';
const HOME = '~/.claude/agent-registry';

test('it installs under an awkward CLAUDE_CONFIG_DIR, shows a search, and writes nowhere else', async () => {
  const w = world(`it's a "home" $HOME \`x\``);
  const config = w.at("~/con fig's $PATH");
  w.env.CLAUDE_CONFIG_DIR = config;
  w.write(
    `${config}/agents/a.md`,
    agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking'),
  );
  const { out } = await w.install('--yes', '--install-deps');
  expect(out).toMatch(/\$ agent-registry search .*\n1\. terraform-engineer/);
  expect([fs.readdirSync(w.home), fs.readdirSync(w.project), fs.readdirSync(w.at('../tmp'))]).toEqual([
    ["con fig's $PATH"],
    ['.git'],
    [],
  ]);

  const context = await w.suggest(TERRAFORM_PROMPT, 'one', { root: `${config}/skills/agent-registry` });
  expect(context).toContain('- terraform-engineer (');
  const command = /^ {2}(.*) --help$/m.exec(out)[1];
  expect((await w.spawn(['sh', '-c', `${command} list -s`])).out).toBe('terraform-engineer\n');
});

test('with no terminal and no --yes it registers nothing; --dry-run and bad options change nothing', async () => {
  const w = world();
  w.agent('mine');
  const before = tree(w.root);
  expect((await w.install('--dry-run', '--yes')).out).toMatch(/Would install[\s\S]*Would register 1 agent/);
  expect((await w.install('--help')).out).toStartWith('Usage');
  expect((await w.spawn(['bash', join(ROOT, 'install.sh'), '--bogus'])).status).toBe(2);
  expect(tree(w.root)).toEqual(before);
  expect((await w.install()).out).toContain('no agent was registered');
  expect(await w.ids()).not.toContain('mine');
});

test('deleting the skill and installing again keeps every agent', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await w.json('init --all --move --yes');
  w.delete(SKILL);
  await w.install();
  expect(await w.suggest(TERRAFORM_PROMPT, 'one', { root: w.at(SKILL) })).toContain('terraform-engineer');
  expect(await w.ids()).toHaveLength(5);
});

test("installing twice and uninstalling leaves Claude Code's files as they were, in every project", async () => {
  const w = world();
  addSpecialists(w);
  w.write('~/.claude/settings.json', '{ "hooks": { broken');
  w.write('../other/.claude/agents/theirs.md', agentFile('theirs'));
  w.write('../pack/imported.md', agentFile('imported'));
  const outsideHomes = () =>
    Object.keys(tree(w.root))
      .filter((path) => !path.includes('.claude/agent-registry/'))
      .sort();
  const [before, agents] = [outsideHomes(), tree(w.at('~/.claude/agents'))];
  await w.install('--yes');
  await w.install('--yes');
  await w.json('init --all --move --yes', { cwd: w.at('../other') });
  await w.json('init --yes --from ../pack');
  await w.json('pin imported');

  expect((await w.cli('uninstall')).status).toBe(2);
  expect((await w.cli('uninstall --dry-run')).out).toContain('Would remove');
  expect(w.exists(SKILL)).toBe(true);
  const { out } = await w.spawn(['bash', w.at(`${SKILL}/install.sh`), '--uninstall']);
  expect(out).toContain(`1 imported agent remains in ${w.at(HOME)}/agents`);
  expect(outsideHomes()).toEqual(before);
  expect(tree(w.at('~/.claude/agents'))).toEqual(agents);
  expect(w.read('~/.claude/settings.json')).toBe('{ "hooks": { broken');
  expect(w.read(`${HOME}/agents/imported.md`)).toBe(agentFile('imported'));
  expect(fs.readdirSync(w.at(HOME)).sort()).toEqual([
    '.gitattributes',
    '.gitignore',
    'agents',
    'manifest.json',
    'projects',
    'references',
    'settings.json',
    'state',
  ]);
});

test('the skill stays while an agent cannot be put back', async () => {
  const w = world();
  w.agent('ops/one');
  await w.install();
  await w.json('init --all --move --yes');
  w.delete('~/.claude/agents/ops');
  w.write('~/.claude/agents/ops', 'a file where the folder was');
  expect(await w.cli('uninstall --yes')).toMatchObject({ status: 1, err: expect.stringContaining('ops/one.md') });
  expect(w.exists(SKILL)).toBe(true);
  expect(await w.ids()).toEqual(['one']);
});

test("an older skill's only copies are adopted, and its names for them still work", async () => {
  const w = world();
  w.write(`${SKILL}/agents/web/ui-guy.md`, agentFile('Frontend Developer'));
  w.write(`${SKILL}/agents/bare.md`, '# Bare\n\nChecks spelling.');
  w.write(`${SKILL}/agents/unlisted.md`, agentFile('newcomer'));
  w.write(`${SKILL}/agents/broken.md`, '---js\n{}\n---\nUNREADABLE');
  w.write(`${SKILL}/notes.txt`, 'MY_NOTES');
  w.write(`${SKILL}/references/registry.json`, {
    version: 1,
    agents: [
      { name: 'ui-guy', path: 'agents/web/ui-guy.md' },
      { name: 'bare', path: 'agents/bare.md' },
      { name: 'x', path: '../../../x.md' },
    ],
  });
  expect((await w.install()).out).toContain('Took 3 agents');
  expect((await w.cli('get ui-guy --raw')).out).toBe(agentFile('Frontend Developer'));
  expect(await w.ids()).toEqual(['bare', 'frontend-developer', 'newcomer']);
  expect(Object.values(tree(w.at(`${HOME}/archive`))).join()).toMatch(/(?=[\s\S]*UNREADABLE)(?=[\s\S]*MY_NOTES)/);
  expect(fs.readdirSync(w.at(`${SKILL}/agents`))).toEqual(['starter']);
});

test('an upgrade takes in added agents and edited starters, and no untouched starter', async () => {
  const w = world();
  await w.install();
  w.write(`${SKILL}/agents/mine.md`, agentFile('mine'));
  expect((await w.spawn([w.at(`${SKILL}/bin/agent-registry`), 'list', '-s'])).out).toBe('mine\n');
  fs.appendFileSync(w.at(`${SKILL}/agents/starter/debugger.md`), 'My own rule.\n');
  await w.install();
  expect(await w.ids()).toEqual(['debugger', 'mine']);
  expect(w.exists(`${HOME}/archive`)).toBe(false);
  expect(fs.readdirSync(w.at('~/.claude/skills'))).toEqual(['agent-registry']);
});

test('a failed upgrade leaves the old skill', async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  await w.install('--yes');
  expect(await w.suggest(TERRAFORM_PROMPT, 'one', { root: w.at(SKILL) })).toContain('terraform-engineer');

  w.write(`${SKILL}/agents/only-copy.md`, agentFile('only-copy'));
  w.write(`${HOME}/manifest.json`, { version: 99 });
  expect((await w.spawn(['bash', join(ROOT, 'install.sh')])).status).toBe(1);
  expect(w.exists(`${SKILL}/agents/only-copy.md`)).toBe(true);
});

test('completing a skill in place takes its agents into the store', async () => {
  const w = world();
  await w.install('--yes');
  w.write(`${SKILL}/agents/mine.md`, agentFile('mine'));
  expect((await w.spawn(['bash', w.at(`${SKILL}/install.sh`), '--here'])).out).toContain('Took 1 agent');
  w.delete(SKILL);
  expect((await w.json('get mine')).content).toBe(agentFile('mine'));
});

test("uninstalling leaves Bun for another project's install, and names that project", async () => {
  const w = world();
  await w.install('--project', '--yes');
  await w.install('--yes');
  expect((await w.json('uninstall --yes', { cwd: w.home })).other_installs).toEqual([w.project]);
  expect((await w.spawn([w.at('.claude/skills/agent-registry/bin/agent-registry'), 'list'])).status).toBe(0);
  expect(w.exists('~/.claude/agent-registry/runtime/bun')).toBe(true);
});

test('output that cannot be written is a failure, and a reader that leaves early is none', async () => {
  const w = world();
  const run = (rest) => w.spawn(['bash', '-c', `set -o pipefail; "$0" list -d ${rest}`, `${ROOT}/bin/agent-registry`]);
  expect(await run('1</dev/null')).toMatchObject({ status: 1, err: expect.stringContaining('could not be written') });
  expect(await run('| true')).toMatchObject({ status: 0, err: '' });
});

test('it claims no install in a folder that Claude Code does not load, or that Bun cannot run from', async () => {
  expect((await world().install('--here')).out).toContain('run install.sh without --here');
  await expect(world('what?').install('--yes')).rejects.toThrow('path with a "?"');
});

test('installing again unasked tells what is registered and why a file is skipped; only --yes includes skills', async () => {
  const w = world();
  w.agent('mine');
  await w.json('init --select mine --yes');
  w.write('~/.claude/agents/empty.md', '');
  const { out, err } = await w.install();
  expect(out).toContain('1 agent is in the registry');
  expect(out).not.toMatch(/no agent was registered|Up to date/);
  expect(err).toContain('empty.md: it is empty');
  const skills = async () => (await w.cli('config get skills')).out.trim();
  expect(await skills()).toBe('false');
  await w.install('--yes');
  expect(await skills()).toBe('true');
});

test('Windows refuses to move agents, and still copies them', async () => {
  const w = world();
  w.agent('mine');
  const { platform } = process;
  Object.defineProperty(process, 'platform', { value: 'win32' });
  try {
    expect(await w.cli('init --all --move --yes')).toMatchObject({
      status: 1,
      err: expect.stringContaining('Windows'),
    });
    expect((await w.json('init --all --yes')).added).toHaveLength(1);
  } finally {
    Object.defineProperty(process, 'platform', { value: platform });
  }
  expect(w.read('~/.claude/agents/mine.md')).toBe(agentFile('mine'));
});

test('Claude Code is served only when it is named or was served, and a wrong client changes nothing', async () => {
  const w = world();
  await expect(w.install('--client', 'emacs')).rejects.toThrow(/exited 2.*The clients are: claude, /);
  await expect(w.install('--client', 'pi', '--project')).rejects.toThrow('your own install');
  const isPlugin = () => w.exists(`${SKILL}/.claude-plugin/plugin.json`);
  await w.install('--client', 'pi', '--yes');
  expect(isPlugin()).toBe(false);
  await w.install('--yes');
  await w.install('--client', 'opencode', '--yes');
  expect([isPlugin(), w.exists(`${HOME}/archive`)]).toEqual([true, false]);
  await w.json('uninstall --client claude --yes');
  expect([isPlugin(), w.exists(`${SKILL}/bin/cli.js`)]).toEqual([false, true]);
  await w.json('uninstall --client pi --client opencode --yes');
  expect(w.exists(SKILL)).toBe(false);
});

test('at a terminal it offers the other clients that it finds', async () => {
  const w = world();
  w.write('~/.pi/agent/settings.json', {});
  const { status } = await onTerminal(w, ['sh', join(ROOT, 'install.sh')], [['for pi too?', ENTER]]);
  expect([status, w.exists('~/.pi/agent/extensions/agent-registry.js'), w.exists('~/.codex')]).toEqual([
    0,
    true,
    false,
  ]);
});
