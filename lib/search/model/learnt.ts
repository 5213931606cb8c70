import tables from './tables.json';

/** Decoded here, because no one built-in does it in every runtime that the core entry supports. */
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

let bytes: Uint8Array | undefined;

/** The learnt tables. Loading them from here takes longer than a prompt may, so the store saves a copy to map. */
export function learntModel(): Uint8Array {
  if (bytes) return bytes;
  const { base64 } = tables;
  const values = new Uint8Array(128);
  for (let value = 0; value < DIGITS.length; value++) values[DIGITS.charCodeAt(value)] = value;
  bytes = new Uint8Array((base64.length * 3) >> 2);
  for (let i = 0; i < bytes.length; i++) {
    const digit = Math.floor((i * 4) / 3);
    const bits = ((values[base64.charCodeAt(digit)] as number) << 6) | (values[base64.charCodeAt(digit + 1)] as number);
    bytes[i] = bits >> (4 - (i % 3) * 2);
  }
  return bytes;
}
