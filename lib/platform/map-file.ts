import { readFileSync } from 'node:fs';
import type { ByteSource } from '../search/query/index-reader.ts';

/** Files up to this size are mapped whole. */
const SMALL = 4 * 1024 * 1024;
const PAGE = 4096;
/** A long prompt looks up so much that mapping the whole file is quicker. */
const MOST_WINDOWS = 250;

/** Only the pages that are touched are read. Our files are only ever replaced, never changed in place. */
export function mapFile(path: string): Uint8Array {
  try {
    return Bun.mmap(path, { shared: false });
  } catch {
    return readFileSync(path);
  }
}

/**
 * Maps only the parts that are asked for. In a whole mapping, the system may answer each touch with megabytes.
 * Each part opens the path anew, so the caller must check afterwards that the file was not replaced.
 */
export function mapInParts(path: string): ByteSource {
  const length = Bun.file(path).size;
  if (length <= SMALL) return mapFile(path);
  let windows = 0;
  let from = 0;
  let window: Uint8Array = new Uint8Array(0);
  return {
    length,
    subarray(start, wanted) {
      const end = Math.min(wanted, length);
      if (start >= end) return new Uint8Array(0);
      if (start < from || end > from + window.length) {
        const isWhole = ++windows > MOST_WINDOWS;
        from = isWhole ? 0 : start - (start % PAGE);
        window = isWhole
          ? mapFile(path)
          : Bun.mmap(path, { shared: false, offset: from, size: Math.ceil(end / PAGE) * PAGE - from });
      }
      return window.subarray(start - from, end - from);
    },
  };
}
