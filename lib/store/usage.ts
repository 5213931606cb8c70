import type { Place } from '../sources/place.ts';
import { appendLines, readLines } from './lines.ts';
import { statePath } from './paths.ts';

/** One local count. It holds no prompt text. `agent` is a uid, and `run` pairs a start with its end. */
export interface UsageEvent {
  at: number;
  event: 'suggested' | 'started' | 'ended' | 'read';
  agent?: string;
  run?: string;
}

export interface Usage {
  suggested: number;
  used: number;
}

/** A count is never worth failing for. */
export function recordUsage(place: Place, events: Omit<UsageEvent, 'at'>[]): void {
  try {
    const at = place.now().getTime();
    appendLines(
      usagePath(place),
      events.map((event) => ({ at, ...event })),
    );
  } catch {}
}

export function usagePath(place: Place): string {
  return statePath(place, 'usage.jsonl');
}

export function readUsage(place: Place): UsageEvent[] {
  return readLines<UsageEvent>(usagePath(place));
}

/** By uid. An agent is used when it runs, or when `get` prints it. */
export function countUsage(place: Place): Map<string, Usage> {
  const counts = new Map<string, Usage>();
  for (const { event, agent } of readUsage(place)) {
    if (!agent || event === 'ended') continue;
    const usage = counts.get(agent) ?? { suggested: 0, used: 0 };
    usage[event === 'suggested' ? 'suggested' : 'used']++;
    counts.set(agent, usage);
  }
  return counts;
}
