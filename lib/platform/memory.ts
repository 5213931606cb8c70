/** Beyond this the run is a large build, where a collection costs little beside the work. */
const LEAST_GARBAGE_BYTES = 32 * 2 ** 20;
/** A collection takes longer as the heap grows, so it must also become rarer. */
const GARBAGE_SHARE = 1 / 10;

let allowance = LEAST_GARBAGE_BYTES;

/**
 * Counts bytes that will soon be garbage, and collects now and then. On a machine with much memory Bun lets the heap
 * grow to several times what is in use before it does so itself.
 */
export function noteGarbage(bytes: number): void {
  allowance -= bytes;
  if (allowance > 0) return;
  Bun.gc(true);
  allowance = Math.max(LEAST_GARBAGE_BYTES, process.memoryUsage().heapUsed * GARBAGE_SHARE);
}
