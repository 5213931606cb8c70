import { mapFile } from '../../platform/map-file.ts';

let bytes: Uint8Array | undefined;

/** The learnt tables. A bundle for browsers takes learnt-inline.ts instead, by the `browser` field of package.json. */
export function learntModel(): Uint8Array {
  bytes ??= mapFile(`${import.meta.dir}/tables.bin`);
  return bytes;
}
