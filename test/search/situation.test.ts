import { describe, expect, test } from 'bun:test';
import { stackOf } from '../../lib/search/situation/stack.ts';
import { AGENTS, agent, registry, TASKS } from './fixture.ts';

const [TERRAFORM, TERRAFORMER] = TASKS[0];

describe('a collection for many languages', () => {
  const { hookIn: hook } = registry([
    ...AGENTS.filter(({ name }) => name !== 'test-author'),
    ...['ruby', 'java', 'python', 'elixir'].flatMap((language) => [
      agent(`${language}-testing`, `Writes unit tests and mocks in ${language}.`),
      agent(`${language}-build-fixer`, `Fixes failing builds and compile errors in ${language}.`),
    ]),
  ]);
  const stack = stackOf(['app/a.py', 'app/b.py'], []);
  const TESTS = 'write unit tests for the invoice parser';

  test('offers only what is for the project', () => {
    expect(hook(TESTS, { stack })).toEqual(['python-testing']);
    expect(hook('fix the failing build', { stack }).join()).not.toMatch(/ruby|java|elixir/);
  });

  test('offers none of them where the project is in another language', () => {
    expect(hook(TESTS, { stack: stackOf(['a.ts'], []) }).join()).not.toContain('-testing');
  });

  test.each([`${TESTS} in Ruby`, 'write unit tests for lib/invoice.rb'])('is overruled by "%s"', (prompt) => {
    expect(hook(prompt, { stack })[0]).toBe('ruby-testing');
  });

  test('still offers one that is asked for by name', () => {
    expect(hook('use java-testing here', { stack })[0]).toBe('java-testing');
  });

  test('follows the files touched and the prompts before', () => {
    expect(hook(TESTS, { files: ['/work/Invoice.java'] })[0]).toBe('java-testing');
    expect(hook(TESTS, { previous: ['this service is written in Elixir'] })[0]).toBe('elixir-testing');
  });
});

describe('the conversation and the user', () => {
  const spare = agent('cloud-builder', 'Provisions cloud accounts and networks, some with Terraform.');
  const { hookIn: hook } = registry([
    { ...AGENTS[0], kind: 'skill', record: { internal: { listed: {} } } },
    ...AGENTS.slice(1),
    spare,
  ]);
  const record = (counts) => ({
    useOf: ({ id }) => ({ uses: 0, usesHere: 0, suggested: 0, taken: 0, ...(id === TERRAFORMER && counts) }),
  });

  test('what is loaded is not suggested, and nor is the next best in its place', () => {
    expect(hook(TERRAFORM, { previous: ['/terraform-engineer-two'] })[0]).toBe(TERRAFORMER);
    expect(hook(TERRAFORM, { isLoaded: ({ id }) => id === TERRAFORMER })).toEqual([]);
    expect(hook(TERRAFORM, { previous: ['/terraform-engineer staging', 'ok', 'thanks'] })).toEqual([]);
  });

  test('what is never taken falls silent, until it is used or named', () => {
    expect(hook(TERRAFORM, record({ suggested: 2 }))[0]).toBe(TERRAFORMER);
    expect(hook(TERRAFORM, record({ suggested: 8 }))).toEqual([]);
    expect(hook(TERRAFORM, record({ suggested: 8, taken: 1, uses: 1 }))[0]).toBe(TERRAFORMER);
    expect(hook('ask terraform-engineer', record({ suggested: 80 }))[0]).toBe(TERRAFORMER);
  });

  test('use decides between two that match alike, and makes no match', () => {
    const twins = registry([...AGENTS.slice(1), ...['one', 'two'].map((id) => ({ ...AGENTS[0], record: { id } }))]);
    const second = AGENTS.length;
    const situation = { useOf: ({ id }) => ({ uses: id === 'two' ? 30 : 0, usesHere: 0, suggested: 0, taken: 0 }) };
    expect([{}, situation].map((one) => twins.suggested(TERRAFORM, one)[0].doc)).toEqual([second - 1, second]);
    expect(twins.hookIn('thanks, that is all for today', situation)).toEqual([]);
  });
});

describe('what a prompt points to', () => {
  const { hook } = registry([
    ...AGENTS,
    agent('pptx', 'Creates and edits slide decks.'),
    agent('ebooks', 'Reads and converts .epub books.'),
    agent('vimeo-notes', 'Fetches the transcript of a talk.'),
    agent(
      'wrap-up',
      'Ends a session. Use when the user says "save my progress" or \'call it a day\'. Not for "undo my work".',
    ),
  ]);

  test.each([
    ['put a title on talks/spring.pptx', 'pptx'],
    ['how long is ~/books/moby.epub', 'ebooks'],
    ['give me the gist of https://player.vimeo.com/video/42', 'vimeo-notes'],
    ['save my progress', 'wrap-up'],
    ['ok, please save the progress', 'wrap-up'],
    ["let's call it a day", 'wrap-up'],
    ['nope\nValueError: bad shelf\n    at load (shelf.js:3:1)', 'debugger'],
    ["no better: KeyError: 'shelf'", 'debugger'],
    ["still the same: TypeError: cannot read properties of null (reading 'name')", 'debugger'],
  ])('"%s" suggests %s', (prompt, name) => {
    expect(hook(prompt)[0]).toBe(name);
  });

  test.each(['undo my work', 'look at config/app.json', 'merge https://github.com/a/b/pull/3'])(
    '"%s" suggests nothing',
    (prompt) => {
      expect(hook(prompt)).toEqual([]);
    },
  );

  test.each([
    'leave the code-reviewer out of it and rename the file',
    'keep code-reviewer away from this one',
    'forget the code-reviewer, push it',
    "the code-reviewer isn't needed here",
    'no point involving the code-reviewer',
  ])('"%s" does not suggest it', (prompt) => {
    expect(hook(prompt)).not.toContain('code-reviewer');
  });

  test.each([
    ['a consulta de pedidos está muito lenta, otimize os índices do banco de dados', 'postgres-tuner'],
    ['écris des tests unitaires pour le module de facturation', 'test-author'],
    ['ログイン処理にセキュリティの脆弱性がないか監査してください', 'security-auditor'],
    ['Schreibe eine Dokumentation für die Installation', 'docs-editor'],
    ['データベースのクエリが遅いので最適化して', 'postgres-tuner'],
  ])('"%s" suggests %s, as it would in English', (prompt, name) => {
    expect(hook(prompt)[0]).toBe(name);
  });
});
