import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packArrays, packTexts } from '../../../lib/search/binary.ts';
import { hashTable, hashText } from '../../../lib/search/hash.ts';
import { DIMENSIONS, type MeaningTable } from '../../../lib/search/model/meaning.ts';
import { type Dictionary, rootOf } from '../../../lib/search/model/translate.ts';
import { isCjk, words } from '../../../lib/search/text/words.ts';

/** This many of the commonest English words are never taken for foreign ones. */
const ENGLISH_WORDS = 8000;
/** Short runs of hiragana are particles and endings, and one character of CJK is too often a part of another word. */
const PARTICLE = /^(?:[\u3041-\u3096]{1,3}|.)$/;

/** The first to claim a spelling or a root keeps it: the glossary, and then `translations`, the commonest first. */
export function packDictionary(translations: [string, string][], english: string[]): Uint8Array {
  const lines = readFileSync(join(import.meta.dir, '../examples/glossary.txt'), 'utf8')
    .trim()
    .split('\n');
  const glossary = lines
    .map((line) => line.split(' '))
    .flatMap(([target = '', ...all]) => all.map((word): [string, string] => [word, target]));
  const taken = new Set(english.slice(0, ENGLISH_WORDS));
  const entries = new Map<number, string>();
  const claim = (key: string, target: string): void => {
    if (!entries.has(hashText(key))) entries.set(hashText(key), target);
  };
  for (const [at, [word, target]] of [...glossary, ...translations].entries()) {
    const key = isCjk(word) ? word : words(word).join(' ');
    const isWritten = at < glossary.length;
    if (!key || taken.has(key) || (!isWritten && isCjk(word) && (!target || PARTICLE.test(word)))) continue;
    claim(key, target);
    if (target && !isCjk(word) && /^\S{6,}$/.test(key)) claim(rootOf(key), target);
  }
  const keys = Uint32Array.from(entries.keys()).sort();
  const texts = new Map([...new Set(entries.values())].map((text, at) => [text, at]));
  const targets = Uint16Array.from(keys, (key) => texts.get(entries.get(key) as string) as number);
  return packArrays<Dictionary>({ ...hashTable(keys), targets, ...packTexts([...texts.keys()]) });
}

/** `keys` rise, and `table` has a row for each. A row is stored as bytes, with the scale of its largest number. */
export function packMeaning(keys: Uint32Array, table: Float32Array): Uint8Array {
  const scales = Float32Array.from(
    keys,
    (_, row) => Math.max(...table.subarray(row * DIMENSIONS, (row + 1) * DIMENSIONS).map(Math.abs)) / 127,
  );
  const vectors = Int8Array.from(table, (value, at) =>
    Math.round(value / (scales[Math.floor(at / DIMENSIONS)] as number)),
  );
  return packArrays<MeaningTable>({ ...hashTable(keys), vectors, scales });
}
