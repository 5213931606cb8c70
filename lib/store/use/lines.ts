import fs from 'node:fs';

/** A longer line is passed over. In a transcript only a tool's result or a pasted file gets near it. */
const LINE_BYTES = 8 * 2 ** 20;
const READ_BYTES = 2 ** 20;
const NEWLINE = 0x0a;

let sharedBuffer: Buffer | undefined;

/**
 * The lines of a file from an offset on, in constant memory. Each holds only until the next is asked for. `next` is the
 * offset to go on from later: a last line with no newline may yet grow, so it is then read again.
 */
export function* linesFrom(path: string, offset: number): Generator<{ line: Buffer; next: number }> {
  sharedBuffer ??= Buffer.allocUnsafe(LINE_BYTES);
  const buffer = sharedBuffer;
  const fd = fs.openSync(path, 'r');
  // The buffer holds the file's bytes from `base` to `base + filled`.
  let [base, filled, isTooLong] = [offset, 0, false];
  try {
    for (;;) {
      const count = fs.readSync(fd, buffer, filled, Math.min(READ_BYTES, LINE_BYTES - filled), base + filled);
      if (count === 0) break;
      const bytes = buffer.subarray(0, filled + count);
      let start = 0;
      for (let end = bytes.indexOf(NEWLINE, filled); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
        yield { line: bytes.subarray(start, isTooLong ? start : end), next: base + end + 1 };
        [start, isTooLong] = [end + 1, false];
      }
      if (bytes.length - start === LINE_BYTES) [start, isTooLong] = [LINE_BYTES, true];
      if (start > 0) buffer.copyWithin(0, start, bytes.length);
      [base, filled] = [base + start, bytes.length - start];
    }
    yield { line: buffer.subarray(0, isTooLong ? 0 : filled), next: base };
  } finally {
    fs.closeSync(fd);
  }
}
