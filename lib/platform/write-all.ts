import { writeSync } from 'node:fs';
import { causeOf, errorCode, RegistryError } from './errors.ts';

/** Writes all of a text. `process.stdout` would take longer to load than a search takes to run. */
export function writeAll(fd: number, data: string | Uint8Array): void {
  const bytes = typeof data === 'string' ? Buffer.from(data) : data;
  for (let at = 0; at < bytes.length; ) {
    try {
      at += writeSync(fd, bytes, at);
    } catch (error) {
      // A reader such as `head` may leave early, and a failure of stderr has nowhere to be told.
      if (errorCode(error) === 'EAGAIN') Bun.sleepSync(1);
      else if (errorCode(error) === 'EPIPE' || fd === 2) return;
      else throw new RegistryError(`The output could not be written: ${causeOf(error)}`);
    }
  }
}
