import { expect, test } from 'bun:test';
import { join } from 'node:path';
import { addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { ROOT, tree, useWorlds } from '../support/world.ts';
import { sh } from './shell.ts';

const world = useWorlds();
const SKILL = '~/.claude/skills/agent-registry';
const RUNTIME = '~/.claude/agent-registry/runtime/bun';
/** How a program for an Apple processor begins, with the rest cut off. */
const FOREIGN = Buffer.concat([Buffer.from('cffaedfe0c000001', 'hex'), Buffer.alloc(200)]);

test.each(['MINGW64_NT-10.0', 'MSYS_NT-10.0', 'CYGWIN_NT-10.0'])(
  'on %s it points to WSL, and changes nothing',
  async (system) => {
    const w = world();
    w.write('../tools/uname', `#!/bin/sh\necho ${system}\n`, 0o755);
    const before = tree(w.root);
    const env = { PATH: `${w.at('../tools')}:/usr/bin:/bin` };
    const outcome = await w.spawn(['bash', join(ROOT, 'install.sh'), '--yes'], { env });
    expect(outcome).toMatchObject({ status: 1, err: expect.stringContaining('WSL') });
    expect(tree(w.root)).toEqual(before);
  },
);

test("with another machine's Bun in the home, a working one is used, or the remedy is given", async () => {
  const w = world();
  addSpecialists(w);
  await w.install('--yes');
  w.delete(RUNTIME);
  w.write(RUNTIME, FOREIGN, 0o755);
  const options = { root: w.at(SKILL), env: { AGENT_REGISTRY_DEBUG: '' } };
  const cli = (...args) => w.spawn([w.at(`${SKILL}/bin/agent-registry`), ...args]);
  expect(await w.suggest(TERRAFORM_PROMPT, 'one', options)).toBe('');
  expect((await w.hook('session_start', { source: 'startup' }, options)).systemMessage).toContain("install.sh' --here");
  expect(await cli('doctor')).toMatchObject({ status: 1, err: expect.stringContaining("install.sh' --here") });

  w.link('~/.bun/bin/bun', process.execPath);
  expect(await w.suggest(TERRAFORM_PROMPT, 'two', options)).toContain('- terraform-engineer (');
  expect((await cli('doctor', '--fix')).out).toContain('does not run on this machine');
  w.delete('~/.bun');
  expect(await w.suggest(TERRAFORM_PROMPT, 'three', options)).toContain('- terraform-engineer (');
});

test('with ~/.claude in git, neither Bun nor a package is added', async () => {
  const w = world();
  await w.install('--yes');
  const added = await sh(w, 'cd ~/.claude; git init -q; git add -An');
  expect(added).toContain('skills/agent-registry/SKILL.md');
  expect(added).not.toMatch(/node_modules|runtime\/bun/);
});
