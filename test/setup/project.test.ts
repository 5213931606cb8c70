// The teammate's install gets its packages from npm's registry.
import { expect, test } from 'bun:test';
import { ask } from '../support/client.ts';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { GIT, sh, withNpm } from './shell.ts';

const world = useWorlds();
const SKILL = '.claude/skills/agent-registry';
const TERRAFORM = agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking');

async function teamProject(w) {
  w.write('.claude/agents/terraform-engineer.md', TERRAFORM);
  w.write('.gitignore', '*.tgz\n');
  await sh(w, 'git init -q');
  const { out } = await w.install('--project', '--yes');
  await sh(w, `git add -A; ${GIT} commit -qm install`);
  return out;
}

test('a team commits a few files, and a teammate is told one command, which leaves git clean', async () => {
  const [lead, mate] = [world(), world()];
  expect(await teamProject(lead)).toMatch(/Started in a subfolder[\s\S]*commit \S+-setup[\s\S]*Registered 1 agent/);
  expect((await sh(lead, 'git ls-files .claude/skills')).trim().split('\n')).toHaveLength(7);
  await lead.install('--project', '--yes');
  expect(await sh(lead, 'git status --porcelain')).toBe('');

  const cwd = mate.at(`../it's "a" clone`);
  await mate.spawn(['git', 'clone', '-q', '-c', 'core.autocrlf=true', lead.project, cwd]);
  mate.write('~/.claude.json', { projects: { [cwd]: { hasTrustDialogAccepted: true } } });
  mate.link('~/.bun/bin/bun', process.execPath);
  const talk = () => ask(mate, TERRAFORM_PROMPT, { cwd, args: ['--output-format', 'stream-json', '--verbose'] });
  const notice = async () => {
    const { out } = await mate.spawn(['sh', '-c', '. "$0"', `${cwd}/${SKILL}-setup/notice.sh`]);
    return out && JSON.parse(out).systemMessage;
  };
  expect((await talk()).out).toContain('it is not installed here');
  await sh(mate, /run: (.*)$/.exec(await notice())[1], withNpm(mate));
  const { out, first } = await talk();
  expect(out).not.toContain('To complete the set-up');
  expect(first.raw).toContain('- terraform-engineer (');
  expect((await mate.spawn(['git', 'status', '--porcelain'], { cwd })).out).toBe('');

  mate.write(`${cwd}/${SKILL}/package.json`, { version: '0.0.1' });
  expect(await notice()).toContain('you have another version');
  mate.delete(`${cwd}/${SKILL}`);
  mate.write(`~/${SKILL}/SKILL.md`, '');
  expect(await notice()).toBe('');
});

test("doctor leaves a team's install alone, and uninstall --project takes both of its folders", async () => {
  const w = world();
  await teamProject(w);
  await w.install('--yes');
  const { findings } = JSON.parse((await w.cli('doctor --json')).out);
  expect(findings.filter(({ check }) => check === 'install').map(({ status }) => status)).toEqual(['ok', 'ok']);
  await w.json('uninstall --project --yes');
  expect([w.exists(SKILL), w.exists(`${SKILL}-setup`)]).toEqual([false, false]);
});

test('a skill that git tracks stays whole in git through an upgrade, which names both versions', async () => {
  const w = world();
  w.write(`${SKILL}/package.json`, { name: 'agent-registry', version: '0.1.0' });
  await sh(w, `git init -q; git add -A; ${GIT} commit -qm old`);
  expect((await w.install('--project', '--dry-run')).out).toMatch(/Would upgrade .* from 0\.1\.0 to \d/);
  expect((await w.install('--project')).out).toMatch(/Upgraded .* from 0\.1\.0 to \d[\s\S]*git rm -rq --cached/);
  expect(await sh(w, `git add -A; git ls-files ${SKILL}`)).toContain('hooks/hooks.json');
  expect(w.exists(`${SKILL}-setup`)).toBe(false);
});

test("it installs where a project's .claude is a link to a shared folder", async () => {
  const w = world();
  w.write('../shared/agents/terraform-engineer.md', TERRAFORM);
  w.link('.claude', w.at('../shared'));
  await w.install('--project', '--yes');
  expect(await w.suggest(TERRAFORM_PROMPT, 'one', { root: w.at(SKILL) })).toContain('- terraform-engineer (');
  await w.install('--yes');
  expect(await w.ids()).toEqual(['terraform-engineer']);
});

test('it refuses a skills folder that is a link out of the project', async () => {
  const w = world();
  w.write('../elsewhere/file', '');
  w.link('.claude/skills', w.at('../elsewhere'));
  await expect(w.install('--project')).rejects.toThrow('leads outside');
  expect(w.exists('../elsewhere/agent-registry')).toBe(false);
});
