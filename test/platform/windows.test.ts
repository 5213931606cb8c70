// Windows's paths, on any system. What only Windows can show is left to the workflow in .github.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { join, posix, win32 } from 'node:path';
import { PLUGIN_ROOT, relativeBun } from '../../lib/clients/claude/setup/hooks-file.ts';
import { asShipped, bunIn, withBun } from '../../lib/clients/installs.ts';
import { isSafeKey, isWithin } from '../../lib/platform/boundary.ts';
import { configDir } from '../../lib/platform/config-dir.ts';
import { BUN_VERSION, bunPlaces, isRecent, userFolders } from '../../lib/platform/find-bun.js';
import { BUN_RANGE } from '../../lib/platform/package.ts';
import { toPortable } from '../../lib/platform/paths.ts';
import { cliCommand, installCommand, shellQuote, shortCommand } from '../../lib/platform/shell.ts';
import { ROOT } from '../support/sandbox.ts';

const USER = 'C:\\Users\\Ann Lee';
const SKILL = `${USER}\\.claude\\skills\\agent-registry`;
const read = (file) => fs.readFileSync(join(ROOT, file), 'utf8');

test.each([
  ['cmd', win32, { USERPROFILE: USER }, `${USER}\\.claude`],
  ['Git Bash', win32, { USERPROFILE: USER, HOME: 'H:\\' }, `${USER}\\.claude`],
  ['a chosen folder', win32, { USERPROFILE: USER, CLAUDE_CONFIG_DIR: 'D:/claude' }, 'D:\\claude'],
  ['WSL', posix, { USERPROFILE: USER, HOME: '/home/ann' }, '/home/ann/.claude'],
])('the launchers and the product agree on the home: %s', (_, paths, env, config) => {
  expect(paths.normalize(configDir(env))).toBe(config);
  expect(userFolders(env, paths).home).toBe(paths.join(config, 'agent-registry'));
});

test('Bun is looked for as bun.exe, and never in a relative entry of PATH', () => {
  expect(bunPlaces({ USERPROFILE: USER, PATH: 'D:\\tools;.;node_modules\\.bin' }, SKILL, win32)).toEqual([
    `${SKILL}\\runtime\\bun.exe`,
    `${USER}\\.claude\\agent-registry\\runtime\\bun.exe`,
    'D:\\tools\\bun.exe',
    `${USER}\\.bun\\bin\\bun.exe`,
    `${SKILL}\\node_modules\\bun\\bin\\bun.exe`,
  ]);
});

test('the launchers and package.json agree on which Bun is recent', () => {
  for (const version of ['1.2.23', '1.4.9', BUN_VERSION, '1.10.0', '2.0.0'])
    expect([version, isRecent(version)]).toEqual([version, Bun.semver.satisfies(version, BUN_RANGE)]);
});

test('hooks name a real .exe, and that change is not taken for an edit of the user', () => {
  expect(relativeBun(SKILL, `${USER}\\.claude\\agent-registry`, win32)).toBe(
    `${PLUGIN_ROOT}/../../agent-registry/runtime/bun.exe`,
  );
  const [shipped, bun] = [read('hooks/hooks.json'), 'C:\\Users\\$& "x"\\runtime\\bun.exe'];
  const installed = withBun(shipped, bun);
  const hooks = Object.values(JSON.parse(installed).hooks).flatMap((groups) => groups.flatMap((group) => group.hooks));
  expect([new Set(hooks.map(({ command }) => command)), bunIn(installed)]).toEqual([new Set([bun]), bun]);
  expect(asShipped('hooks/hooks.json', Buffer.from(installed)).bytes.toString()).toBe(shipped);
});

test('commands for the user are quoted for Windows, and need no POSIX shell', () => {
  expect(installCommand(SKILL)).toBe('node "C:/Users/Ann Lee/.claude/skills/agent-registry/bin/install.js"');
  expect(cliCommand({ packageRoot: 'D:\\ar' })).toBe('D:/ar/bin/agent-registry');
  expect(shortCommand({ packageRoot: SKILL })).toBe('agent-registry');
  expect(shellQuote("\\\\server\\o'neil$\\x")).toBe("'//server/o''neil$/x'");
});

test('a path is within a folder whatever its slashes and its case, and a key cannot climb or name a drive', () => {
  expect(isWithin('c:/users/ann lee/.claude', USER, win32.sep)).toBe(true);
  for (const path of [`${USER}2`, 'D:\\Users\\Ann Lee\\x']) expect(isWithin(path, USER, win32.sep)).toBe(false);
  expect(isWithin('/home/Ann/x', '/home/ann', posix.sep)).toBe(false);
  expect(
    ['a/b.md', '..\\b.md', 'C:b.md', 'a.md:stream', '.GIT/config'].filter((key) => isSafeKey(key, win32.sep)),
  ).toEqual(['a/b.md']);
});

test("npm's commands start in Node, for which npm writes Windows launchers", () => {
  const programs = Object.values(JSON.parse(read('package.json')).bin);
  expect(programs.map((file) => read(file).split('\n')[0])).toEqual(['#!/usr/bin/env node', '#!/usr/bin/env node']);
});

test('a stored path is the same text on every system', () => {
  const context = { userDir: USER, config: `${USER}\\.claude` };
  const paths = [`${USER}\\.claude\\agents\\a.md`, `${USER}\\work\\b.md`, 'D:\\c.md'];
  expect(paths.map((path) => toPortable(path, context, win32.sep))).toEqual([
    '$CONFIG/agents/a.md',
    '~/work/b.md',
    'D:\\c.md',
  ]);
});
