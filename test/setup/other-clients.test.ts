// Installing for OpenCode, Codex and pi. No client runs here; test/other-clients/ has those tests.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { indexContext } from '../../lib/store/index/index-context.ts';
import { isFresh } from '../../lib/store/index/saved-fingerprint.ts';
import { addSkills, replaceBun } from '../support/other-clients/home.ts';
import { ROOT, tree, useWorlds } from '../support/world.ts';

const world = useWorlds();
const ALL = ['opencode', 'codex', 'pi'].flatMap((name) => ['--client', name]);
const HOOKS = '~/.codex/hooks.json';
const OPENCODE = '~/.config/opencode/plugins/agent-registry.js';
const PI = '~/.pi/agent/extensions/agent-registry.js';
const THEIRS = '{\n  "hooks": {\n    "Stop": [{ "hooks": [{ "type": "command", "command": "say done" }] }]\n  }\n}\n';

const install = (w, ...flags) => w.spawn(['bash', join(ROOT, 'install.sh'), ...flags]);
const configs = (w) =>
  Object.fromEntries(Object.entries(tree(w.home)).filter(([path]) => !path.startsWith('.claude/')));
async function statuses(w) {
  const { findings } = JSON.parse((await w.cli('doctor --json')).out);
  return findings.filter(({ check }) => check === 'client').map(({ status }) => status);
}

test('it adds three files of its own, doctor sees what breaks them, and uninstall leaves no trace', async () => {
  const w = world();
  w.write('~/.codex/config.toml', '# mine\nmodel = "x"\n');
  w.write('~/.config/opencode/opencode.jsonc', '{ // mine\n}');
  const before = configs(w);
  expect((await w.install(...ALL, '--dry-run')).out).toContain(`Would install the plugin for pi: ${w.at(PI)}`);
  expect(configs(w)).toEqual(before);

  await w.install(...ALL, '--yes');
  const after = configs(w);
  expect(
    Object.keys(after)
      .filter((path) => after[path] !== before[path])
      .sort(),
  ).toEqual([HOOKS, OPENCODE, PI].map((path) => path.slice(2)));
  expect(await statuses(w)).toEqual(['ok', 'warning', 'ok']);
  expect((await w.cli('stats')).out).toMatch(/OpenCode[\s\S]*Codex[\s\S]*\npi/);

  w.write(PI, w.read(PI).replace(/Protocol \d+/, 'Protocol 0'));
  expect(await statuses(w)).toEqual(['ok', 'warning', 'error']);
  replaceBun(w);
  expect(await statuses(w)).toEqual(['error', 'error', 'error']);
  await w.install('--client', 'pi', '--yes');
  expect(configs(w)).toEqual(after);

  await w.install('--uninstall', '--client', 'pi', '--yes');
  expect([PI, OPENCODE].map(w.exists)).toEqual([false, true]);
  await w.install('--uninstall', '--yes');
  expect(configs(w)).toEqual(before);
});

test("a hooks.json of the user's changes only with consent, through its link, and is given back", async () => {
  const w = world();
  w.link(HOOKS, w.write('~/dotfiles/hooks.json', THEIRS, 0o600));
  const before = configs(w);
  expect(await install(w, '--client', 'codex')).toMatchObject({
    status: 1,
    err: expect.stringContaining('--yes adds'),
  });
  expect(configs(w)).toEqual(before);
  await w.install('--client', 'codex', '--yes');
  expect(fs.lstatSync(w.at(HOOKS)).isSymbolicLink()).toBe(true);
  expect(Object.keys(JSON.parse(w.read(HOOKS)).hooks)).toEqual(['Stop', 'UserPromptSubmit']);
  await w.install('--uninstall', '--yes');
  expect(configs(w)).toEqual(before);
});

test('a config that does not parse and a file that is not ours are named and left, and the next client is served', async () => {
  const w = world();
  w.write(HOOKS, '{"hooks": {');
  w.write(OPENCODE, 'export default async () => ({});');
  const before = configs(w);
  const { status, err } = await install(w, ...ALL, '--yes');
  expect(status).toBe(1);
  expect(err).toContain(`${w.at(HOOKS)}: it is not valid JSON`);
  expect(err).toContain(`${w.at(OPENCODE)}: the installer did not write this file`);
  expect(w.exists(PI)).toBe(true);
  await w.install('--uninstall', '--yes');
  expect(configs(w)).toEqual(before);
});

test('an uninstall stops at a hooks.json that was broken since, as the hook there would be left with nothing to run', async () => {
  const w = world();
  await w.install(...ALL, '--yes');
  const whole = w.read(HOOKS);
  w.write(HOOKS, `${whole}}`);
  expect(await statuses(w)).toEqual(['ok', 'error', 'ok']);
  const { status, err } = await install(w, '--uninstall', '--yes');
  expect(err).toContain(`${w.at(HOOKS)}: it is not valid JSON`);
  expect([status, w.read(HOOKS), w.exists('~/.claude/skills/agent-registry')]).toEqual([1, `${whole}}`, true]);
  w.write(HOOKS, whole);
  await w.install('--uninstall', '--yes');
  expect(configs(w)).toEqual({});
});

test("each client's own variable says where its folder is", async () => {
  const w = world();
  Object.assign(w.env, { CODEX_HOME: w.at('~/c'), PI_CODING_AGENT_DIR: w.at('~/p'), XDG_CONFIG_HOME: w.at('~/x') });
  await w.install(...ALL, '--yes');
  expect(Object.keys(configs(w)).sort()).toEqual([
    'c/hooks.json',
    'p/extensions/agent-registry.js',
    'x/opencode/plugins/agent-registry.js',
  ]);
});

test('what a client writes in its own folder as it runs does not outdate the index', async () => {
  const w = world();
  addSkills(w, 1);
  await w.install(...ALL, '--yes');
  const context = indexContext(w.context());
  await w.json('list');
  for (const folder of ['~/.codex', '~/.config/opencode', '~/.pi/agent']) w.write(`${folder}/state.sqlite-wal`, '');
  expect(isFresh(context)).toBe(true);
  addSkills(w, 2);
  expect(isFresh(context)).toBe(false);
});

test('choosing another client includes skills, unless the user has said no, which doctor then points out', async () => {
  const w = world();
  expect((await w.install('--client', 'pi')).out).toContain('Skills are included');
  expect(await statuses(w)).toEqual(['ok']);
  await w.json('config set skills false');
  await w.install('--client', 'pi');
  expect(await statuses(w)).toEqual(['warning']);
});
