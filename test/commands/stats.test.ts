import { expect, test } from 'bun:test';
import { recordUse } from '../../lib/store/use/record.ts';
import { DAY, transcript } from '../support/history.ts';
import { skillFile } from '../support/skills.ts';
import { agentFile, useWorlds } from '../support/world.ts';

const world = useWorlds();
const LONG_NAME = `${'very-long-'.repeat(6)}日本語@market`;
const about = (name) =>
  `Knows the subject of ${name}, and ${'its tools, its formats, its history, '.repeat(20)}and more.`;

/** Four plugins of 5 agents and 5 skills each, the costliest first. Only `busy` is used. */
async function heavyHome() {
  const w = world();
  const ids = ['busy@market', 'idle@market', 'hooked@market', LONG_NAME];
  for (const [at, id] of ids.entries()) {
    for (let n = 0; n < 5; n++) {
      w.write(`~/${id}/agents/a${n}.md`, agentFile(`a${at}${n}`, about(`a${at}${n}`) + 'More. '.repeat(30 * (3 - at))));
      w.write(`~/${id}/skills/s${at}${n}/SKILL.md`, skillFile(about(`s${at}${n}`)));
    }
  }
  w.write('~/hooked@market/hooks/hooks.json', { hooks: {} });
  const each = (value) => Object.fromEntries(ids.map((id) => [id, value(id)]));
  w.write('~/.claude/plugins/installed_plugins.json', { plugins: each((id) => [{ installPath: w.at(`~/${id}`) }]) });
  w.write('~/.claude/settings.json', { enabledPlugins: each(() => true) });
  w.agent('ops/pager');
  transcript(w, { daysAgo: 2 }).agent('busy:a00').skill('busy:s01').skill('busy:s01');
  await w.json('init --all --yes');
  return w;
}

test('each plugin has a row with its cost and its uses, and the rows add up', async () => {
  const w = await heavyHome();
  const stats = await w.json('stats');
  expect(stats.plugins.slice(0, 2)).toMatchObject([
    {
      id: 'busy@market',
      agents: 5,
      skills: 5,
      uses: 3,
      last_used: expect.stringContaining(new Date(Date.now() - 2 * DAY + 3000).toISOString().slice(0, 10)),
    },
    { id: 'idle@market', agents: 5, skills: 5, uses: 0, last_used: null },
  ]);
  const total = (field) => [...stats.plugins, ...stats.collections].reduce((sum, row) => sum + row[field], 0);
  expect(['listing_tokens', 'agents', 'skills'].map(total)).toEqual([stats.listing.token_estimate, 21, 20]);
  expect(stats.request.without.bytes - stats.request.with.bytes).toBe(stats.net_saving.bytes);
  expect(stats.described).toContainEqual({ id: 'busy:s01', kind: 'skill', reason: 'used' });
  expect(stats).not.toHaveProperty('mod');
});

test('the screen opens with the chart, ends with commands, and fits 80 columns', async () => {
  const w = await heavyHome();
  const { out } = await w.cli('stats');
  const saved = (await w.json('stats')).net_saving.token_estimate.toLocaleString('en');
  expect(out).toMatch(
    new RegExp(`^A first request is about ${saved} tokens smaller.*\\n +Without us +░+█+ .*\\n +With us +░+█+ `),
  );
  expect(out).toMatch(/You use it \(2\):\n +busy:s01, busy:a00\n/);
  expect(out).toMatch(/history is short\.\n +claude plugin disable idle@market\n/);
  expect(out).toMatch(/servers\.\n +agent-registry disable 'hooked:\*'/);
  expect(out).not.toContain('disable busy');
  const text = out.split('\n').filter((line) => !line.includes('plugin disable'));
  expect(text.filter((line) => Bun.stringWidth(line) > 80)).toEqual([]);
});

test('with weeks of history, stats and tidy agree on what is unused and what it costs', async () => {
  const w = await heavyHome();
  transcript(w, { daysAgo: 28 }).agent('pager');
  const [{ plugins, actions }, { unused }] = [await w.json('stats'), await w.json('tidy')];
  const idle = unused.filter(({ id }) => id.startsWith('idle:'));
  expect(idle.reduce((sum, item) => sum + item.listing_token_estimate, 0)).toBe(plugins[1].listing_tokens);
  expect(actions[0]).toEqual({
    reason: expect.stringContaining('no use in 26 days'),
    command: 'claude plugin disable idle@market',
  });
  expect(unused).toHaveLength(38);
  expect(actions.at(-1)).toEqual({
    reason: 'Unused for weeks: 19 agents and 19 skills.',
    command: 'agent-registry tidy',
  });
});

test('suggestions that were taken, those that never are, and the saving so far', async () => {
  const w = await heavyHome();
  for (const conversation of ['a', 'b', 'c', 'd', 'e'])
    await recordUse(w.context(), [{ event: 'suggested', kind: 'agent', name: 'pager', conversation }]);
  await recordUse(w.context(), [
    { event: 'suggested', kind: 'skill', name: 'busy:s02', conversation: 'a' },
    { event: 'saving', conversation: 'a', tokens: 1500 },
  ]);
  transcript(w, { id: 'a' }).skill('busy:s02').reply();
  const { out } = await w.cli('stats');
  expect(out).toContain('Suggestions: 1 of 6 taken\nSaved so far: about 3,000 tokens, over 2 requests');
  expect(out).toMatch(/never used\.\n +agent-registry disable pager/);
});

test('why and list -d say whether an item is described, and for what reason', async () => {
  const w = await heavyHome();
  await w.json('pin idle:a10');
  await w.json('disable pager');
  const { agents } = await w.json('list -d --kind all');
  const named = agents.find(({ listing }) => listing.show === 'named');
  expect((await w.cli(['why', named.id])).out).toMatch(
    /It is not described: listed by name only.*\n.*agent-registry pin /,
  );
  expect((await w.cli('why busy:s01 some prompt')).out).toContain('It is described: you use it.');
  expect(await w.json('why idle:a10')).toMatchObject({ described: true, listing: { reason: 'pinned' } });
  expect((await w.cli('list -d')).out).toMatch(/pager .*\n.*\n +listing: not described: it is disabled/);
  const described = agents.filter(({ listing }) => listing.show === 'described').map(({ id }) => id);
  expect(described).toEqual((await w.json('stats')).described.map(({ id }) => id));
});

test('a small set-up is said to be left alone', async () => {
  const w = world();
  w.agent('one');
  await w.json('init --all --yes');
  const { out } = await w.cli('stats');
  expect(out).toStartWith('Your set-up is small, so requests are left as they are');
  expect(out).not.toContain('Worth doing');
});

test('before any conversation, a described agent is counted at the length that will be sent', async () => {
  const w = world();
  for (let n = 0; n < 30; n++) w.agent(`a${n}`, about(`a${n}`));
  for (let n = 0; n < 10; n++) transcript(w).agent(`a${n}`);
  await w.json('init --all --yes');
  const { described, still_listed, listing } = await w.json('stats');
  expect(described.length).toBeGreaterThanOrEqual(10);
  expect(still_listed.bytes / described.length).toBeLessThan(listing.bytes / 30 / 2);
});
