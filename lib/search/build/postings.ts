import { FIELD_BIT, idf, POSTING, TERM, UNIT } from '../index-format.ts';
import { type Analysed, FIELDS, type IndexedField } from './analyse.ts';
import type { Traits, Weights } from './model.ts';

const HEAVIEST = 2 ** (32 - POSTING.weightShift) - 1;
/** Even a term that every agent uses must list them. */
const LEAST_IDF = 0.02;
/** Typicality moves a document's relevance by no more than this factor either way. */
const TYPICALITY_BOUND = 1.3;
/** Added to a document's likeness to the rest, so that it hardly matters where agents have little in common. */
const BASE_LIKENESS = 0.005;

/** BM25's term frequency part. `relativeLength` is the field's length over the mean. */
export function saturate(count: number, relativeLength: number, k1: number, b: number): number {
  return (count * (k1 + 1)) / (count + k1 * (1 - b + b * relativeLength));
}

function fieldParameters(weights: Weights, field: IndexedField): { weight: number; k1: number; b: number } {
  const { name, body, related, bodySaturation, bodyLength } = weights;
  return {
    name: { weight: name, k1: 3, b: 0.8 },
    description: { weight: 1, k1: 1.2, b: 0.5 },
    examples: { weight: 0.7, k1: 1.2, b: 0.5 },
    body: { weight: body, k1: bodySaturation, b: bodyLength },
    related: { weight: related, k1: 3, b: 0.7 },
  }[field];
}

/** Its 32 bits as a signed number, which the engine need not box. */
export function posting(doc: number, fields: number, weight: number): number {
  const rounded = (weight * POSTING.weightUnit + 0.5) | 0;
  const stored = rounded > HEAVIEST ? HEAVIEST : rounded || 1;
  return (stored << POSTING.weightShift) | (fields << POSTING.fieldShift) | doc;
}

/** In how many documents each term comes in any of `fields`. */
function frequencies(documents: Analysed[], fields: readonly IndexedField[], termCount: number): Int32Array {
  const found = new Int32Array(termCount);
  const lastSeen = new Int32Array(termCount).fill(-1);
  documents.forEach(({ bags }, doc) => {
    for (const field of fields) {
      const { ids } = bags[field];
      for (let i = 0; i < ids.length; i++) {
        const id = ids[i] as number;
        if (lastSeen[id] !== doc) (found[id] as number)++;
        lastSeen[id] = doc;
      }
    }
  });
  return found;
}

/** A factor for each document: generalists, whose words the others share, are wanted more often than niche agents. */
export function typicality(documents: Analysed[], termCount: number, weights: Weights): number[] {
  const rarity = new Float64Array(frequencies(documents, ['body'], termCount)).map((found) =>
    idf(found, documents.length, 0),
  );
  const centre = new Float64Array(termCount);
  const vectors = documents.map(({ bags: { body } }) => {
    const vector = new Float32Array(body.ids.length);
    let squares = 0;
    for (let i = 0; i < vector.length; i++) {
      vector[i] = Math.sqrt(body.counts[i] as number) * (rarity[body.ids[i] as number] as number);
      squares += (vector[i] as number) ** 2;
    }
    for (let i = 0; i < vector.length; i++) {
      (vector[i] as number) /= Math.sqrt(squares) || 1;
      (centre[body.ids[i] as number] as number) += vector[i] as number;
    }
    return { ids: body.ids, vector };
  });
  const likeness = vectors.map(({ ids, vector }) => {
    let sum = 0;
    for (let i = 0; i < ids.length; i++)
      sum += (vector[i] as number) * ((centre[ids[i] as number] as number) - (vector[i] as number));
    return sum / documents.length + BASE_LIKENESS;
  });
  const mean = likeness.reduce((sum, value) => sum + value, 0) / likeness.length;
  return likeness.map((value) =>
    Math.min(TYPICALITY_BOUND, Math.max(1 / TYPICALITY_BOUND, (value / mean) ** weights.typicality)),
  );
}

/** A field's mean length among the documents that have it. */
export function meanLength(documents: Analysed[], field: IndexedField): number {
  const lengths = documents.map(({ bags }) => bags[field].length).filter(Boolean);
  return lengths.reduce((sum, length) => sum + length, 0) / lengths.length || 1;
}

/** Each term's list, by id. A field is scored with its own IDF and saturation, and the fields are then added. */
export function buildPostings(
  documents: Analysed[],
  traits: Traits[],
  priors: number[],
  weights: Weights,
): Uint32Array[] {
  const scorers = FIELDS.map((field) => {
    const usual = field === 'name' ? 'name' : field === 'description' ? 'head' : 'anywhere';
    // Few agents have examples, so a word that is common anywhere must not look rare there.
    const counted = frequencies(documents, field === 'examples' ? [field, 'body'] : [field], traits.length);
    const { weight, k1, b } = fieldParameters(weights, field);
    const scale = new Float64Array(counted).map((found, id) => {
      if (found === 0) return 0;
      const rarity = idf(found, documents.length, traits[id]?.[usual] ?? 0);
      return weight * Math.max(LEAST_IDF, rarity ** weights.idfPower);
    });
    return { field, scale, mean: meanLength(documents, field), k1, b };
  });

  const found = frequencies(documents, FIELDS, traits.length);
  const pool = new Uint32Array(found.reduce((sum, count) => sum + count + TERM.postings, 0));
  const next = new Int32Array(traits.length);
  let end = 0;
  const lists = traits.map(({ weight, rarity, subject, chatter }, id) => {
    const start = end;
    pool.set([id, weight * UNIT, rarity * UNIT, subject * UNIT, chatter * UNIT], start);
    next[id] = start + TERM.postings;
    end += TERM.postings + (found[id] as number);
    return pool.subarray(start, end);
  });

  const sums = new Float64Array(traits.length);
  const fields = new Uint8Array(traits.length);
  documents.forEach(({ bags }, doc) => {
    const touched: number[] = [];
    for (const { field, scale, mean, k1, b } of scorers) {
      const { ids, counts, length } = bags[field];
      const bit = FIELD_BIT[field];
      for (let i = 0; i < ids.length; i++) {
        const id = ids[i] as number;
        if (fields[id] === 0) touched.push(id);
        (fields[id] as number) |= bit;
        (sums[id] as number) += (scale[id] as number) * saturate(counts[i] as number, length / mean, k1, b);
      }
    }
    for (let i = 0; i < touched.length; i++) {
      const id = touched[i] as number;
      pool[(next[id] as number)++] = posting(doc, fields[id] as number, (sums[id] as number) * (priors[doc] ?? 1));
      sums[id] = 0;
      fields[id] = 0;
    }
  });
  return lists;
}
