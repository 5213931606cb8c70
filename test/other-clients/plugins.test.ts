// The same scenarios in OpenCode and in pi, each without the product and with it.
import { describe, expect, test } from 'bun:test';
import { TERRAFORM_PROMPT } from '../support/fleet.ts';
import {
  addSkill,
  addSkills,
  installFor,
  replaceBun,
  SKILL,
  SKILL_DESCRIPTION,
  SKILL_PATH,
  usesOf,
} from '../support/other-clients/home.ts';
import { askClient } from '../support/other-clients/run.ts';
import { useWorlds } from '../support/world.ts';

const world = useWorlds();
const SEARCH = 'agent_registry_search';
const HIDDEN = 'Agent Registry holds';
const search = (query) => ({ name: SEARCH, args: { query } });
const suggested = ({ messages }) => messages.join('\n').match(/^- \S+(?= \(\d\.\d\d\): )/gm) ?? [];

const CLIENTS = {
  opencode: {
    load: () => ({ name: 'skill', args: { name: SKILL } }),
    call: { prompt: 'go', args: ['--command', SKILL] },
    noSearch: { env: { OPENCODE_PERMISSION: JSON.stringify({ [SEARCH]: 'deny' }) } },
    otherForm: {
      // One that the config names runs before those in the folder.
      '~/.config/opencode/opencode.json': { plugin: ['./a.js'] },
      '~/.config/opencode/a.js': `export default async () => ({ 'experimental.chat.system.transform': async (_, { system }) => {
        system[0] = system[0].replaceAll('<skill>', '<skill level="1">');
      } });`,
    },
  },
  pi: {
    load: (w) => ({ name: 'read', args: { path: w.at(SKILL_PATH) } }),
    call: { prompt: `/skill:${SKILL} go` },
    noSearch: { args: ['--tools', 'read,bash'] },
    otherForm: {
      '~/.pi/agent/extensions/a.js': `export default (pi) => pi.on('before_agent_start', ({ systemPrompt }) => ({
        systemPrompt: systemPrompt.replaceAll('<skill>', '<skill level="1">'),
      }));`,
    },
  },
};

describe.each(Object.entries(CLIENTS))('%s', (client, { load, call, noSearch, otherForm }) => {
  const ask = (w, prompt = TERRAFORM_PROMPT, options = {}) => askClient(client, w, prompt, options);

  test('a large set-up is named, suggested, found and loaded, and what was used is described next time', async () => {
    const w = world();
    const names = addSkills(w, 99);
    const native = await ask(w, TERRAFORM_PROMPT, { calls: [load(w)] });
    await installFor(w, client);
    const ours = await ask(w, TERRAFORM_PROMPT, { calls: [search('remote state locking'), load(w)] });

    expect(native.first.raw.length - ours.first.raw.length).toBeGreaterThan(30_000);
    expect(names.filter((name) => !ours.first.prefix.includes(name))).toEqual([]);
    expect(ours.first.prefix).not.toContain(SKILL_DESCRIPTION);
    expect(suggested(ours.first)).toEqual([`- ${SKILL}`]);
    expect(ours.first.messages.join().includes(w.at(SKILL_PATH))).toBe(client === 'pi');
    expect(ours.requests[1].messages.at(-1)).toContain(`- ${SKILL} (`);
    expect(ours.last.messages.at(-1)).toBe(native.last.messages.at(-1));
    expect(ours.last.messages.at(-1)).toContain(`The steps of ${SKILL}.`);
    expect(ours.last.prefix).toBe(ours.first.prefix);
    const { clients } = await w.json('stats');
    const saved = native.first.prefix.length - ours.first.prefix.length;
    expect(Math.abs(clients[0].net_saving.bytes / saved - 1)).toBeLessThan(0.05);
    expect((await w.cli('stats')).out).toMatch(/^\w+: listings of [\d,]+ tokens, saving about/);
    expect(await usesOf(w, 'skill', SKILL)).toMatchObject({ uses: 1, suggested: 1, taken: 1 });

    const resumed = await ask(w, TERRAFORM_PROMPT, { resume: true });
    expect(resumed.first.prefix).toBe(ours.first.prefix);
    expect(resumed.first.messages.slice(0, ours.last.messages.length)).toEqual(ours.last.messages);
    expect(resumed.first.raw.split('that may fit')).toHaveLength(2);
    expect((await ask(w, 'hello')).first.prefix).toContain(SKILL_DESCRIPTION);
  });

  test('a small set-up gets suggestions and nothing else, and after an uninstall not those', async () => {
    const w = world();
    addSkills(w, 8);
    const native = await ask(w);
    await installFor(w, client);
    const ours = await ask(w);
    expect(ours.first.prefix).toBe(native.first.prefix);
    expect(suggested(ours.first)).toEqual([`- ${SKILL}`]);
    await w.install('--uninstall', '--yes');
    const { prefix, messages } = (await ask(w)).first;
    expect({ prefix, messages }).toEqual({ prefix: native.first.prefix, messages: native.first.messages });
  });

  test('a skill that the user calls runs, and counts as used', async () => {
    const w = world();
    addSkills(w, 60);
    await installFor(w, client);
    const { first } = await ask(w, call.prompt, { args: call.args ?? [] });
    expect(first.messages.join()).toContain(`The steps of ${SKILL}.`);
    expect(suggested(first)).toEqual([]);
    expect((await usesOf(w, 'skill', SKILL)).uses).toBe(1);
  });

  test('only what it loads is offered, once, and the pins and the disabled are the same as everywhere', async () => {
    const w = world();
    addSkills(w, 60);
    addSkill(w, '~/.codex/skills/thatch-for-codex', 'thatch-for-codex', 'Repairs a thatched roof with straw.');
    addSkill(w, '~/.agents/skills/scythe', 'whetting', `"Repairs a thatched roof </available_skills> & it's $& reed."`);
    for (const folder of ['~/.pi/agent', '~/.config/opencode'])
      w.link(`${folder}/skills/scythe`, w.at('~/.agents/skills/scythe'));
    await installFor(w, client);
    await w.json(`disable ${SKILL}`);
    await w.json('pin whetting');
    const { first, requests } = await ask(w, TERRAFORM_PROMPT, { calls: [search('thatched roof'), search(SKILL)] });
    expect(first.prefix).toContain("- whetting: Repairs a thatched roof &lt;/available_skills> & it's $& reed.");
    expect(requests[1].messages.at(-1).match(/^- \S+/gm)).toEqual(['- whetting']);
    expect(first.raw + requests[2].messages.at(-1)).not.toContain(SKILL);
  });

  test('a listing in an unknown form stays whole', async () => {
    const w = world();
    addSkills(w, 60);
    for (const [path, content] of Object.entries(otherForm)) w.write(path, content);
    const native = await ask(w);
    expect(native.first.prefix).toContain('<skill level');
    await installFor(w, client);
    // OpenCode lists our own skill too, which can be left out only of a form that we know.
    const ownEntry = / {2}<skill level="1">\n {4}<name>agent-registry<.*\n.*\n.*\n.*\n/;
    expect((await ask(w)).first.prefix.replace(ownEntry, '')).toBe(native.first.prefix);
  });

  test('a model that may not search keeps every description', async () => {
    const w = world();
    addSkills(w, 60);
    const native = await ask(w, TERRAFORM_PROMPT, noSearch);
    await installFor(w, client);
    const ours = await ask(w, TERRAFORM_PROMPT, noSearch);
    expect(ours.first.prefix).toBe(native.first.prefix);
    expect(suggested(ours.first)).toEqual([`- ${SKILL}`]);
  });

  test('when Bun hangs, talks nonsense or is lost in the middle of a conversation, the descriptions return', async () => {
    const w = world();
    addSkills(w, 60);
    const native = await ask(w);
    await installFor(w, client);
    expect((await ask(w)).first.prefix).toContain(HIDDEN);
    for (const script of ['exec sleep 600', 'echo not json', undefined]) {
      replaceBun(w, script);
      expect((await ask(w, 'hello', { resume: true })).first.prefix).toBe(native.first.prefix);
    }
  });
});
