import { expect, test } from 'bun:test';
import { claude } from '../support/client.ts';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import { commitAll, git } from '../support/git.ts';
import { agentFile, tree, useWorlds } from '../support/world.ts';
import { bareCopy } from './shell.ts';

const world = useWorlds();
const SKILL = '.claude/skills/agent-registry';
const TERRAFORM = agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking');

async function teamProject(w) {
  w.write('.claude/agents/terraform-engineer.md', TERRAFORM);
  git(w, 'init -q');
  const { out } = await w.install('--project', '--yes');
  commitAll(w);
  return out;
}

test("the installer says where a project's install loads and what to commit; beside the user's own, doctor is content", async () => {
  const w = world();
  expect(await teamProject(w)).toMatch(/Started in a subfolder[\s\S]*commit \S+-setup[\s\S]*Registered 1 agent/);
  await w.install('--yes');
  const { findings } = JSON.parse((await w.cli('doctor --json')).out);
  expect(findings.filter(({ check }) => check === 'install').map(({ status }) => status)).toEqual(['ok']);
});

test("uninstall in a team's repository changes what git tracks only with --project", async () => {
  const w = world();
  await teamProject(w);
  w.write('.gitignore', 'private.md\n');
  w.write('.claude/agents/private.md', agentFile('private'));
  await w.json('init --all --project --move --force --yes');
  commitAll(w);
  await w.install('--yes');
  expect(w.exists('.claude/agents/private.md')).toBe(false);

  expect((await w.cli('uninstall --yes')).out).toContain("is the team's, and stays");
  expect(git(w, 'status --porcelain')).toBe('');
  expect([w.exists(`~/${SKILL}`), w.exists(SKILL)]).toEqual([false, false]);
  expect(w.read('.claude/agents/private.md')).toBe(agentFile('private'));
  await w.json('uninstall --project --yes');
  expect([w.exists(`${SKILL}-setup`), w.read('.claude/agents/terraform-engineer.md')]).toEqual([false, TERRAFORM]);
});

test("uninstall --project leaves the user's moves alone, with their install from a marketplace", async () => {
  const w = world();
  await claude(w, 'plugin', 'marketplace', 'add', bareCopy(w.at('../source')));
  w.delete('../source/package-lock.json');
  await claude(w, 'plugin', 'install', 'agent-registry@agent-registry');
  w.agent('mine');
  await teamProject(w);
  await w.json('init --all --move --yes');
  const before = tree(w.at('~/.claude/agents'));
  expect(before).not.toHaveProperty(['mine.md']);
  await w.json('uninstall --project --yes');
  expect(tree(w.at('~/.claude/agents'))).toEqual(before);
  expect([w.exists(SKILL), w.exists('~/.claude/agent-registry/runtime/bun')]).toEqual([false, true]);
});

test('an upgrade names both versions', async () => {
  const w = world();
  w.write(`${SKILL}/package.json`, { name: 'agent-registry', version: '0.2.0' });
  expect((await w.install('--project', '--dry-run')).out).toMatch(/Would upgrade .* from 0\.2\.0 to \d/);
  expect((await w.install('--project')).out).toMatch(/Upgraded .* from 0\.2\.0 to \d/);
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
