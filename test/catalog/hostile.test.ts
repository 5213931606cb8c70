import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { readHeader } from '../../lib/catalog/header.ts';
import { detectFormat } from '../../lib/clients/detect.ts';
import { LIMITS } from '../../lib/platform/limits.ts';
import { markdown, parse, read, withHeader } from './read.ts';

const FORMATS = ['claude', 'copilot', 'opencode', 'gemini', 'cursor', 'codex', 'kiro', 'workspace'];

describe('limits', () => {
  const sized = (bytes) => markdown('name: big').padEnd(bytes, 'x');

  test('a file of exactly the limit is read', () => {
    expect(read(sized(LIMITS.fileBytes)).name).toBe('big');
  });

  test.each([
    ['file', sized(LIMITS.fileBytes + 1), '1024 KB'],
    ['header', markdown(`name: a\ndescription: ${'x'.repeat(LIMITS.headerChars)}`), '65536 characters'],
    ['name', markdown(`name: ${'n'.repeat(LIMITS.nameChars + 1)}`), '200 characters'],
    ['bracket nesting', markdown(`name: a\nhooks: ${'['.repeat(5000)}`), '32 levels'],
    ['list nesting', markdown(`name: a\nhooks:\n  ${'- '.repeat(40)}x`), '32 levels'],
    ['circular alias', markdown('name: a\nhooks: &self [*self]'), '32 levels'],
  ])('an oversized %s is refused with the limit', (_, content, limit) => {
    expect(parse(content)).toEqual({ ok: false, bystander: false, cause: expect.stringContaining(limit) });
  });
});

describe('nothing is expanded or run', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `l${n + 1}: &l${n + 1} [${`*l${n}, `.repeat(9)}]`);
  const bomb = `l0: &l0 [Bash]\n${levels.join('\n')}`;

  test.each(['claude', 'copilot', 'opencode', 'gemini', 'cursor', 'kiro'])('an alias bomb in %s', (format) => {
    const agent = withHeader(`${bomb}\ntools: *l12\nhooks: {a: *l12}\ncapabilities: *l12`, format);
    expect([agent.run.tools, agent.privileged, agent.metadata]).toEqual([[], {}, {}]);
    expect(JSON.stringify(agent).length).toBeLessThan(2000);
  });

  test.each(['js', ' javascript', 'JS', 'coffee'])('a header marked ---%s', (language) => {
    const result = parse(`---${language}\n{ name: (globalThis.headerRan = 'yes') }\n---\nBody.`);
    expect(result.cause).toContain('never evaluated');
    expect(globalThis.headerRan).toBeUndefined();
  });

  test('a function tag in YAML', () => {
    // An unsafe loader would give these fields values that no data has.
    const fields = readHeader('run: !!js/function "function () {}"\nmatch: !!js/regexp /a/');
    expect([...fields.values()].map((value) => typeof value)).toEqual(['string', 'string']);
  });
});

// A pattern that goes quadratic on these does not finish within the test runner's patience.
test.each([' ', '\n', 'user: ', '<', '[]', '(', '<example>\n'])('long runs of %j are read', (unit) => {
  const run = (chars) => unit.repeat(chars / unit.length);
  expect(read(markdown(`name: a\ndescription: b${run(60_000)}c`)).name).toBe('a');
  expect(read(markdown(`name: a\ntools: b${run(60_000)}c`, `${run(900_000)}x`)).name).toBe('a');
  expect(parse(`---${run(1_000_000)}!`).ok).toBe(false);
});

describe('whatever a file holds, the result is an agent or a cause', () => {
  const KEYS = `name description tools disallowedTools permission permissions toolsSettings model prompt readonly agents
    tier routing requires freshness hooks developer_instructions sandbox_mode __proto__`.split(/\s+/);
  const key = fc.constantFrom(...KEYS);
  const scrap = fc.constantFrom(...'\n|\n  |: |- |[|]|{|}|"|*|&a |*a|#|---|<example>|user: |\x1b[|\t|read'.split('|'));
  const mangled = fc.array(fc.oneof(scrap, fc.string({ maxLength: 4 })), { maxLength: 8 }).map((bits) => bits.join(''));
  const value = fc.oneof(
    mangled,
    fc.jsonValue({ maxDepth: 2 }).map((json) => JSON.stringify(json)),
  );
  const lines = (separator) =>
    fc.array(fc.tuple(key, value)).map((pairs) => pairs.map((pair) => pair.join(separator)).join('\n'));
  const content = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    lines(': ').map((header) => markdown(header)),
    lines(': ').map((header) => `<!-- file: SOUL.md -->\n${markdown(header)}`),
    lines(' = '),
    fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })).map((data) => JSON.stringify(data)),
  );

  test.each(FORMATS)('%s', (format) => {
    const property = fc.property(
      content,
      fc.constantFrom('a.agent.md', 'a.json'),
      fc.boolean(),
      (file, path, known) => {
        expect(FORMATS).toContain(detectFormat(path, Buffer.from(file)));
        const result = parse(file, path, { format, known });
        // A cause in the product's own words, never a caught TypeError.
        if (!result.ok) return void expect(result.cause).toMatch(/^its? /);
        expect(result.agent.name).not.toBe('');
        expect(result.agent.summary).not.toMatch(/[<>\p{Cc}]/u);
        if (format !== 'claude') expect(result.agent.privileged).toEqual({});
      },
    );
    fc.assert(property, { seed: 7, numRuns: 300 });
  });
});
