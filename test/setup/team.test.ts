// The teammate's install gets its packages from npm's registry.
import { expect, test } from 'bun:test';
import fs from 'node:fs';
import { VERSION } from '../../lib/platform/package.ts';
import { addManyAgents, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { commitAll, git } from '../support/git.ts';
import { callAgent } from '../support/mock-api.ts';
import { agentFile, useWorlds } from '../support/world.ts';
import { described, sh, talk, withNpm } from './shell.ts';

const world = useWorlds();
const SKILL = '.claude/skills/agent-registry';
const PINNED = 'Keeps the ledger of the house in order';

/** A repository with many agents, a pin, an exclusion and a shared repository of agents. */
async function teamProject() {
  const lead = world();
  addManyAgents(lead, 150, '.claude/agents');
  lead.write('.claude/agents/bookkeeper.md', agentFile('bookkeeper', `${PINNED}. ${'It is thorough. '.repeat(30)}END`));
  lead.write('.claude/agents/retired-helper.md', agentFile('retired-helper'));
  lead.write('packages/api/index.js', '');
  lead.write('.gitignore', '*.tgz\n');
  const terraform = agentFile('terraform-engineer', 'Writes Terraform modules with remote state locking');
  lead.write('../shared/terraform-engineer.md', terraform);
  commitAll(lead, '../shared');
  git(lead, 'init -q');
  await lead.install('--project', '--yes');
  await lead.json('pin bookkeeper --project');
  await lead.json('disable retired-helper --project');
  await lead.json(`sources add file://${lead.at('../shared')} --name team --project`);
  commitAll(lead);
  return lead;
}

async function cloneFor(mate, lead) {
  const clone = mate.at(`../it's a clone`);
  await mate.spawn(['git', 'clone', '-q', '-c', 'core.autocrlf=true', lead.project, clone]);
  const trusted = { hasTrustDialogAccepted: true };
  mate.write('~/.claude.json', { projects: { [clone]: trusted, [`${clone}/packages/api`]: trusted } });
  return clone;
}

const noticeIn = ({ logs }) => logs.find((line) => line.startsWith('This project uses'));

async function expectSaving(mate, clone) {
  for (const cwd of [clone, `${clone}/packages/api`]) {
    const turn = await talk(mate, TERRAFORM_PROMPT, { cwd, main: [callAgent('terraform-engineer')] });
    expect([turn.pluginErrors, turn.failedHooks, noticeIn(turn)]).toEqual([[], [], undefined]);
    expect(described(turn.first)).toBeLessThan(40);
    expect(turn.first.raw).toContain('It is thorough. END');
    expect(turn.first.raw).not.toContain('retired-helper');
    expect(turn.first.raw).toMatch(/- terraform-engineer \(\d/);
    expect(turn.subagents[0].system).toContain('You are terraform-engineer.');
  }
  expect(git(mate, 'status --porcelain', clone)).toBe('');
}

test('a teammate is told one command, and then saves in any folder, with the choices of the team', async () => {
  const [lead, mate] = [await teamProject(), world()];
  expect(git(lead, 'ls-files .claude/skills').trim().split('\n')).toHaveLength(7);
  await lead.install('--project', '--yes');
  expect(git(lead, 'status --porcelain')).toBe('');

  const clone = await cloneFor(mate, lead);
  mate.link('~/.bun/bin/bun', process.execPath);
  const before = await talk(mate, TERRAFORM_PROMPT, { cwd: clone });
  expect([described(before.first), before.failedHooks]).toEqual([150, []]);
  expect(noticeIn(before)).toContain('it is not installed here');
  await sh(mate, `cd "${clone}/packages/api"; ${/run: (.*)$/.exec(noticeIn(before))[1]}`, withNpm(mate));
  await expectSaving(mate, clone);
  const checked = await mate.spawn([`${clone}/${SKILL}/bin/agent-registry`, 'check', '--project'], { cwd: clone });
  expect(checked.status).toBe(0);

  mate.write(`~/${SKILL}/.claude-plugin/plugin.json`, { name: 'agent-registry', version: '0.0.10', agents: [] });
  expect(noticeIn(await talk(mate, 'hello', { cwd: clone }))).toContain('you have an older version');
});

test('a teammate with an install of their own keeps its choices and gets no plugin error, with npx as on Windows', async () => {
  const [lead, mate] = [await teamProject(), world()];
  await mate.install('--yes');
  await mate.json('config set skills false');
  const clone = await cloneFor(mate, lead);
  const receipt = () => fs.statSync(mate.at(`~/${SKILL}/.installed.json`)).ino;
  const own = receipt();
  const archive = `${clone}/${SKILL}-setup/agent-registry-${VERSION}.tgz`;
  const join = `npm exec --yes --package "${archive}" -- agent-registry-install --join`;
  await sh(mate, `cd "${clone}/packages/api"; ${join}`, withNpm(mate));
  await expectSaving(mate, clone);
  expect([receipt(), (await mate.cli('config get skills')).out]).toEqual([own, 'false\n']);
});

test("whoever made the project's install gets no plugin error from a later one of their own, and keeps it after", async () => {
  const lead = await teamProject();
  lead.write('~/.claude.json', { projects: { [lead.project]: { hasTrustDialogAccepted: true } } });
  const expectServed = async () => {
    const turn = await talk(lead, 'hello');
    expect([turn.pluginErrors, turn.failedHooks, noticeIn(turn)]).toEqual([[], [], undefined]);
    expect(described(turn.first)).toBeLessThan(40);
  };
  await expectServed();
  await lead.install('--yes');
  await expectServed();
  await lead.json('uninstall --yes', { cwd: lead.home });
  await expectServed();
});
