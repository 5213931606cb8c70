import { writeSync } from 'node:fs';

/** Writes all of a text. `process.stdout` would take longer to load than a search takes to run. */
export function writeAll(fd: number, data: string | Uint8Array): void {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(fd, bytes, at);
    } catch (error) {
      if ((error as { code?: string }).code !== 'EAGAIN') return;
      Bun.sleepSync(1);
    }
  }
}
