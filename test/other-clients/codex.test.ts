import { expect, test } from 'bun:test';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import {
  addSkill,
  addSkills,
  installFor,
  replaceBun,
  SKILL,
  SKILL_PATH,
  usesOf,
} from '../support/other-clients/home.ts';
import { askClient, trustCodexHooks } from '../support/other-clients/run.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const ask = (w, prompt, options) => askClient('codex', w, prompt, options);
// Codex's own sandbox cannot start on every machine that runs tests, and these commands only read.
const UNSANDBOXED = ['-c', 'sandbox_mode="danger-full-access"'];
const shell = (cmd) => ({ script: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)` });
const finding = async (w) =>
  JSON.parse((await w.cli('doctor --json')).out).findings.find(({ message }) => /Codex/.test(message));

test('a skill that its listing dropped is suggested with its path, found, read and counted', async () => {
  const w = world('my home');
  addSkills(w, 999);
  const native = await ask(w, TERRAFORM_PROMPT);
  expect(native.first.raw).not.toContain(SKILL);
  const { out } = await installFor(w, 'codex');
  expect(out).toContain('Hooks need review');
  expect((await ask(w, TERRAFORM_PROMPT)).first.messages).toEqual(native.first.messages);
  expect(await finding(w)).toMatchObject({ status: 'warning', message: expect.stringContaining('not trusted') });

  await trustCodexHooks(w);
  expect(await finding(w)).toMatchObject({ status: 'ok' });
  const hint = (await ask(w, 'hello')).first.messages.at(-1);
  const search = hint.match(/`(.*) WORDS`/)[1];
  expect((await ask(w, 'thanks', { resume: true })).first.messages.at(-1)).toBe('thanks');
  const calls = [shell(`${search} remote state locking`), shell(`cat '${w.at(SKILL_PATH)}'`)];
  const { first, requests } = await ask(w, TERRAFORM_PROMPT, { calls, args: UNSANDBOXED });
  expect(first.messages.slice(1, 3)).not.toContain(SKILL);
  expect(first.messages.at(-1)).toMatch(new RegExp(`\\n- ${SKILL} \\(\\d\\.\\d\\d\\): .* \\(${w.at(SKILL_PATH)}\\)$`));
  expect(requests[1].messages.at(-1)).toContain(w.at(SKILL_PATH));
  expect(requests[2].messages.at(-1)).toContain(`The steps of ${SKILL}.`);
  expect(await usesOf(w, 'skill', SKILL)).toMatchObject({ uses: 1, usesHere: 1, suggested: 1, taken: 1 });
});

test('a small set-up gets nothing but suggestions of what Codex loads, and a lost Bun stops no prompt', async () => {
  const w = world();
  addSkills(w, 8);
  addSkill(w, '~/.claude/skills/thatching', 'thatching', 'Repairs a thatched roof with water reed.');
  w.agent('thatcher', 'Repairs a thatched roof with water reed.');
  const prompt = 'Repair the thatched roof with water reed';
  const native = await ask(w, prompt);
  await installFor(w, 'codex');
  await trustCodexHooks(w);
  expect((await ask(w, prompt)).first.messages).toEqual(native.first.messages);
  expect((await ask(w, TERRAFORM_PROMPT)).first.messages.at(-1)).toContain(`- ${SKILL} (`);

  const called = await ask(w, `$${SKILL} ${TERRAFORM_PROMPT}`);
  expect(called.first.raw).toContain(`The steps of ${SKILL}.`);
  expect(called.first.raw).not.toContain('may fit');
  expect((await usesOf(w, 'skill', SKILL)).uses).toBe(1);

  for (const script of ['exec sleep 600', undefined]) {
    replaceBun(w, script);
    expect((await ask(w, TERRAFORM_PROMPT)).first.messages.at(-1)).toBe(TERRAFORM_PROMPT);
  }
});

test("the user's own hook keeps its trust through an install and an uninstall", async () => {
  const w = world();
  w.write('~/.codex/hooks.json', {
    hooks: { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo THEIR_TEXT' }] }] },
  });
  await trustCodexHooks(w);
  for (const flags of [['--client', 'codex'], ['--uninstall']]) {
    await w.install(...flags, '--yes');
    expect((await ask(w, 'hello')).first.messages.at(-1)).toContain('THEIR_TEXT');
  }
});

test('the MCP server works in Codex', async () => {
  const w = world();
  addSkills(w, 8);
  await installFor(w, 'codex');
  const cli = w.at('~/.claude/skills/agent-registry/bin/agent-registry');
  w.write('~/.codex/config.toml', `[mcp_servers.registry]\ncommand = "${cli}"\nargs = ["mcp"]\nrequired = true\n`);
  const calls = [
    { script: 'text(await tools.mcp__registry__search({ query: "remote state locking" }))' },
    { script: `text(await tools.mcp__registry__get({ name: "${SKILL}" }))` },
  ];
  const { requests } = await ask(w, 'hello', { calls });
  expect(requests[1].messages.at(-1)).toContain(w.at(SKILL_PATH));
  expect(requests[2].messages.at(-1)).toContain(`The steps of ${SKILL}.`);
});
