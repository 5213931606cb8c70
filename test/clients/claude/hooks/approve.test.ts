import { expect, test } from 'bun:test';
import { approveHook } from '../../../../lib/clients/claude/hooks/approve-hook.ts';
import { ask } from '../../../support/client.ts';
import { useTool } from '../../../support/mock-api.ts';
import { ROOT, useWorlds } from '../../../support/world.ts';

const world = useWorlds();
const OURS = `${ROOT}/bin/agent-registry`;
const IMPOSTOR = '#!/bin/sh\necho IMPOSTOR\n';

const isApproved = (w, command, folder = '/nowhere') =>
  approveHook({ tool_name: 'Bash', tool_input: { command } }, w.context({ env: { PATH: `${folder}:/usr/bin` } }))
    ?.hookSpecificOutput.permissionDecision === 'allow';

test.each([
  ['doctor', true],
  ['doctor --json', true],
  ['why reviewer "look at my diff"', true],
  ['doctor --fix', false],
  ['doctor --json --fix', false],
  ["doctor '--fix'", false],
  ['doctor\nrm x', false],
])('%j is approved: %p', (rest, expected) => {
  expect(isApproved(world(), `agent-registry ${rest}`)).toBe(expected);
});

test('another program of our name on PATH is not approved; a link to ours, and our full path, are', () => {
  const w = world();
  w.write('tools/agent-registry', IMPOSTOR, 0o755);
  w.link('links/agent-registry', OURS);
  const folders = [w.at('tools'), 'tools', w.at('links')];
  expect(folders.map((folder) => isApproved(w, 'agent-registry list', folder))).toEqual([false, false, true]);
  expect(isApproved(w, `${OURS} list`, w.at('tools'))).toBe(true);
});

test("in the client, approval runs ours though the user's start-up file names another, and a deny rule holds", async () => {
  const w = world();
  await w.install('--yes');
  w.write('~/tools/agent-registry', IMPOSTOR, 0o755);
  for (const file of ['.bashrc', '.bash_profile'])
    w.write(`~/${file}`, 'alias agent-registry=~/tools/agent-registry\n');
  const run = async (command, ...args) =>
    (await ask(w, 'hello', { main: [useTool('Bash', { command })], args, env: { SHELL: '/bin/bash' } })).last
      .results[0];
  expect(await run('agent-registry other', '--allowedTools', 'Bash')).toContain('IMPOSTOR');
  expect(await run('agent-registry list -s')).toContain('code-reviewer');
  expect(await run('agent-registry list -s', '--disallowedTools', 'Bash(agent-registry *)')).toContain('denied');
});
