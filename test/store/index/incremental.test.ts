import { expect, test } from 'bun:test';
import fs from 'node:fs';
import fc from 'fast-check';
import { findAgents } from '../../../lib/governance/discovery.ts';
import { currentIndex } from '../../../lib/store/index/current.ts';
import { agentFile, useWorlds } from '../../support/world.ts';

const world = useWorlds();
/** The most that a score may differ from a full rebuild's. docs/performance.md states it. */
const TOLERANCE = 0.01;
const SIZE = 160;
const TOPICS = 'kafka redis swift ledger shader payroll ansible firmware graphql haskell invoice laravel'.split(' ');

const topic = (n) => TOPICS[n % TOPICS.length];
/** "services" is in every agent, so its list of documents is long enough for the index to estimate its frequency. */
const text = (name, n) =>
  agentFile(name, `Builds ${topic(n)} services and reviews ${topic(n >> 2)} code`, '', `You know ${topic(n >> 4)}.`);

const EDITS = {
  write: (w, { name, n }) => w.write(`~/.claude/agents/${name}.md`, text(name, n)),
  delete: (w, { name }) => fs.rmSync(w.at(`~/.claude/agents/${name}.md`), { force: true }),
  namesake: (w, { name, n }) => w.write(`~/.claude/agents/more/${name}.md`, text(name, n)),
  inProject: (w, { name, n }) => w.write(`.claude/agents/${name}.md`, text(name, n)),
  skill: (w, { name, n }) => w.write(`~/.claude/skills/${name}/SKILL.md`, text(name, n)),
  exclude: (w, { name }) => w.write('~/.claude/agent-registry/settings.json', { exclude: [name] }),
  override: (w, { name, n }) =>
    w.write('.claude/agent-registry/settings.json', { overrides: { [name]: { capabilities: [topic(n)] } } }),
};

const edit = fc.record({
  kind: fc.constantFrom(...Object.keys(EDITS)),
  name: fc.integer({ min: SIZE - 8, max: SIZE + 2 }).map((n) => `agent${n}`),
  n: fc.nat(500),
});

async function observe(w) {
  const { index } = await currentIndex(w.context());
  const rank = (query) => findAgents(index, query, new Date(), { kind: 'all', limit: SIZE * 2 }).found;
  const rankings = TOPICS.flatMap((word, at) => [`build ${word} services`, `review ${word} ${topic(at + 5)} code`]).map(
    rank,
  );
  return { records: index.agents('all'), rankings, deleted: index.search.deleted.size };
}

test('after any edits the records are those of a full rebuild, and the scores are within the tolerance', async () => {
  const w = world();
  for (let n = 0; n < SIZE; n++) EDITS.write(w, { name: `agent${n}`, n });
  EDITS.inProject(w, { name: 'local', n: 1 });
  await w.json('init --all --yes');
  let incrementalRuns = 0;
  const property = fc.asyncProperty(fc.array(edit, { minLength: 2, maxLength: 9 }), async (edits) => {
    for (const each of edits) {
      EDITS[each.kind](w, each);
      await currentIndex(w.context());
    }
    const edited = await observe(w);
    w.delete('~/.claude/agent-registry/cache');
    const rebuilt = await observe(w);
    expect(rebuilt.deleted).toBe(0);
    if (edited.deleted > 0) incrementalRuns++;

    expect(edited.records).toEqual(rebuilt.records);
    for (const [at, ranking] of rebuilt.rankings.entries()) {
      const keyOf = ({ agent }) => `${agent.kind} ${agent.id}`;
      const scores = new Map(edited.rankings[at].map((hit) => [keyOf(hit), hit.score]));
      expect(ranking.length).toBeGreaterThan(0);
      expect([...scores.keys()].slice(0, 3)).toEqual(ranking.slice(0, 3).map(keyOf));
      for (const hit of ranking) expect(Math.abs(scores.get(keyOf(hit)) - hit.score)).toBeLessThanOrEqual(TOLERANCE);
    }
  });
  await fc.assert(property, { seed: 16, numRuns: 8, endOnFailure: true });
  expect(incrementalRuns).toBeGreaterThan(3);
});
