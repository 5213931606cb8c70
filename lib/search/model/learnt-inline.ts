import { tablesInBase64 } from './tables-macro.ts' with { type: 'macro' };

let bytes: Uint8Array | undefined;

/** The learnt tables, for a runtime that has no files. */
export function learntModel(): Uint8Array {
  if (bytes) return bytes;
  const binary = atob(tablesInBase64());
  bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}
