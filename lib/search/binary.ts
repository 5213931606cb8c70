/** Byte layouts that are read where they lie, so that opening a mapped file costs the same at any size. */

const ARRAY_TYPES = { Uint8Array, Int8Array, Uint16Array, Uint32Array, Float32Array };
type ArrayType = keyof typeof ARRAY_TYPES;
type TypedArray = Uint8Array | Int8Array | Uint16Array | Uint32Array | Float32Array;
type Contents = Record<string, [type: ArrayType, length: number]>;

const MAGIC = 0x59415241;
/** The magic number, and the length of the table of contents. */
const HEAD_BYTES = 8;
const aligned = (bytes: number): number => Math.ceil(bytes / 4) * 4;
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

/** Named arrays as one run of bytes: a head, a table of contents in JSON, then each array at a multiple of 4. */
export function packArrays<Arrays extends Record<keyof Arrays, TypedArray>>(arrays: Arrays): Uint8Array {
  const entries: [string, TypedArray][] = Object.entries(arrays);
  const contents = entries.map(([name, array]) => [name, [array[Symbol.toStringTag], array.length]]);
  const json = new TextEncoder().encode(JSON.stringify(Object.fromEntries(contents)));
  const parts = [Uint32Array.of(MAGIC, json.length), json, ...entries.map(([, array]) => array)];
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + aligned(part.byteLength), 0));
  let offset = 0;
  for (const part of parts) {
    bytes.set(new Uint8Array(part.buffer, part.byteOffset, part.byteLength), offset);
    offset += aligned(part.byteLength);
  }
  return bytes;
}

/** Views of what `packArrays` packed. Nothing is copied, unless the bytes are not aligned in memory. */
export function unpackArrays<Arrays extends Record<keyof Arrays, TypedArray>>(given: Uint8Array): Arrays {
  const bytes = given.byteOffset % 4 === 0 ? given : new Uint8Array(given);
  const head = bytes.length >= HEAD_BYTES ? new Uint32Array(bytes.buffer, bytes.byteOffset, 2) : [];
  if (head[0] !== MAGIC) throw new Error('it is not a search index');
  let offset = HEAD_BYTES + (head[1] as number);
  const contents: Contents = JSON.parse(decoder.decode(bytes.subarray(HEAD_BYTES, offset)));
  const arrays: Record<string, TypedArray> = {};
  for (const name in contents) {
    const [type, length] = contents[name] as Contents[string];
    const start = aligned(offset);
    offset = start + length * ARRAY_TYPES[type].BYTES_PER_ELEMENT;
    if (offset > bytes.length) break;
    arrays[name] = new ARRAY_TYPES[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + start, length);
  }
  if (aligned(offset) !== bytes.length) throw new Error('the search index is cut short or damaged');
  return arrays as Arrays;
}

/** Texts in UTF-8, end to end. `textStarts` has one more entry than there are texts. */
export interface Texts {
  textStarts: Uint32Array;
  text: Uint8Array;
}

export function packTexts(texts: string[]): Texts {
  const encoder = new TextEncoder();
  const textStarts = startsOf(texts.map((text) => Buffer.byteLength(text)));
  const text = new Uint8Array(textStarts[texts.length] as number);
  for (const [at, each] of texts.entries()) encoder.encodeInto(each, text.subarray(textStarts[at]));
  return { textStarts, text };
}

export function textAt({ textStarts, text }: Texts, at: number): string {
  if (!(at >= 0 && at < textStarts.length - 1)) throw new RangeError(`the search index has no entry ${at}`);
  return decoder.decode(text.subarray(textStarts[at], textStarts[at + 1]));
}

/** Where runs of these lengths start when laid end to end, and where the last one ends. */
export function startsOf(lengths: ArrayLike<number>): Uint32Array {
  const starts = new Uint32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) starts[i + 1] = (starts[i] as number) + (lengths[i] as number);
  return starts;
}
