// The three invariants of shortening, over odd entries and an index that is stale or lacks them.
import { afterAll, expect, test } from 'bun:test';
import fc from 'fast-check';
import { costOf } from '../../../../lib/catalog/entry.ts';
import { shortenListings } from '../../../../lib/clients/claude/bridge/shorten.ts';
import { claudeListing, WORDING } from '../../../../lib/clients/claude/form.ts';
import { needsSearch } from '../../../../lib/conversation/plan.ts';
import { saveOffer } from '../../../../lib/conversation/save-offer.ts';
import { searchText } from '../../../../lib/conversation/search-tool.ts';
import { savedIndex } from '../../../../lib/store/index/registry-index.ts';
import { Sandbox } from '../../../support/sandbox.ts';

const FILLER = 'Handles the matters of this trade with care, from the first sketch to the last detail. '.repeat(3);
const BUILT_IN = '- general-purpose: Does anything. (Tools: *)';
const BUILT_IN_SKILL = '- loop: Runs a prompt again.\n- and again: a line that looks like an entry\nAnd a last line.';
const TAIL = '\n\nWhen you launch multiple agents, send them together.';
const w = new Sandbox();

const index = await (async () => {
  for (let n = 0; n < 30; n++) {
    // The index remembers more lines than most of the listings below have.
    w.agent(`agent${n}x`, `"One.\\nTwo.\\nThree. ${FILLER}"`, n === 3 ? 'disable-model-invocation: true' : '');
    const header = n === 3 ? 'status: deprecated' : `name: second${n}`;
    w.write(`~/.claude/skills/skill${n}x/SKILL.md`, `---\n${header}\ndescription: ${FILLER}\n---\n`);
  }
  await w.json('init --all --yes');
  await w.json('disable agent1x skill1x');
  await w.json('pin agent2x skill2x');
  return savedIndex(w.context());
})();
afterAll(() => w.dispose());

const agentText = (lines) => `Available agent types for the Agent tool:\n${[...lines, BUILT_IN].join('\n')}${TAIL}`;
const skillText = (lines) =>
  `The following skills are available for use with the Skill tool:\n\n${[...lines, BUILT_IN_SKILL].join('\n')}`;

function shorten(texts, skillNames = [], canSearch = true, settings = {}) {
  const commands = [
    { name: 'loop', description: 'Runs', source: 'builtin' },
    ...skillNames.map((name) => ({ name, description: FILLER, source: 'user' })),
  ];
  const header = { ...index.header, settings: { ...index.header.settings, ...settings } };
  return shortenListings({ texts, commands, canSearch }, index.agents('all'), header, w.context());
}

const oddity = fc.constantFrom(
  '',
  '',
  '',
  '\n- a list: item',
  '\n\nA paragraph.',
  ' (unclosed',
  ' (Tools: Read) and more',
  ' 日本語の説明。',
  ' <example>user: hi</example>',
  ': : ',
);
const tools = fc.constantFrom(
  'All tools',
  'Read, Grep',
  'Read\nGrep\nBash',
  'Read\n- Grep',
  'Bash(git *)',
  'Agent(a, b)',
);
const numbers = fc.uniqueArray(fc.nat(90), { maxLength: 70, size: 'max' });
const agents = numbers.chain((all) =>
  fc.tuple(
    ...all.map((n) =>
      fc.tuple(oddity, tools).map(([odd, granted]) => {
        const name = n % 11 === 10 && n > 30 ? `Agent ${n}x lead` : `agent${n}x`;
        return { kind: 'agent', name, text: `- ${name}: ${FILLER}${odd} (Tools: ${granted})` };
      }),
    ),
  ),
);
const skills = numbers.chain((all) =>
  fc.tuple(
    ...all.map((n) =>
      fc.constantFrom('', `: ${FILLER}`, ` (second${n}): ${FILLER}`, ': Short.').map((rest) => {
        const name = n > 60 ? `kit:skill${n}x` : `skill${n}x`;
        return { kind: 'skill', name, text: `- ${name}${rest}` };
      }),
    ),
  ),
);
const settings = fc.record({
  catalog_budget: fc.constantFrom(0, 500, 13_000),
  description_budget: fc.constantFrom(0, 5000),
});

test('every entry goes out described, named, or counted and findable; none grows; and no search means descriptions', async () => {
  let shortenings = 0;
  const property = fc.asyncProperty(
    agents,
    skills,
    fc.boolean(),
    settings,
    async (agents, skills, canSearch, settings) => {
      const given = [agentText(agents.map(({ text }) => text)), skillText(skills.map(({ text }) => text))];
      const { texts, entries, plan } = shorten(
        given,
        skills.map(({ name }) => name),
        canSearch,
        settings,
      );
      const sent = texts.join('\n');
      const sizes = (all) => all.map((text) => costOf(text ?? '').bytes);
      for (const at of [0, 1]) expect(sizes(texts)[at]).toBeLessThanOrEqual(sizes(given)[at]);
      const tool = needsSearch(plan) ? claudeListing.options.search.cost.bytes : 0;
      expect(sizes([sent])[0] + tool).toBeLessThanOrEqual(sizes([given.join('\n')])[0]);
      for (const kept of [BUILT_IN, TAIL, BUILT_IN_SKILL]) expect(sent).toContain(kept);

      const offer = await saveOffer(index, w.context(), 'one', { entries, whole: ['agent', 'skill'] });
      const enabled = [...agents, ...skills].filter(({ name }) => !/^(agent|skill)1x$/.test(name));
      const hidden = enabled.filter(({ name }) => !sent.includes(`- ${name}`));
      const counted = [...sent.matchAll(/\(\+?(\d+) (?:more|agents?|skills?)\)/g)].reduce(
        (sum, [, n]) => sum + Number(n),
        0,
      );
      expect(hidden.filter(({ name }) => !sent.includes(name.replace('kit:', ''))).length).toBe(counted);
      for (const { name } of hidden.slice(0, 5))
        expect(searchText(offer, name, WORDING, new Date())).toContain(`- ${name} (1.00)`);
      if (hidden.length > 0) expect([canSearch, needsSearch(plan)]).toEqual([true, true]);
      if (!canSearch) for (const { text } of enabled) expect(sent).toContain(text);
      if (hidden.length > 0) shortenings++;
    },
  );
  await fc.assert(property, { seed: 21, numRuns: 120 });
  expect(shortenings).toBeGreaterThan(30);
}, 60_000);

const plain = (count) => Array.from({ length: count }, (_, n) => `- agent${n + 2}x: ${FILLER} (Tools: All tools)`);

test('a small set-up is left alone, and past that descriptions go gradually', () => {
  const sent = (count) => shorten([agentText(plain(count))]).texts[0];
  expect(sent(30)).toBe(agentText(plain(30)));
  const shares = [37, 42, 47, 52, 60].map((count) => sent(count).length / agentText(plain(count)).length);
  expect(shares).toEqual(shares.toSorted((a, b) => b - a));
  expect(shares[1]).toBeGreaterThan(0.4);
  expect(shares.at(-1)).toBeLessThan(0.4);
});

test('a disabled entry leaves a listing of any size', () => {
  expect(shorten([skillText([`- skill1x: ${FILLER}`])]).texts).toEqual([skillText([])]);
});

test.each([
  ['another heading', agentText(plain(60)).replace('Available', 'Your')],
  ['an entry with no end', agentText(['- agent0x: No tools are given', ...plain(60)])],
])('a listing with %s is left whole', (_, text) => {
  expect(shorten([text]).texts).toEqual([text]);
});

test("descriptions that the client dropped come back where the agents' have made room", () => {
  const bare = Array.from({ length: 28 }, (_, n) => `- skill${n + 2}x`);
  const given = [agentText(plain(60)), skillText(bare)];
  const { texts } = shorten(given);
  expect(texts.join('\n')).toContain(`- skill2x (second2): ${FILLER.trim()}`);
  expect(texts[1].length).toBeLessThanOrEqual(given[1].length);
});
