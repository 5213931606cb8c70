/** Beyond this the run is a large build, where a collection costs little beside the work. */
const BYTES_BETWEEN_COLLECTIONS = 32 * 2 ** 20;

let discarded = 0;

/**
 * Counts bytes that will soon be garbage, and collects now and then. On a machine with much memory Bun lets the heap
 * grow to several times what is in use before it does so itself.
 */
export function noteGarbage(bytes: number): void {
  discarded += bytes;
  if (discarded < BYTES_BETWEEN_COLLECTIONS) return;
  discarded = 0;
  Bun.gc(true);
}
