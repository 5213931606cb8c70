import { describe, expect, test } from 'bun:test';
import { pickKeywords } from '../../lib/search/build/keywords.ts';
import { evaluate, ndcg } from '../../lib/search/evaluate.ts';
import { findNearDuplicates } from '../../lib/search/query/duplicates.ts';
import { explain } from '../../lib/search/query/explain.ts';
import { Ranking } from '../../lib/search/query/rank.ts';
import { AGENTS, agent, DEFAULTS, registry } from './fixture.ts';

const { index } = registry(AGENTS);
const names = AGENTS.map(({ name }) => name);

describe('explain', () => {
  const reasons = (prompt, name) => explain(new Ranking(index, prompt), names.indexOf(name));

  test('gives the words as typed with their fields, heaviest first, in shares of 1', () => {
    const matches = reasons('terraform remote state, planned for Tuesday', 'terraform-engineer');
    expect(matches[0]).toMatchObject({ word: 'terraform', field: 'name' });
    expect(matches).toContainEqual({ word: 'remote state', field: 'description', weight: expect.any(Number) });
    expect(matches).toContainEqual({ word: 'planned', field: 'body', weight: expect.any(Number) });
    expect(matches.map(({ word }) => word)).not.toContain('tuesday');
    expect(matches.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1);
    expect(matches).toEqual(matches.toSorted((a, b) => b.weight - a.weight));
  });

  test.each([
    ['nothing happens', 'debugger', 'nothing', 'a related word'],
    ['kubectl', 'kubernetes-operator', 'kubectl', 'a related word'],
    ['escreva a documentação', 'docs-editor', 'documentation', 'a translation'],
    ['kuberntes', 'kubernetes-operator', 'kuberntes', 'a mended typo'],
  ])('says how "%s" reached %s', (prompt, name, word, via) => {
    expect(reasons(prompt, name)[0]).toMatchObject({ word, via });
  });

  test('is empty for an agent that does not match', () => {
    expect(reasons('wine', 'debugger')).toEqual([]);
  });
});

describe('keywords', () => {
  test('are unstemmed words, the telling ones first, even for one agent', () => {
    const keywords = pickKeywords(agent('helper', 'Use this agent when you need help with kerning and ligatures.'));
    expect(keywords.slice(0, 2).sort()).toEqual(['kerning', 'ligatures']);
    expect(keywords).not.toContain('this');
  });

  test('leave out what an agent says it is not for', () => {
    expect(pickKeywords(agent('vet', 'Treats wombats. Not for quokkas.'))).toEqual(
      expect.not.arrayContaining(['quokkas']),
    );
  });

  test('are at most eight, and whole runs in CJK', () => {
    const [long, japanese] = [
      agent('all', AGENTS.map((one) => one.description).join(' ')),
      agent('x', 'テストを自動化する'),
    ].map(pickKeywords);
    expect(long).toHaveLength(8);
    expect(japanese).toEqual(expect.arrayContaining(['テスト', '自動化']));
  });
});

describe('near-duplicates', () => {
  test('are found despite a small edit, and distinct or empty descriptions are not', () => {
    const edited = agent('copy', `${AGENTS[0].description} Quickly.`);
    const found = findNearDuplicates([...AGENTS, agent('a', ''), agent('b', ''), edited]);
    expect(found).toEqual([{ a: 0, b: AGENTS.length + 2, similarity: 7 / 8 }]);
  });

  test('are each reported once, against the first of their group', () => {
    const found = findNearDuplicates(Array.from({ length: 3000 }, (_, i) => AGENTS[i % 2]));
    expect(found).toEqual(Array.from({ length: 2998 }, (_, i) => ({ a: i % 2, b: i + 2, similarity: 1 })));
  });
});

describe('evaluate', () => {
  const wine = 'which wine goes with grilled salmon';

  test('counts right, wrong, silent and noisy answers, and lists the confident mistakes first', () => {
    const cases = [
      { prompt: wine, expect: ['sommelier'] },
      { prompt: 'hello', expect: ['debugger'] },
      { prompt: wine, expect: ['debugger'] },
      { prompt: wine, expect: [] },
      { prompt: 'yes', expect: [] },
    ];
    const result = evaluate(index, cases, DEFAULTS);
    expect(result).toMatchObject({ prompts: 5, tasks: 3, no_agent_prompts: 2, hit_at_1: 1 / 3, hit_at_3: 1 / 3 });
    expect(result).toMatchObject({ ndcg_at_5: 1 / 3, hook_right: 1 / 3, hook_wrong: 1 / 3, hook_noise: 1 / 2 });
    expect(result.worst_misses.map(({ kind }) => kind)).toEqual(['wrong', 'noise', 'silent']);
  });

  test('has no rate where it has no prompt', () => {
    expect(evaluate(index, [], DEFAULTS)).toMatchObject({ hit_at_1: null, hook_right: null, hook_noise: null });
  });

  test('nDCG discounts by place and counts a repeated name once', () => {
    expect(ndcg(['x', 'a'], ['a'])).toBeCloseTo(1 / Math.log2(3));
    expect(ndcg(['a', 'a'], ['a'])).toBe(1);
  });
});
