import { describe, expect, test } from 'bun:test';
import fs from 'node:fs';
import { join } from 'node:path';
import { claude } from '../support/client.ts';
import { addManyAgents, addSpecialists, TERRAFORM_PROMPT } from '../support/fleet.ts';
import { canHaveManagedSettings, installAsAdministrator, underManagedSettings } from '../support/managed.ts';
import { callAgent } from '../support/mock-api.ts';
import { tree, useWorlds } from '../support/world.ts';
import { bareCopy, described, talk } from './shell.ts';

const world = useWorlds();
const SKILL_TEXT = 'explains each step at length';

function heavyUser() {
  const w = world();
  addSpecialists(w);
  addManyAgents(w, 150);
  for (let n = 0; n < 80; n++) {
    const description = `A guide to the subject number ${n}, which ${SKILL_TEXT}. ${'It has more to say. '.repeat(8)}`;
    w.write(`~/.claude/skills/guide-${n}/SKILL.md`, `---\nname: guide-${n}\ndescription: ${description}\n---\nText`);
  }
  return w;
}

async function expectFullSaving(w, launcher) {
  const turn = await talk(w, TERRAFORM_PROMPT, { launcher, main: [callAgent('terraform-engineer')] });
  expect(turn.failedHooks).toEqual([]);
  expect(turn.first.raw.match(/- terraform-engineer \(\d/g)).toHaveLength(1);
  expect(described(turn.first)).toBeLessThan(30);
  expect(turn.first.raw.split(SKILL_TEXT).length).toBeLessThan(30);
  expect(turn.subagents[0].system).toContain('You are terraform-engineer.');
  return turn;
}

async function managedFinding(w, launcher, root) {
  const { out } = await w.spawn([...launcher, join(root, 'bin/agent-registry'), 'doctor', '--json']);
  const { ok, findings } = JSON.parse(out);
  const { status, remedy } = findings.find(({ check }) => check === 'managed');
  return { ok, status, remedy, settings: JSON.parse(remedy.slice(remedy.indexOf('{'))) };
}

describe.if(await canHaveManagedSettings())('on the real client', () => {
  test('a user who has run nothing, and has no Bun, gets the full saving from a read-only folder', async () => {
    const w = heavyUser();
    const { root, settings, launcher } = await installAsAdministrator(w);
    expect([w.exists('../administrator'), w.exists('~/.claude/agent-registry')]).toEqual([false, false]);
    expect((await expectFullSaving(w, launcher)).pluginErrors).toEqual([]);
    expect(fs.readdirSync(w.project)).toEqual(['.git']);
    expect(await managedFinding(w, launcher, root)).toMatchObject({ ok: true, status: 'ok', settings });

    await w.json('config set skills false');
    const { first } = await talk(w, TERRAFORM_PROMPT, { launcher });
    expect(first.raw.split(SKILL_TEXT).length).toBeGreaterThan(80);
  });

  test("it runs once beside the user's own install, and doctor ends the client's complaint about the second", async () => {
    const w = heavyUser();
    await w.install('--yes');
    const { root, launcher } = await installAsAdministrator(w, { allowManagedHooksOnly: true });
    await expectFullSaving(w, launcher);
    await w.spawn([...launcher, join(root, 'bin/agent-registry'), 'doctor', '--fix']);
    expect((await expectFullSaving(w, launcher)).pluginErrors).toEqual([]);
  });

  test("it takes the place of the user's marketplace install", async () => {
    const w = heavyUser();
    await claude(w, 'plugin', 'marketplace', 'add', bareCopy(w.at('../source')));
    w.delete('../source/package-lock.json');
    await claude(w, 'plugin', 'install', 'agent-registry@agent-registry');
    const { launcher } = await installAsAdministrator(w);
    expect((await expectFullSaving(w, launcher)).pluginErrors).toEqual([]);
  });

  test("under a policy, doctor gives a user's install the administrator's command and settings", async () => {
    const w = world();
    await w.install('--yes');
    const found = await managedFinding(w, underManagedSettings(w), w.at('~/.claude/skills/agent-registry'));
    expect(found).toMatchObject({
      status: 'warning',
      remedy: expect.stringContaining('--managed /opt/agent-registry'),
    });
    expect(Object.keys(found.settings)).toEqual(['extraKnownMarketplaces', 'enabledPlugins', 'appendPlugins']);
  });
});

test("all may read the folder and only its owner write it; an upgrade replaces it, but never another's files", async () => {
  const w = world();
  const root = w.at('../opt/agent-registry');
  await w.install('--managed', root, '--dry-run');
  expect(w.exists('../opt')).toBe(false);
  await installAsAdministrator(w);
  await installAsAdministrator(w);
  const modes = fs.readdirSync(root, { recursive: true }).map((file) => fs.statSync(join(root, file)).mode & 0o777);
  expect(new Set(modes)).toEqual(new Set([0o644, 0o755]));

  w.write(`${root}/notes.txt`, 'mine');
  await expect(installAsAdministrator(w)).rejects.toThrow('not ours: notes.txt');
  expect(w.read(`${root}/notes.txt`)).toBe('mine');
  w.write('../full/file', 'theirs');
  await expect(w.install('--managed', '../full')).rejects.toThrow('not ours: file');
  expect(Object.keys(tree(w.at('../full')))).toEqual(['file']);
  await expect(w.install('--managed', root, '--project')).rejects.toThrow('exited 2');
});
