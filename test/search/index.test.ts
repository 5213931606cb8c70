import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { packArrays, packTexts, textAt, unpackArrays } from '../../lib/search/binary.ts';
import { buildSegment } from '../../lib/search/build/segment-writer.ts';
import { INDEX_VERSION } from '../../lib/search/index-format.ts';
import { learntModel } from '../../lib/search/model/learnt.ts';
import { BM25_PARAMETERS } from '../../lib/search/query/bm25.ts';
import { openIndex } from '../../lib/search/query/index-reader.ts';
import { Ranking } from '../../lib/search/query/rank.ts';
import { plainRecord } from '../../scripts/train/registries.ts';
import { AGENTS, agent, TASKS } from './fixture.ts';

const bytes = buildSegment(AGENTS);
const open = (agents, segments, more = {}) =>
  openIndex({ model: learntModel(), segments, record: (doc) => plainRecord(agents[doc]), ...more });

describe('a segment', () => {
  test('and packed texts read the same wherever their bytes lie', () => {
    const shift = (packed) => Uint8Array.from([0, ...packed]).subarray(1);
    const hits = (segment) => new Ranking(open(AGENTS, [segment]), TASKS[0][0]).hits();
    expect(hits(shift(bytes))).toEqual(hits(bytes));
    const texts = ['\ufeffhead 頭', '', 'é'];
    const unpacked = unpackArrays(shift(packArrays(packTexts(texts))));
    expect(texts.map((_, at) => textAt(unpacked, at))).toEqual(texts);
    expect(() => textAt(unpacked, texts.length)).toThrow();
  });

  test('has the same bytes for the same input, until INDEX_VERSION is raised', () => {
    expect(buildSegment(AGENTS)).toEqual(bytes);
    // Saved indexes are rebuilt only when the version differs: on a new checksum, raise it and then update all here.
    expect([INDEX_VERSION, Bun.hash.crc32(bytes), Bun.hash.crc32(learntModel())]).toEqual([12, 99222371, 3724964289]);
  });

  test('is refused when it is something else, of another version, cut short or too long', () => {
    const newer = packArrays({ ...unpackArrays(bytes), version: Uint32Array.of(INDEX_VERSION + 1) });
    expect(() => open(AGENTS, [new Uint8Array(0)])).toThrow('not a search index');
    expect(() => open(AGENTS, [bytes.with(0, 0)])).toThrow('not a search index');
    expect(() => open(AGENTS, [newer])).toThrow('another version');
    expect(() => open(AGENTS, [bytes.subarray(0, -1)])).toThrow('cut short');
    expect(() => open(AGENTS, [new Uint8Array([...bytes, 0])])).toThrow('damaged');
  });

  test.each([0, 1, 0x7f, 0xff])('overwritten with %d still ends a query, with no document out of range', (value) => {
    for (const from of [400, bytes.length >> 2, bytes.length >> 1]) {
      const hits = new Ranking(open(AGENTS, [bytes.slice().fill(value, from)]), 'review the terraform modules').hits();
      expect(hits.filter(({ doc }) => !(doc < AGENTS.length))).toEqual([]);
    }
  });
});

const WORDS = ['quokka', 'wombat', 'numbat', 'bilbo', 'dingo', 'potoroo', 'koala'];
const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 12 });
const fields = fc.record({ name: fc.subarray(WORDS, { maxLength: 3 }), description: text, body: text });
const queries = fc.shuffledSubarray(WORDS, { minLength: 1 });
const toAgent = ({ name, description, body, kind }) => ({
  ...agent(name.join('-'), description.join(' '), body.join(' ')),
  kind,
});

test('relevance agrees with BM25 worked out naively', () => {
  // With every weight at 1, and no pairs or meaning, what is left is the formula.
  const off = { constant: -99 };
  const coefficients = { relevance: { word: {}, pair: off, document: {} } };
  const naive = (documents, document, word) =>
    ['name', 'description', 'body'].reduce((sum, field) => {
      const { k1, b } = BM25_PARAMETERS[field];
      const count = document[field].filter((other) => other === word).length;
      if (count === 0) return sum;
      const filled = documents.filter((other) => other[field].length > 0);
      const mean = filled.reduce((total, other) => total + other[field].length, 0) / filled.length;
      const found = documents.filter((other) => other[field].includes(word)).length;
      const idf = Math.log(found / (documents.length + 13) + 1 / 400) / Math.log(1 / (documents.length + 12) + 1 / 400);
      return sum + (idf * count * (k1 + 1)) / (count + k1 * (1 - b + (b * document[field].length) / mean));
    }, 0);

  const property = fc.property(fc.array(fields, { maxLength: 15 }), queries, (all, query) => {
    const agents = all.map(toAgent);
    const ranking = new Ranking(open(agents, [buildSegment(agents)], { coefficients }), query.join(' '));
    const found = new Map(ranking.matches(all.length).map(({ doc, relevance }) => [doc, relevance]));
    all.forEach((document, doc) => {
      expect(found.get(doc) ?? 0).toBeCloseTo(
        query.reduce((sum, word) => sum + naive(all, document, word), 0),
        6,
      );
    });
  });
  fc.assert(property, { seed: 25, numRuns: 60 });
});

describe('several segments with deleted documents', () => {
  /** Each document's score, by its place among those that are left: searched in parts, and rebuilt whole. */
  function scores(parts, prompt, kind) {
    const all = parts.flat();
    const left = all.filter(({ isDeleted }) => !isDeleted);
    const deleted = all.flatMap(({ isDeleted }, doc) => (isDeleted ? doc : []));
    const inParts = new Ranking(
      open(
        all,
        parts.map((part) => buildSegment(part)),
        { deleted },
      ),
      prompt,
      kind,
    ).hits();
    const whole = new Ranking(open(left, [buildSegment(left)]), prompt, kind).hits();
    return [inParts.map((hit) => ({ ...hit, doc: left.indexOf(all[hit.doc]) })), whole];
  }
  const document = fc
    .tuple(fields, fc.constantFrom('agent', 'skill'), fc.boolean())
    .map(([own, kind, isDeleted]) => ({ ...toAgent({ ...own, kind }), isDeleted }));

  test('rank exactly as a full rebuild does', () => {
    const parts = fc.array(fc.array(document, { maxLength: 10 }), { maxLength: 3 });
    const property = fc.property(parts, queries, fc.constantFrom('agent', 'skill', 'all'), (all, query, kind) => {
      const [inParts, whole] = scores(all, query.join(' '), kind);
      expect(inParts).toEqual(whole);
    });
    fc.assert(property, { seed: 16, numRuns: 100 });
  });

  test('score within 0.02 of it where lists are too long to count, with a tenth deleted', () => {
    const all = fc
      .sample(document, { seed: 7, numRuns: 1200 })
      .map((one, at) => ({ ...one, isDeleted: at % 10 === 0 }));
    for (const query of fc.sample(queries, { seed: 8, numRuns: 4 })) {
      const [inParts, whole] = scores([all.slice(0, 1100), all.slice(1100)], query.join(' '), 'all');
      const rebuilt = new Map(whole.map(({ doc, score }) => [doc, score]));
      expect(inParts).toHaveLength(whole.length);
      expect(Math.max(...inParts.map(({ doc, score }) => Math.abs(score - rebuilt.get(doc))))).toBeLessThan(0.02);
    }
  });
});

test('skills beside them change nothing in a search for agents', () => {
  const skills = AGENTS.map((one) => ({ ...one, kind: 'skill' }));
  const hits = (all) => new Ranking(open(all, [buildSegment(all)]), TASKS[0][0], 'agent').hits();
  expect(hits([...AGENTS, ...skills])).toEqual(hits(AGENTS));
});
