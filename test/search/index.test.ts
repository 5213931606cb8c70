import { describe, expect, test } from 'bun:test';
import fc from 'fast-check';
import { buildIndex } from '../../lib/search/build/index-writer.ts';
import { shippedModel } from '../../lib/search/build/model.ts';
import { INDEX_VERSION, POSTING } from '../../lib/search/index-format.ts';
import { openIndex } from '../../lib/search/query/index-reader.ts';
import { readQuery } from '../../lib/search/query/query.ts';
import { rank } from '../../lib/search/query/rank.ts';
import { relevance } from '../../lib/search/query/relevance.ts';
import { AGENTS, agent } from './fixture.ts';

const attachments = { header: '\ufeffhead 頭', payloads: AGENTS.map(({ name }) => `{"name":"${name} é"}`) };
const bytes = buildIndex(AGENTS, attachments);

describe('an index', () => {
  test('gives back its header and payloads, wherever its bytes lie', () => {
    const shifted = new Uint8Array(bytes.length + 1);
    shifted.set(bytes, 1);
    for (const index of [openIndex(bytes), openIndex(shifted.subarray(1))]) {
      expect(index.size).toBe(AGENTS.length);
      expect(index.header()).toBe(attachments.header);
      expect(AGENTS.map((_, doc) => index.payload(doc))).toEqual(attachments.payloads);
      expect(() => index.payload(AGENTS.length)).toThrow();
    }
  });

  test('has the same bytes for the same input, until INDEX_VERSION is raised', () => {
    expect(buildIndex(AGENTS, attachments)).toEqual(bytes);
    // Saved indexes are rebuilt only when the version differs: on a new checksum, raise it and then update both here.
    expect([INDEX_VERSION, Bun.hash.crc32(bytes)]).toEqual([5, 3618056964]);
  });

  test('is refused when it is something else, of another version, cut short or too long', () => {
    expect(() => openIndex(new Uint8Array(0))).toThrow('not a search index');
    expect(() => openIndex(bytes.with(0, 0))).toThrow('not a search index');
    expect(() => openIndex(bytes.with(4, INDEX_VERSION + 1))).toThrow('another version');
    expect(() => openIndex(bytes.subarray(0, -1))).toThrow('cut short');
    expect(() => openIndex(new Uint8Array([...bytes, 0]))).toThrow('damaged');
  });

  test.each([0, 1, 0x7f, 0xff])('overwritten with %d still ends a query, with no document out of range', (value) => {
    for (const from of [32, bytes.length >> 2, bytes.length >> 1]) {
      const index = openIndex(bytes.slice().fill(value, from, -1000));
      expect(rank(index, 'review the terraform modules').filter(({ doc }) => !(doc < index.size))).toEqual([]);
    }
  });
});

test('relevance agrees with BM25 worked out naively', () => {
  const WORDS = ['quokka', 'wombat', 'numbat', 'bilbo', 'dingo', 'potoroo', 'koala'];
  // With no word statistics, pairs or priors, what is left is the formula.
  const weights = { ...shippedModel().weights, opening: 0, pair: 0, subject: 0, rarity: 0, typicality: 0 };
  const model = { weights, usage: new Map(), chatter: new Map(), related: new Map(), confidence: [] };
  const FIELDS = {
    name: [weights.name, 3, 0.8],
    description: [1, 1.2, 0.5],
    body: [weights.body, weights.bodySaturation, weights.bodyLength],
  };
  const naive = (documents, document, word) =>
    Object.entries(FIELDS).reduce((sum, [field, [weight, k1, b]]) => {
      const count = document[field].filter((other) => other === word).length;
      if (count === 0) return sum;
      const filled = documents.filter((other) => other[field].length > 0);
      const mean = filled.reduce((total, other) => total + other[field].length, 0) / filled.length;
      const found = documents.filter((other) => other[field].includes(word)).length;
      const idf = Math.log(found / (documents.length + 13) + 1 / 400) / Math.log(1 / (documents.length + 12) + 1 / 400);
      return (
        sum +
        (weight * idf ** weights.idfPower * count * (k1 + 1)) /
          (count + k1 * (1 - b + (b * document[field].length) / mean))
      );
    }, 0);

  const text = fc.array(fc.constantFrom(...WORDS), { maxLength: 12 });
  const documents = fc.array(fc.record({ name: fc.subarray(WORDS, { maxLength: 3 }), description: text, body: text }), {
    maxLength: 15,
  });
  const property = fc.property(documents, fc.shuffledSubarray(WORDS, { minLength: 1 }), (all, query) => {
    const agents = all.map(({ name, description, body }) =>
      agent(name.join('-'), description.join(' '), body.join(' ')),
    );
    const index = openIndex(buildIndex(agents, { header: '', payloads: [] }, model));
    const asked = query.filter((word) => all.some((document) => Object.values(document).flat().includes(word)));
    const sums = relevance(index, readQuery(index, asked.join(' ')));
    all.forEach((document, doc) => {
      const stress = (context) => 1 + 0.25 * (0.5 - (context + 0.5) / asked.length);
      const expected = asked.reduce((sum, word, context) => sum + stress(context) * naive(all, document, word), 0);
      expect(Math.abs(sums[doc] - expected)).toBeLessThanOrEqual((0.6 * asked.length) / POSTING.weightUnit);
      expect(sums[doc] > 0).toBe(expected > 0);
    });
  });
  fc.assert(property, { seed: 25, numRuns: 60 });
});
