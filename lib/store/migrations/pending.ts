// Releases 0.1 and 0.2 marked an entry as `pending` while they removed its original.
import { asObject } from '../../platform/json.ts';

/** Counts such a move as done. If the original is still there, the next sync makes the agent a copy again. */
export function settlePending(entry: unknown): unknown {
  return asObject(entry).pending === 'move' && asObject(entry).original ? { ...asObject(entry), mode: 'move' } : entry;
}
