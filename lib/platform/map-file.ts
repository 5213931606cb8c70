/** Only the pages that are touched are read. Our files are only ever replaced, never changed in place. */
export function mapFile(path: string): Uint8Array {
  try {
    return Bun.mmap(path, { shared: false });
  } catch {
    // Bun maps only a file that it may write, which rules out a sandbox. The prompt hook loads node:fs only then.
    return require('node:fs').readFileSync(path);
  }
}
